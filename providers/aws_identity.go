package providers

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// The topics of a resource's account, besides "account", which has that of every ARN.
const (
	// awsOwnerAccount is from the ARN of a resource that is not known to be shared.
	awsOwnerAccount = "owner account"
	// awsCallerAccount is from a resource whose ID is its name. The provider resolves such an ID in the caller's account only.
	awsCallerAccount = "caller account"
)

// awsSharedTypeParts occur in the names of types whose ARN can be in another account than the caller's:
// that of a shared parent, of the other party of a connection, or of the organization's management account.
var awsSharedTypeParts = []string{
	"_accepter", "_association", "_attachment", "_subscription", "_member", "_share",
	"aws_cloudtrail", "aws_controltower_", "aws_default_", "aws_ec2_transit_gateway_", "aws_lakeformation_", "aws_networkmanager_",
	"aws_organizations_", "aws_ram_", "aws_resourceexplorer2_", "aws_ssoadmin_", "aws_vpc_ipam_", "aws_vpclattice_",
	"aws_securityhub_configuration_policy", "aws_cloudformation_stack_set", "aws_config_organization_",
}

// awsAccountArguments let a resource specify the account that contains it.
var awsAccountArguments = []string{"account_id", "aws_account_id", "catalog_id", "domain_owner", "mesh_owner", "owner_account_id", "registry_id"}

// parseARN returns the region and account of an ARN. Both are empty for any other text.
func parseARN(text string) (region, account string) {
	rest, isARN := strings.CutPrefix(text, "arn:")
	if parts := strings.SplitN(rest, ":", 5); isARN && len(parts) == 5 {
		return parts[2], parts[3]
	}
	return "", ""
}

// parseARNAttribute returns the region and account of an object's arn attribute.
func parseARNAttribute(in *translate.Instance) (region, account string) {
	return parseARN(in.GetPublicText("arn"))
}

// hasOwnARN reports whether the arn attribute identifies the resource itself. One that is not computed refers to another object.
func hasOwnARN(in *translate.Instance) bool {
	a := in.Plan.Schema.Attribute("arn")
	return a != nil && a.Computed && in.Type() != "aws_sns_topic_subscription"
}

// observeAWSAccount records the object's account. It also sets the ARN as the identity, since an ID is unique only within an account.
func observeAWSAccount(in *translate.Instance) {
	if arn := in.GetPublicText("arn"); strings.HasPrefix(arn, "arn:") {
		in.SetIdentity(arn + " " + in.ID())
	}
	// An AWS-managed ARN has "aws" or nothing for its account.
	const digits = 12
	_, account := parseARNAttribute(in)
	if len(account) != digits || !isDecimal(account) {
		return
	}
	in.AddObservation("account", account)
	if !hasOwnARN(in) || isAWSShareable(in, account) {
		return
	}
	observeLocation(in, awsOwnerAccount, account)
	if isAddressedByName(in) {
		observeLocation(in, awsCallerAccount, account)
	}
}

func isAWSShareable(in *translate.Instance, account string) bool {
	return slices.ContainsFunc(awsSharedTypeParts, func(part string) bool { return strings.Contains(in.Type(), part) }) ||
		strings.HasPrefix(in.GetPublicText("event_bus_name"), "arn:") ||
		slices.ContainsFunc(awsAccountArguments, func(name string) bool {
			a := in.Plan.Schema.Attribute(name)
			return a != nil && !a.ReadOnly && !in.IsUnset(name) && strings.HasPrefix(in.Attribute(name).Text(), account)
		})
}

func isAddressedByName(in *translate.Instance) bool {
	id := in.GetPublicText("id")
	return id != "" && !strings.HasPrefix(id, "arn:") && slices.ContainsFunc(in.Attributes(), func(attribute jsontree.Node) bool {
		name := string(attribute.Name())
		return (name == "name" || strings.HasSuffix(name, "_name") || strings.HasSuffix(name, "identifier")) && attribute.Text() == id
	})
}

// checkAWSAccount rejects each setting that selects another account than that of the resources.
func checkAWSAccount(p *translate.Provider) {
	diagnosticCount := len(p.Diags)
	reject := func(setting, configured, topic string, accounts []string) {
		p.RejectSetting(translate.Mismatch{
			Code: report.CodeAccountMismatch, Setting: setting, Configured: configured, Evidence: describeLocations(p, topic, accounts),
		})
	}
	owners := p.ListObservedValues(awsOwnerAccount)
	expectAccounts := func(setting, verb string, expected []string) {
		if expected == nil {
			return
		}
		configured := verb + " account " + phrase.FormatShortList(expected)
		if others := listOtherLocations(p, awsOwnerAccount, expected); len(others) > 0 && len(others) == len(owners) {
			reject(setting, configured, awsOwnerAccount, others)
		} else if others := listOtherLocations(p, awsCallerAccount, expected); len(others) > 0 {
			reject(setting, configured, awsCallerAccount, others)
		}
	}
	setting, account := findAWSRoleAccount(p)
	expectAccounts(setting, "selects", account)
	expectAccounts("allowed_account_ids", "permits only", p.ListStrings("allowed_account_ids", ""))
	if forbidden := p.ListStrings("forbidden_account_ids", ""); owners != nil && len(listOtherLocations(p, awsOwnerAccount, forbidden)) == 0 {
		reject("forbidden_account_ids", "contains account "+owners[0], awsOwnerAccount, owners)
	}

	switch callers := p.ListObservedValues(awsCallerAccount); {
	case len(p.Diags) > diagnosticCount:
	case len(callers) > 1:
		p.Diags.Errorf(report.CodeMixedAccounts, p.Address, "A provider accesses one account only, but %s. "+
			"An update would modify a resource of the same name in the wrong account. "+
			"In Terraform, give each account its own provider configuration.", describeLocations(p, awsCallerAccount, callers))
	case len(owners) > 1:
		p.Diags.Warnf(report.CodeMixedAccounts, p.Address, "The resources are in several accounts (%s). Unless they are shared across accounts, "+
			"a refresh will remove some from the stack: check with `tfstate2pulumi verify --live`.", strings.Join(owners, ", "))
	}
}

// findAWSRoleAccount returns the setting with the last role that the provider assumes, and that role's account, or nil.
func findAWSRoleAccount(p *translate.Provider) (setting string, accounts []string) {
	// The web identity supplies the credentials for the first assume_role.
	for _, setting := range []string{"assume_role", "assume_role_with_web_identity"} {
		if roles := p.ListStrings(setting, "roleArn"); roles != nil {
			if _, account := parseARN(roles[len(roles)-1]); account != "" {
				return setting, []string{account}
			}
			break
		}
	}
	return "", nil
}
