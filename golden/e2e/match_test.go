//go:build e2e

package e2e

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

// matchVPN is a part of TestVPNCutOverPreservesResources.
func matchVPN(t *testing.T, sandbox *harness.Sandbox, estate *harness.Estate) {
	project := sandbox.CopyProject(t, "testdata/vpn-go")
	project.Program = runPortedVPNProgram
	stack := project.NewStack(t, "ported")
	preview, eventLog := stack.RecordPreview(t)
	convert := func(flags ...string) *harness.Conversion {
		// Ciphertext differs from run to run.
		common := []string{"--to", project.Dir, "--stack", stack.Name, "--bridge", "dynamic", "--show-secrets"}
		return sandbox.ConvertState(t, estate.Dir, append(common, flags...)...)
	}
	names := filepath.Join(t.TempDir(), "names.json")
	matched := convert("--match", preview, "--write-name-map", names)
	for _, flags := range [][]string{{"--name-map", names}, {"--match", eventLog}} {
		if diff := cmp.Diff(harness.ReadFile(t, matched.Checkpoint), harness.ReadFile(t, convert(flags...).Checkpoint)); diff != "" {
			t.Errorf("%s produces a different checkpoint:\n%s", flags, diff)
		}
	}
	if warnings := matched.Report.FindDiagnostics("match-differs"); warnings != nil {
		t.Errorf("the program matches the configuration, but matching warns: %+v", warnings)
	}
	stack.ImportConversion(t, matched)
	defer removeStack(t, stack)
	stack.ExpectCleanPreview(t, matched)
}

// runPortedVPNProgram is a manual rewrite of golden/estates/vpn, in which no resource has its Terraform name.
func runPortedVPNProgram(ctx *pulumi.Context) error {
	type str = pulumi.String
	aws, random := newSDK(ctx, "aws", awsVersion), newSDK(ctx, "random", randomVersion)
	in := func(name, region string) pulumi.ResourceOption {
		return pulumi.Provider(aws.registerProvider(name, pulumi.Map{
			"region": str(region), "s3UsePathStyle": pulumi.Bool(true), "skipRequestingAccountId": pulumi.Bool(true),
		}))
	}
	sydney, virginia := in("sydney", "ap-southeast-2"), in("virginia", "us-east-1")

	network := aws.registerComponent("acme:index:Network", "office")
	vpc := aws.registerResource("vpc:Vpc", "office-net", pulumi.Map{"cidrBlock": str("10.8.0.0/16"), "tags": pulumi.Map{"Name": str("vpn")}}, network, sydney)
	aws.registerResource("subnet:Subnet", "office-east", pulumi.Map{"vpcId": vpc.ID(), "cidrBlock": str("10.8.0.0/24")}, network, sydney)
	west := aws.registerResource("subnet:Subnet", "office-west", pulumi.Map{"vpcId": vpc.ID(), "cidrBlock": str("10.8.1.0/24")}, network, sydney)
	group := aws.registerResource("securityGroup:SecurityGroup", "firewall", pulumi.Map{
		"name": str("vpn"), "vpcId": vpc.ID(),
		"ingresses": pulumi.Array{pulumi.Map{
			"fromPort": pulumi.Int(51820), "toPort": pulumi.Int(51820), "protocol": str("udp"), "cidrBlocks": pulumi.Array{str("0.0.0.0/0")},
		}},
	}, network, sydney)
	aws.registerResource("vpcSecurityGroupEgressRule:VpcSecurityGroupEgressRule", "outbound",
		pulumi.Map{"securityGroupId": group.ID(), "ipProtocol": str("-1"), "cidrIpv4": str("0.0.0.0/0")}, pulumi.Parent(group), sydney)

	role := aws.registerResource("iamRole:IamRole", "agent", pulumi.Map{"name": str("vpn-ssm"), "assumeRolePolicy": str(
		`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]}`,
	)}, sydney)
	aws.registerResource("iamInstanceProfile:IamInstanceProfile", "agent", pulumi.Map{"name": str("vpn-ssm"), "role": role.Name}, sydney)
	aws.registerResource("instance:Instance", "gateway", pulumi.Map{
		"ami": str("ami-12c6146b"), "instanceType": str("t3.nano"), "subnetId": west.ID(),
		"vpcSecurityGroupIds": pulumi.Array{group.ID()}, "userData": str("#!/bin/sh\necho up\n"),
	}, sydney)
	address := aws.registerResource("eip:Eip", "front-door", pulumi.Map{"domain": str("vpc")}, sydney)

	topic := aws.registerResource("snsTopic:SnsTopic", "pager", pulumi.Map{"name": str("alerts")}, sydney)
	aws.registerResource("snsTopic:SnsTopic", "costs", pulumi.Map{"name": str("billing")}, virginia)
	aws.registerResource("snsTopicSubscription:SnsTopicSubscription", "operators",
		pulumi.Map{"topicArn": topic.ARN, "protocol": str("email"), "endpoint": str("ops@example.com")}, sydney)
	for name, path := range map[string]string{"first": "/vpn/a.b", "second": "/vpn/c/d"} {
		aws.registerResource("cloudwatchLogGroup:CloudwatchLogGroup", name, pulumi.Map{"name": str(path), "retentionInDays": pulumi.Int(7)}, sydney)
	}

	key := random.registerResource("password:Password", "key", pulumi.Map{"length": pulumi.Int(24)})
	salt := random.registerResource("string:String", "salt", pulumi.Map{"length": pulumi.Int(6), "special": pulumi.Bool(false), "upper": pulumi.Bool(false)})
	aws.registerResource("s3Bucket:S3Bucket", "archive", pulumi.Map{"bucket": pulumi.Sprintf("vpn-logs-%s", salt.Result), "forceDestroy": pulumi.Bool(true)}, sydney)
	aws.registerResource("ssmParameter:SsmParameter", "key", pulumi.Map{"name": str("/vpn/psk"), "type": str("SecureString"), "value": key.Result}, sydney)
	aws.registerResource("dynamodbTable:DynamodbTable", "directory", pulumi.Map{
		"name": str("peers"), "billingMode": str("PAY_PER_REQUEST"), "hashKey": str("id"),
		"attributes": pulumi.Array{pulumi.Map{"name": str("id"), "type": str("S")}},
	}, sydney)
	ctx.Export("ip", address.PublicIP)
	return errors.Join(aws.err, random.err)
}

func TestMatchRejectsAmbiguousResources(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/twins")
	project := sandbox.CopyProject(t, "testdata/twins")
	project.AddProvider(t, registry+"random", randomVersion)
	stack := project.NewStack(t, "dev")
	preview := harness.WriteTempFile(t, "preview.json", stack.RunPulumi(t, "preview", "--json").ExpectExitCode(t, 0).Stdout)

	report, names := filepath.Join(t.TempDir(), "report.json"), filepath.Join(t.TempDir(), "names.json")
	rejected := stack.RunTool(t, "convert", estate.Dir, "--to", ".", "--match", preview, "--report", report, "--write-name-map", names).ExpectExitCode(t, 1)
	var ambiguous []string
	for _, d := range harness.DecodeJSON[harness.Report](t, harness.ReadFile(t, report)).FindDiagnostics("match-ambiguous") {
		ambiguous = append(ambiguous, d.Address[strings.LastIndex(d.Address, ":")+1:])
	}
	slices.Sort(ambiguous)
	if expected := []string{"castor", "pollux", "random_id.left", "random_id.right"}; !slices.Equal(ambiguous, expected) || rejected.Stdout != "" {
		t.Fatalf("the ambiguous resources are %q, expected %q and no checkpoint\n%s", ambiguous, expected, rejected.Stderr)
	}

	// Resolving one of the two identical resources also resolves the other.
	harness.ReplaceInFile(t, names, `"resources": {`, `"resources": {"random_id.left": {"name": "pollux"},`)
	conversion := stack.MigrateState(t, estate.Dir, "--match", preview, "--name-map", names)
	stack.ExpectCleanPreview(t, conversion)
	if got := getResourceIDs(t, stack)["urn:pulumi:dev::twins::random:index/id:Id::castor"]; got != estate.GetAttribute(t, "random_id", "right", "id") {
		t.Errorf("castor has the ID %q, which is not random_id.right's", got)
	}
}
