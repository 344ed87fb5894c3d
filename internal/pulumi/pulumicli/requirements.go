package pulumicli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// Requirement is the minimum Pulumi CLI version for a feature.
type Requirement struct {
	// Minor is the minor version of the first release that supports the feature, 3.MINOR.
	Minor uint64
	// Feature completes the message "is too old for".
	Feature string
}

// The requirements of commands and checkpoints. The manual lists the same versions.
var (
	requirementDynamicBridge = Requirement{133, "the dynamic bridge"}
	requirementTaint         = Requirement{192, "tainted resources"}
	RequirementLiveVerify    = Requirement{205, "`verify --live`"}
	requirementTerraformData = Requirement{208, "terraform_data"}
	// The replaceWith option is from 3.207, and the replacementTrigger option that accompanies it from 3.208.
	requirementReplaceWith    = Requirement{208, "replace_triggered_by"}
	RequirementServiceSecrets = Requirement{217, "importing secrets into Pulumi Cloud, and could encrypt them under another stack's key"}
)

// stashType is the Pulumi type of terraform_data.
const stashType = "pulumi:index:Stash"

// CheckRequirement returns an error if the installed CLI is older than requirement specifies.
func (c *CLI) CheckRequirement(requirement Requirement) error {
	// The version is zero for an unversioned build, which New accepts only if the user has disabled the version check.
	if c.version.Major == 3 && c.version.Minor < requirement.Minor {
		return fmt.Errorf("the Pulumi CLI %s is too old for %s. Install 3.%d.0 or newer", c.version, requirement.Feature, requirement.Minor)
	}
	return nil
}

// ListReportRequirements returns the requirements for importing and previewing a report's checkpoint, the highest version first.
func ListReportRequirements(converted *report.Report) []Requirement {
	return listRequirements(
		slices.ContainsFunc(converted.Resources, func(r report.Resource) bool { return len(r.ReplaceWith) > 0 }),
		slices.ContainsFunc(converted.Resources, func(r report.Resource) bool { return strings.Contains(r.URN, stashType+"::") }),
		slices.ContainsFunc(converted.Resources, func(r report.Resource) bool { return r.Tainted }),
		slices.ContainsFunc(converted.Packages, func(p report.Package) bool { return p.Provider != "" }),
	)
}

// ListResourceRequirements is ListReportRequirements for the resources of a checkpoint.
func ListResourceRequirements(resources []*graph.Resource) []Requirement {
	return listRequirements(
		slices.ContainsFunc(resources, func(r *graph.Resource) bool { return len(r.ReplaceWith) > 0 }),
		slices.ContainsFunc(resources, func(r *graph.Resource) bool { return r.Type == stashType }),
		slices.ContainsFunc(resources, func(r *graph.Resource) bool { return r.Taint }),
		slices.ContainsFunc(resources, func(r *graph.Resource) bool {
			return r.Kind == graph.Provider && r.Inputs.Parse().GetMember("__internal").GetMember("parameterization") != nil
		}),
	)
}

func listRequirements(replaceWith, terraformData, taint, dynamicBridge bool) []Requirement {
	var all []Requirement
	if terraformData {
		all = append(all, requirementTerraformData)
	}
	if replaceWith {
		all = append(all, requirementReplaceWith)
	}
	if taint {
		all = append(all, requirementTaint)
	}
	if dynamicBridge {
		all = append(all, requirementDynamicBridge)
	}
	return all
}
