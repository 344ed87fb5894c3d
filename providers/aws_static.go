package providers

import (
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// checkAWSPackageLimits rejects the resources that Pulumi's static package cannot represent.
func checkAWSPackageLimits(in *translate.Instance) {
	if !in.Provider.Static {
		return
	}
	limit := ""
	switch in.Type() {
	case "aws_quicksight_analysis", "aws_quicksight_dashboard", "aws_quicksight_template":
		if !in.Attribute("source_entity").IsEmpty() {
			in.SetInput("definition", false)
		} else if !in.Attribute("definition").IsEmpty() {
			limit = "has no property for the definition block"
		}
	case "aws_wafv2_rule_group":
		// The rule's own statement, and two levels inside it.
		const maxDepth = 3
		if computeStatementDepth(in.Attribute("rule")) > maxDepth {
			limit = "supports only two levels of nested statements, and a rule has more"
		}
	case "aws_route53_resolver_endpoint":
		if hasDuplicateSubnet(in.Attribute("ip_address").Elements()) {
			limit = "merges ip_address blocks that have the same subnet_id"
		}
	}
	if limit != "" {
		in.Failf(report.CodePackageLimit, "Pulumi's aws package %s, so an update would change the resource. "+
			"Use --bridge dynamic, or omit the resource with --exclude.", limit)
	}
}

func computeStatementDepth(n *jsontree.Node) (depth int) {
	children := n.Elements()
	for i := range children {
		depth = max(depth, computeStatementDepth(&children[i]))
	}
	if len(children) > 0 && slices.Contains([]string{"statement", "scope_down_statement"}, string(n.Name())) {
		depth++
	}
	return depth
}

func hasDuplicateSubnet(addresses []jsontree.Node) bool {
	subnets := map[string]bool{}
	for i := range addresses {
		subnets[addresses[i].GetMember("subnet_id").Text()] = true
	}
	return len(subnets) < len(addresses)
}

// normalizeAWSPublicKey stores a key pair's public key without its comment, as the static package does since 7.29.0.
// The provider would treat the comment as a change, and replace the key pair.
func normalizeAWSPublicKey(in *translate.Instance) {
	if in.Type() != "aws_key_pair" || !in.Provider.HasPackageSince("7.29.0") {
		return
	}
	stored := in.Attribute("public_key").Text()
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(stored)) //nolint:dogsled // only the key matters
	if err != nil {
		return
	}
	if normalized := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))); normalized != stored {
		// The package accepts both forms as input, so the configured one is preserved.
		if configured := in.GetArgument("public_key"); configured != nil {
			in.SetArgument("public_key", *configured)
		}
		in.SetAttribute("public_key", jsontree.NewString(normalized))
	}
}

// preserveAWSPublicAddress handles a launch configuration that leaves associate_public_ip_address unset.
// The static package defaults that to false, where Terraform leaves it to the subnet.
func preserveAWSPublicAddress(in *translate.Instance) {
	const name = "associate_public_ip_address"
	switch {
	case !in.Provider.Static || in.Type() != "aws_launch_configuration" || !in.IsUnset(name):
	case in.IsNonZero(name):
		in.SetInput(name, true)
		in.WarnAboutProperty(report.CodeStateExplicitly, name, "Pulumi's aws package defaults %q to false, and the stored value is true. Set that in the program.")
	default:
		in.WarnAboutProperty(report.CodePackageDefault, name, "Terraform leaves %q to the subnet, but Pulumi's aws package creates a replacement with false. "+
			"If its instances need public addresses, pass --bridge dynamic, or set it to true with the next change.")
	}
}

// checkAWSCustomEndpoints warns that the static package validates credentials with the real STS, regardless of endpoints.
func checkAWSCustomEndpoints(p *translate.Provider) {
	if p.Static && p.HasSetting("endpoints") && p.GetSettingText("skip_credentials_validation") != "true" {
		p.Diags.Warnf(report.CodePackageLimit, p.Address, "Pulumi's aws package checks credentials with Amazon, regardless of the endpoints setting. "+
			"For an emulator, pass --provider-config '%s:skip_credentials_validation=true', and set the same value on the program's provider.", p.Address)
	}
}
