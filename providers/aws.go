package providers

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// setAWSScope sets p.Scope to the accounts and regions within which the IDs of objects without an ARN are unique.
func setAWSScope(p *translate.Provider) {
	if locations := append(p.ListObservedValues("account"), p.ListObservedValues("region")...); len(locations) > 0 {
		p.Scope = " in " + strings.Join(locations, " ")
	}
}

// adjustAWSTagsAll excludes tags_all, the merge of tags and the provider's default tags, from the inputs. It copies the
// sensitivity marks of tags to it, and observes the default tags. It adds tags_all to state that predates the attribute,
// since every tagged resource would otherwise preview as an update.
func adjustAWSTagsAll(in *translate.Instance) {
	if in.Plan.Schema.Attribute("tags_all") == nil {
		return
	}
	in.SetInput("tags_all", false)
	in.InheritMarks("tags_all", "tags")
	tags, all := in.Attribute("tags"), in.Attribute("tags_all")
	if all == nil && !tags.IsEmpty() {
		in.SetAttribute("tags_all", *tags)
	}
	if !in.IsSecret("tags_all") {
		observeDefaults(in, all, tags)
	}
}

// inferAWSDefaultTags infers default_tags from the observed tags. Without that setting the program would remove them.
func inferAWSDefaultTags(p *translate.Provider) {
	if tags := mergeObservedDefaults(p); tags != "" {
		p.InferSetting("default_tags", []byte(`[{"tags":`+tags+`}]`), "the resources have these tags without setting them")
	}
}

// awsExternallyManagedBlocks lists the blocks that duplicate settings of other resources. The provider computes them,
// which its schema cannot declare for a block. As inputs they would make two resources overwrite the same setting.
var awsExternallyManagedBlocks = map[string][]string{
	"aws_iam_role": {"inline_policy"},
	"aws_s3_bucket": {
		"cors_rule", "grant", "lifecycle_rule", "logging", "object_lock_configuration",
		"replication_configuration", "server_side_encryption_configuration", "versioning", "website",
	},
	// These duplicate the instance's own subnet and security groups, and conflict with them.
	"aws_instance": {"primary_network_interface"},
}

func excludeAWSExternallyManagedBlocks(in *translate.Instance) {
	for _, name := range awsExternallyManagedBlocks[in.Type()] {
		in.SetInput(name, false)
	}
}

// deduplicateAWSVerificationMessages excludes one of the two attributes in which a user pool stores each message.
// The provider rejects both together, and the catalog records only the conflicts within one block.
func deduplicateAWSVerificationMessages(in *translate.Instance) {
	if in.Type() != "aws_cognito_user_pool" {
		return
	}
	for _, template := range in.Attribute("verification_message_template").Elements() {
		for outer, inner := range map[string]string{
			"email_verification_message": "email_message", "email_verification_subject": "email_subject", "sms_verification_message": "sms_message",
		} {
			if !template.GetMember(inner).IsZero() {
				in.SetInput(outer, false)
			}
		}
	}
}

func containsOnlyNulls(n *jsontree.Node) bool {
	return n != nil && (n.IsNull() || n.Kind >= jsontree.Array) &&
		!slices.ContainsFunc(n.Children, func(child jsontree.Node) bool { return !containsOnlyNulls(&child) })
}
