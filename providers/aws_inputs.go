package providers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

var awsSHA1Hash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{40}$`) })

// adjustAWSUserData handles user_data that the state stores as a hash. If the script is not configured, or the property is ignored,
// the hash must not be sent to a provider that hashes its input again: that restarts or replaces the resource.
func adjustAWSUserData(in *translate.Instance) {
	if !slices.Contains([]string{"aws_instance", "aws_spot_instance_request", "aws_launch_configuration"}, in.Type()) {
		return
	}
	a, hash := in.Plan.Schema.Attribute("user_data"), in.Attribute("user_data").Text()
	if a == nil || !awsSHA1Hash().MatchString(hash) {
		return
	}
	// For an instance, provider 6 stopped both hashing the attribute and computing it.
	hashesAgain := a.Computed || in.Type() == "aws_launch_configuration"
	hasScript := in.GetArgument("user_data") != nil
	switch {
	case hashesAgain && in.IsIgnored("user_data"):
		moveAWSUserDataHash(in, hash)
	case hasScript, in.IsUnset("user_data") && a.Computed:
	case !hashesAgain:
		in.RequireIgnoreChanges("user_data", "The state contains a hash of the user data, not the script.")
	default:
		in.SetInput("user_data", false)
		if in.ProgramIsGenerated && !a.Computed {
			moveAWSUserDataHash(in, hash)
		}
		in.WarnAboutProperty(report.CodeMissingArgument, "user_data", "The state contains a hash of the user data, not the script. "+
			"Set %q to the script in the program, or a replacement starts without it.")
	}
}

// moveAWSUserDataHash moves the hash to user_data_base64, which can be ignored safely: the
// provider does not hash it, and a refresh puts the real script there. It is never an input.
func moveAWSUserDataHash(in *translate.Instance, hash string) {
	if in.Plan.Schema.Attribute("user_data_base64") == nil {
		return
	}
	in.InheritMarks("user_data_base64", "user_data")
	in.SetAttribute("user_data", jsontree.Node{})
	in.SetAttribute("user_data_base64", jsontree.NewString(hash))
	in.SetInput("user_data_base64", false)
	const reason = "The provider would hash the stored hash of the user data again, so that has moved from user_data to user_data_base64."
	in.RequireIgnoreChanges("user_data", reason)
	in.RequireIgnoreChanges("user_data_base64", reason)
}

// setEmptyLambdaSource sets an empty code source on a function that has none, such as an imported one.
// The provider requires one of three arguments, and treats the empty string as no change.
func setEmptyLambdaSource(in *translate.Instance) {
	if in.Type() != "aws_lambda_function" || slices.ContainsFunc([]string{"filename", "image_uri", "s3_bucket"}, in.HasInput) {
		return
	}
	// An asset cannot be empty.
	for _, name := range []string{"filename", "image_uri"} {
		if a := in.Plan.Schema.Attribute(name); a != nil && a.Pulumi.Asset == "" {
			in.SetArgument(name, symbolic.Value{Kind: symbolic.String})
			in.WarnAboutProperty(report.CodeMissingArgument, name, "The function's code source is unknown, so %q is empty, which keeps the deployed code. "+
				"Set the code in the program before you replace the function or change its architecture.")
			return
		}
	}
}

// restoreAWSIssuerScheme adds the URL scheme that the provider requires for an OpenID Connect issuer, but strips from the stored value.
func restoreAWSIssuerScheme(in *translate.Instance) {
	if in.Type() != "aws_iam_openid_connect_provider" || in.GetArgument("url") != nil {
		return
	}
	if url := in.Attribute("url").Text(); url != "" && !strings.Contains(url, "://") {
		in.SetArgument("url", symbolic.Value{Kind: symbolic.String, Text: "https://" + url})
	}
}

// excludeAutoscalingGroupZones excludes availability_zones if vpc_zone_identifier is set. The two conflict, and a replacement needs the subnets.
func excludeAutoscalingGroupZones(in *translate.Instance) {
	if in.Type() == "aws_autoscaling_group" && !in.Attribute("vpc_zone_identifier").IsZero() {
		in.SetInput("availability_zones", false)
	}
}

// awsNullBlocks lists the blocks that the provider stores with nulls where the API returns nothing.
var awsNullBlocks = map[string][]string{
	"aws_alb_target_group":  {"target_group_health"},
	"aws_autoscaling_group": {"availability_zone_distribution", "capacity_reservation_specification"},
	"aws_lb_target_group":   {"target_group_health"},
}

// excludeAWSNullBlocks excludes all-null awsNullBlocks from the inputs. As an input, such a block gets its defaults, which differ from null.
func excludeAWSNullBlocks(in *translate.Instance) {
	for _, name := range awsNullBlocks[in.Type()] {
		if containsOnlyNulls(in.Attribute(name)) {
			in.SetInput(name, false)
		}
	}
}
