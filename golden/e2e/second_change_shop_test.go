//go:build e2e

package e2e

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestSecondChangeInShopMatchesTofuPlan(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t).WithMoto(t)
	platform, app := initShopWorkspaces(t, sandbox, "dev")
	platform.ApplyFromEmptyState(t)
	app.ApplyFromEmptyState(t)

	// The app is tested first, since the platform's update deletes a security group that the app uses.
	t.Run("app", func(t *testing.T) {
		changeApp(t, sandbox, migrateEstate(t, sandbox, app, "--workspace", "dev", "--no-protect"))
	})
	t.Run("platform", func(t *testing.T) {
		changePlatform(t, migrateEstate(t, sandbox, platform, "--workspace", "dev", "--no-protect"))
	})
}

func changeApp(t *testing.T, sandbox *harness.Sandbox, app *migratedEstate) {
	const (
		template = "module.web.aws_launch_template.this"
		group    = "module.web.aws_autoscaling_group.this"
	)
	callAutoScaling(t, sandbox, "Action=SetDesiredCapacity&AutoScalingGroupName=shop-dev-web&DesiredCapacity=3")
	app.editProgram(t, template, "t3.micro", "t3.small")
	app.editProgram(t, "random_id.release", `release: "1"`, `release: "2"`)
	writeZip(t, filepath.Join(app.estate.Dir, "worker.zip"), "index.py", "def handler(event, context): return 2\n")

	app.expectSamePlan(t, []string{"-var=instance_type=t3.small", "-var=release=2"},
		"update "+template,
		"update "+group,
		"replace random_id.release",
		"replace aws_ssm_parameter.rollout",
		"update module.worker.aws_lambda_function.this",
	)

	// An update could revert the desired capacity only after a refresh has stored the new value.
	app.stack.RunRefresh(t)
	expectNoError(t, app.stack.RunUpdate(t).Err)
	type description struct {
		Capacity int    `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member>DesiredCapacity"`
		Version  string `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member>LaunchTemplate>Version"`
	}
	var got description
	expectNoError(t, xml.Unmarshal(callAutoScaling(t, sandbox, "Action=DescribeAutoScalingGroups"), &got))
	if expected := (description{Capacity: 3, Version: "2"}); got != expected {
		t.Errorf("after the update, the group has %+v, expected %+v", got, expected)
	}
}

func changePlatform(t *testing.T, platform *migratedEstate) {
	const (
		password = "random_password.database"
		secret   = "module.database_secret.aws_secretsmanager_secret_version.this"
		group    = "module.web_group.aws_security_group.this"
		rules    = "module.web_group.aws_vpc_security_group_ingress_rule.this"
	)
	before := platform.getOutputs(t)
	platform.editProgram(t, password, `generation: "1"`, `generation: "2"`)
	platform.addToProgram(t, rules+`["ssh-oslo"]`, "oslo", "aws:index/vpcSecurityGroupIngressRule:VpcSecurityGroupIngressRule",
		`{securityGroupId: "${webGroup-this.id}", ipProtocol: tcp, fromPort: 22, toPort: 22, cidrIpv4: 192.0.2.0/24}`)
	flags := []string{"-var=database_password_generation=2", `-var=office_cidrs={oslo="192.0.2.0/24"}`}
	// The provider plans an update of a secret's version while the new text is unknown.
	changes := []string{"replace " + password, "update " + secret, "create " + rules + `["ssh-oslo"]`}
	platform.expectSamePlan(t, flags, changes...)

	// Use a separate plan, because the group's replacement would mask any update of the group that the new rule causes.
	platform.editProgram(t, group, "Web servers", "Front servers")
	platform.expectSamePlan(t, append(flags, "-var=web_description=Front servers"), append(changes,
		"replace "+group,
		"replace "+rules+`["gossip"]`,
		"replace "+rules+`["https"]`,
		"replace module.web_group.aws_security_group_rule.egress[0]",
	)...)

	expectNoError(t, platform.stack.RunUpdate(t).Err)
	after := platform.getOutputs(t)
	name := fmt.Sprint(after[group]["name"])
	if name == before[group]["name"] || !strings.HasPrefix(name, "shop-dev-web-") {
		t.Errorf("the group %s was replaced by %s, expected a new name with the same prefix", before[group]["name"], name)
	}
	rotated := unwrapSecretString(t, after[password]["result"])
	storedSecret := harness.DecodeJSON[attributes](t, unwrapSecretString(t, after[secret]["secretString"]))
	if rotated == unwrapSecretString(t, before[password]["result"]) || storedSecret["password"] != rotated || storedSecret["port"] != 5432.0 {
		t.Errorf("the secret contains %v, expected the new password %q and the port as a number", storedSecret, rotated)
	}
}

// unwrapSecretString returns the string in a secret's envelope, as `pulumi stack export --show-secrets` writes it.
func unwrapSecretString(t *testing.T, value any) string {
	t.Helper()
	envelope, _ := value.(attributes)
	plaintext, isSecret := envelope["plaintext"].(string)
	if !isSecret {
		t.Fatalf("%v is not a secret envelope", value)
	}
	return harness.DecodeJSON[string](t, plaintext)
}

// callAutoScaling sends form directly to moto's Auto Scaling API, bypassing both tools, and returns the response body.
func callAutoScaling(t *testing.T, sandbox *harness.Sandbox, form string) []byte {
	t.Helper()
	body := strings.NewReader("Version=2011-01-01&" + form)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, sandbox.Getenv("AWS_ENDPOINT_URL"), body)
	expectNoError(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization",
		"AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/autoscaling/aws4_request, SignedHeaders=host, Signature=0")
	response, err := new(http.Transport).RoundTrip(request)
	expectNoError(t, err)
	defer response.Body.Close()
	responseBody, err := io.ReadAll(response.Body)
	expectNoError(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("moto responded to %s with %s: %s", form, response.Status, responseBody)
	}
	return responseBody
}

func writeZip(t *testing.T, path, name, text string) {
	t.Helper()
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	file, err := writer.Create(name)
	expectNoError(t, err)
	_, err = io.WriteString(file, text)
	expectNoError(t, err)
	expectNoError(t, writer.Close())
	harness.WriteFile(t, path, archive.String())
}
