package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// explainedOps change nothing, or are part of a replacement that another step reports. Any other operation is an error.
var explainedOps = []preview.Op{preview.Same, preview.Read, preview.Refresh, preview.CreateReplacement, preview.Delete, preview.DeleteReplaced}

// evaluatePreview adds a finding for each change in log, and for each difference that the engine does not report as a change.
func (c *verification) evaluatePreview(log *preview.Log, goals map[string]preview.Goal) {
	c.goals, c.providerSteps = goals, indexProviderSteps(log)
	c.addMessages(log, report.CodePreviewFailed, "Fix the program, so that `pulumi preview` succeeds.")
	// The engine reports steps in a nondeterministic order.
	steps := slices.SortedStableFunc(slices.Values(log.Steps), func(a, b preview.Step) int { return cmp.Compare(a.URN, b.URN) })
	replaced := map[[2]string]bool{}
	hasAllowedChange := false
	for _, step := range steps {
		if step.Op == preview.Replace && step.Old != nil {
			replaced[[2]string{step.URN, step.Old.ID}] = true
		}
		if step.Op == preview.Replace || step.Op == preview.Update {
			hasAllowedChange = hasAllowedChange || c.isAllowed(step.URN)
		}
	}
	var creates, deletes []preview.Step
	for _, step := range steps {
		switch state := cmp.Or(step.New, step.Old); {
		case state == nil, state.Type == graph.StackType, state.IsProvider() && state.Parent == "":
		case step.Op == preview.Create || step.Op == preview.Import:
			creates = append(creates, step)
		case (step.Op == preview.Read || step.Op == preview.ReadReplacement) && c.addresses[step.URN] != "":
			c.addAllowableFinding(step.URN, finding.Finding{
				Code: report.CodeReadOnly, Cause: "The program only reads the resource, so Pulumi will stop managing it.", Remedy: "Declare the resource with its inputs, instead of reading it by ID.",
			})
		case step.Old == nil:
		case step.Op == preview.Delete && !step.Old.Delete:
			deletes = append(deletes, step)
		case (step.Op == preview.Delete || step.Op == preview.DeleteReplaced) && !replaced[[2]string{step.URN, step.Old.ID}]:
			c.addDeposedFinding(step)
		case step.Op == preview.Replace && step.New != nil:
			c.explainReplacement(step)
		case step.Op == preview.Update && step.New != nil:
			c.explainUpdate(step, hasAllowedChange)
		case step.Op == preview.Same && c.entries[step.Old.URN].URN != "":
			c.Unchanged++
		case !slices.Contains(explainedOps, step.Op):
			c.addFinding(finding.Finding{
				Code: report.CodeChanged, Address: c.getAddress(step.URN), Cause: fmt.Sprintf("Pulumi plans the step %q for the resource.", step.Op), Remedy: "Run `pulumi preview --diff` for the cause.",
			})
		}
	}
	c.explainCreatesAndDeletes(creates, deletes)
	c.checkUnreportedChanges(steps)
	c.checkProtection(steps)
	if log.Errors == nil {
		c.checkAllImported(steps)
		c.checkOutputs(log)
	}
}

// indexProviderSteps returns each provider's step by URN. A replacement has several, of which the last with a new state is kept.
func indexProviderSteps(log *preview.Log) map[string]preview.Step {
	steps := map[string]preview.Step{}
	for _, step := range log.Steps {
		if step.New != nil && step.New.IsProvider() {
			steps[step.URN] = step
		}
	}
	return steps
}

func (c *verification) isAllowed(urn string) bool {
	return c.allow.HasResource(c.getAddress(urn), urn)
}

func (c *verification) addAllowableFinding(urn string, f finding.Finding) {
	c.addFinding(c.allow.ApplyToFinding(c.getAddress(urn), urn, f))
}

// checkProtection warns of an allowed deletion or replacement that `protect` would block. The preview itself ignores protection.
func (c *verification) checkProtection(steps []preview.Step) {
	for _, step := range steps {
		if (step.Op == preview.Delete || step.Op == preview.Replace) && step.Old != nil && step.Old.Protect && !step.Old.Delete && c.isAllowed(step.URN) {
			c.addFinding(finding.Finding{
				Severity: report.SeverityWarning, Code: report.CodeStillProtected, Address: c.getAddress(step.URN),
				Cause:  "The resource is protected, so `pulumi up` will fail rather than delete or replace it.",
				Remedy: "Run `pulumi state unprotect` on the resource, and omit protect from the program for that update.",
			})
		}
	}
}

func (c *verification) addDeposedFinding(step preview.Step) {
	// Pulumi removes a retained resource from the state without deleting it.
	if !step.Old.RetainOnDelete {
		c.addFinding(c.allow.NewDeposedFinding(c.getAddress(step.URN), step.URN))
	}
}

// explainCreatesAndDeletes reports a create and a delete of the same type as one misnamed resource.
func (c *verification) explainCreatesAndDeletes(creates, deletes []preview.Step) {
	created, deleted := map[string][]string{}, map[string]bool{}
	for _, step := range creates {
		if c.addresses[step.URN] == "" {
			created[step.New.Type] = append(created[step.New.Type], step.URN)
		}
	}
	for _, step := range deletes {
		candidateURNs := created[step.Old.Type]
		if candidateURNs == nil || c.isAllowed(step.URN) {
			f := finding.Finding{Code: report.CodeDeleted, Cause: "The program does not declare the resource, so it will be deleted.", Remedy: "Declare the resource as " + step.URN + "."}
			if step.Old.Type == stashType {
				f.Remedy += " A terraform_data becomes a pulumi.Stash, which `pulumi convert` does not write."
			}
			c.addAllowableFinding(step.URN, f)
			continue
		}
		deleted[step.Old.Type] = true
		if len(candidateURNs) > 3 {
			candidateURNs = append(slices.Clip(candidateURNs[:3]), "others")
		}
		f := finding.Finding{
			Code: report.CodeMisnamed, Address: c.getAddress(step.URN),
			Cause:  fmt.Sprintf("The resource will be deleted, and %s created: the program likely declares it with a different name or parent.", strings.Join(candidateURNs, " or ")),
			Remedy: fmt.Sprintf("Name the resource %q in the program, or convert again with --match or a name map.", preview.ParseURNName(step.URN)),
		}
		if slices.ContainsFunc(created[step.Old.Type], func(urn string) bool { return preview.ParseURNName(urn) == preview.ParseURNName(step.URN) }) {
			f.Remedy = "Only the parent differs. Convert again with --match, or with --naming flat for a program without components."
		}
		isCamelCased := func(urn string) bool {
			name, storedName := preview.ParseURNName(urn), preview.ParseURNName(step.URN)
			return name != storedName && schema.ToCamelCase(name) == schema.ToCamelCase(storedName)
		}
		if slices.ContainsFunc(created[step.Old.Type], isCamelCased) {
			f.Remedy = "The program has the instance key in camel case, as `pulumi convert` writes the keys of a map. Write the key as in the Terraform configuration."
		}
		c.addFinding(f)
	}
	for _, step := range creates {
		switch {
		case c.addresses[step.URN] != "":
			c.addFinding(finding.Finding{
				Code: report.CodeNotImported, Address: c.getAddress(step.URN),
				Cause: "The stack does not contain the resource, so it will be created a second time.", Remedy: "Run `tfstate2pulumi import`.",
			})
		case !deleted[step.New.Type]:
			c.addFinding(finding.Finding{
				Code: report.CodeCreated, Address: step.URN, Cause: "The program declares the resource, but the stack does not contain it, so it will be created.",
				Remedy: "Convert the Terraform instance too, or add the resource to the program after the migration.",
			})
		}
	}
}

// checkAllImported reports converted instances that are missing from both the stack and the program, and so would be unmanaged.
func (c *verification) checkAllImported(steps []preview.Step) {
	seen := map[string]bool{}
	for _, step := range steps {
		if seen[step.URN] = true; step.Old != nil {
			seen[step.Old.URN] = true
		}
	}
	for _, urn := range slices.Sorted(maps.Keys(c.entries)) {
		if !seen[urn] {
			c.addAllowableFinding(urn, finding.Finding{
				Code: report.CodeNotImported, Cause: "Neither the stack nor the program contains the resource, so Pulumi will not manage it.", Remedy: "Import the checkpoint, and declare the resource.",
			})
		}
	}
}
