package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// checkUnreportedChanges reports differences in options and providers that the engine does not count as changes.
func (c *verification) checkUnreportedChanges(steps []preview.Step) {
	before, after := map[string]*preview.State{}, c.providerSteps
	for _, step := range steps {
		if step.Old != nil && step.Old.IsProvider() {
			before[step.Old.URN] = step.Old
		}
	}
	compared := map[string]bool{}
	for _, step := range steps {
		if step.Old == nil || step.New == nil || !slices.Contains([]preview.Op{preview.Same, preview.Update, preview.Replace}, step.Op) {
			continue
		}
		entry, converted := c.entries[step.Old.URN]
		if !converted {
			continue
		}
		c.checkPendingUpdate(step)
		if entry.Protected && !step.New.Protect {
			c.addFinding(finding.Finding{
				Code: report.CodeProtectionDropped, Address: entry.Address, Cause: "The program does not protect the resource, so the first `pulumi up` removes its protection.",
				Remedy: "Protect the resource in the program, as below; or convert with --no-protect.", Lines: getProtectionSnippet(c.project.Runtime),
			})
		}
		if entry.RetainOnDelete && !step.New.RetainOnDelete {
			c.addFinding(finding.Finding{
				Code: report.CodeRetentionDropped, Address: entry.Address,
				Cause:  "Terraform would only remove the resource from its state, but the program lets Pulumi delete it when it is replaced or removed.",
				Remedy: "Set retainOnDelete in the resource's options.",
			})
		}
		expected, got := c.providers[entry.URN], step.New.ProviderURN()
		switch renamed := after[got].Old; {
		case preview.IsDefaultProvider(expected) && preview.IsDefaultProvider(got):
			if !compared[expected] {
				compared[expected] = true
				c.compareDefaultProviders(entry.Provider, before[step.Old.ProviderURN()], after[got].New)
			}
		case expected != got && (renamed == nil || renamed.URN != expected):
			f := finding.Finding{
				Code: report.CodeProviderRebound, Address: entry.Address,
				Cause: fmt.Sprintf("Terraform managed the resource through %s, but the program assigns it the provider %q, which may target a different account or region.",
					entry.Provider, preview.ParseURNName(got)),
				Remedy: fmt.Sprintf("Assign the provider %q to the resource in the program.", preview.ParseURNName(expected)),
			}
			if after[expected].New == nil && preview.IsDefaultProvider(got) {
				f.Remedy += " Declare that provider first: `pulumi convert` drops the providers that have an alias."
			}
			c.addFinding(f)
		}
		if goal, known := c.goals[step.URN]; known {
			c.checkGoal(entry.Address, entry.CreateBeforeDestroy, goal)
		}
	}
}

// compareDefaultProviders reports the settings that differ between before and after. The engine reports no step for a default provider.
func (c *verification) compareDefaultProviders(address string, before, after *preview.State) {
	if before == nil || after == nil {
		return
	}
	for _, setting := range before.Inputs.Elements() {
		name := string(setting.Name())
		current := after.Inputs.GetMember(name)
		if finding.IsEngineInput(name) || preview.IsHidden(&setting) || preview.IsHidden(current) || setting.Text() == current.Text() {
			continue
		}
		f := finding.Finding{
			Code: report.CodeProviderRebound, Address: address, Field: finding.GetAttributeName(before, name), Property: name,
			Cause:  "The default provider's setting differs between the stack and Terraform, so the provider may target a different account or region.",
			Remedy: fmt.Sprintf("Set the value with `pulumi config set %s:%s`.", strings.TrimPrefix(before.Type, graph.ProviderTypePrefix), name),
		}
		if current == nil {
			f.Severity, f.Code, f.Cause = report.SeverityWarning, report.CodeProviderSettingUnset, "The stack does not specify this setting, so its value will come from the environment or a default."
		}
		c.addFinding(f)
	}
	for _, setting := range after.Inputs.Elements() {
		name := string(setting.Name())
		if finding.IsEngineInput(name) || isPluginDefault(&setting) || preview.IsHidden(&setting) || before.Inputs.GetMember(name) != nil {
			continue
		}
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeProviderSettingAdded, Address: address, Field: finding.GetAttributeName(before, name), Property: name,
			Cause:  "The stack specifies this setting of the default provider, but the checkpoint does not, so the provider may target a different account or region.",
			Remedy: "Check that Terraform's provider had the same value.",
		})
	}
}

// isPluginDefault reports whether a provider's setting is empty or a boolean. Plugins add those, and none selects an account or region.
func isPluginDefault(setting *jsontree.Node) bool {
	return setting.IsEmpty() || slices.Contains([]string{"true", "false"}, strings.Trim(string(setting.AppendTo(nil)), `"`))
}

func (c *verification) checkGoal(address string, createBeforeDestroy bool, goal preview.Goal) {
	switch {
	case goal.DeleteBeforeReplace && createBeforeDestroy:
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeReplacementOrder, Address: address,
			Cause: "Terraform would create the replacement first, but the program deletes first.", Remedy: "Remove deleteBeforeReplace.",
		})
	case !goal.DeleteBeforeReplace && !createBeforeDestroy:
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeReplacementOrder, Address: address,
			Cause:  "Terraform would delete the resource before creating a replacement, but Pulumi may create first, and then delete the object with the same name.",
			Remedy: "Set deleteBeforeReplace.",
		})
	}
	if len(goal.IgnoreChanges) > 0 && !c.project.AlwaysRefreshes {
		c.addFinding(finding.Finding{
			Severity: report.SeverityWarning, Code: report.CodeIgnoreWithoutRefresh, Address: address,
			Cause:  "The resource has ignoreChanges, and Pulumi does not refresh as Terraform does, so an update writes stale values back to those properties.",
			Remedy: "Add this to Pulumi.yaml, or always run `pulumi up --refresh`.", Lines: []string{"options:", "  refresh: always"},
		})
	}
}

// getProtectionSnippet returns the source lines that protect all resources of a program in runtime.
func getProtectionSnippet(runtime string) []string {
	switch runtime {
	case "nodejs", "bun":
		return []string{
			"pulumi.runtime.registerResourceTransform(({ custom, type, props, opts }) =>",
			`    custom && !type.startsWith("pulumi:providers:") ? { props, opts: { ...opts, protect: true } } : undefined);`,
		}
	case "python":
		return []string{
			"def protect(args):",
			`    if args.custom and not args.type_.startswith("pulumi:providers:"):`,
			"        opts = pulumi.ResourceOptions.merge(args.opts, pulumi.ResourceOptions(protect=True))",
			"        return pulumi.ResourceTransformResult(args.props, opts)",
			"pulumi.runtime.register_resource_transform(protect)",
		}
	case "go":
		return []string{"// among each resource's options:", "pulumi.Protect(true)"}
	case "dotnet":
		return []string{"// as each resource's options:", "new CustomResourceOptions { Protect = true }"}
	case "java":
		return []string{"// as each resource's options:", "CustomResourceOptions.builder().protect(true).build()"}
	case "hcl":
		return []string{"# in each resource:", "pulumi {", "  protect = true", "}"}
	default:
		return []string{"# in each resource:", "options:", "  protect: true"}
	}
}
