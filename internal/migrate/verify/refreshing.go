package verify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// refreshingPreview is a `pulumi preview --refresh`. If the project always refreshes, it previews the user's own `pulumi up`.
type refreshingPreview struct {
	// refresh contains the results of the reads, and update all other steps and all messages.
	refresh, update *preview.Log
	goals           map[string]preview.Goal
	// coversProgramRefresh is set if it succeeded, and read every converted resource with the program's provider settings.
	coversProgramRefresh bool
}

func (c *verification) runRefreshingPreview(ctx context.Context, stack StackPreviewer) *refreshingPreview {
	runProgram := !c.project.AlwaysRefreshes
	log, goals, err := stack.PreviewWithRefresh(ctx, runProgram)
	if err != nil {
		log = &preview.Log{Errors: []preview.Diagnostic{{Message: err.Error()}}}
	}
	p := &refreshingPreview{refresh: new(preview.Log), update: &preview.Log{Errors: log.Errors, Warnings: log.Warnings}, goals: goals}
	p.update.Steps = slices.DeleteFunc(log.Steps, func(step preview.Step) bool { return step.Op == preview.Refresh })
	unread := maps.Clone(c.entries)
	for _, step := range log.Results {
		if step.Op == preview.Refresh {
			p.refresh.Results = append(p.refresh.Results, step)
			delete(unread, step.URN)
		} else {
			p.update.Results = append(p.update.Results, step)
		}
	}
	p.coversProgramRefresh = log.Errors == nil && len(unread) == 0 && (runProgram || c.listUnstoredSettings(indexProviderSteps(p.update)) == nil)
	return p
}

// listUnstoredSettings returns the program's provider settings that differ from those in the stack's state, as "SETTING of PROVIDER".
func (c *verification) listUnstoredSettings(providerSteps map[string]preview.Step) (settings []string) {
	for _, urn := range slices.Sorted(maps.Keys(providerSteps)) {
		step := providerSteps[urn]
		if step.Old == nil {
			settings = append(settings, "all settings of "+c.getAddress(urn))
			continue
		}
		for _, name := range finding.ListChangedSettings(step) {
			if step.Old.Inputs.GetMember(name) != nil || !isPluginDefault(step.New.Inputs.GetMember(name)) {
				settings = append(settings, name+" of "+c.getAddress(urn))
			}
		}
	}
	return settings
}

// checkRefreshingPreview reports the problems that appear in p, but neither in unrefreshed nor in the refresh that runs the program.
func (c *verification) checkRefreshingPreview(p *refreshingPreview, unrefreshed *preview.Log) {
	if c.project.AlwaysRefreshes && !p.coversProgramRefresh && !c.checkStoredProviders(p) {
		return
	}
	c.checkDrift(p.update, unrefreshed)
}

// checkStoredProviders reports whether the refresh with the stored providers succeeds wherever that with the program's does.
func (c *verification) checkStoredProviders(p *refreshingPreview) bool {
	trial := c.cloneWithoutFindings()
	trial.evaluateRefresh(p.refresh)
	maps.DeleteFunc(trial.unmatched, func(urn string, _ bool) bool { return c.unmatched[urn] })
	if p.update.Errors == nil && len(trial.unmatched) == 0 {
		return true
	}
	settings := c.listUnstoredSettings(c.providerSteps)
	if settings == nil && p.update.Errors != nil {
		c.addMessages(p.update, report.CodePreviewFailed, "The project refreshes before each update. Fix the error, so that `pulumi preview` succeeds.")
		return false
	}
	outcome := fmt.Sprintf("The refresh would not find the objects of %s.", phrase.FormatCount(len(trial.unmatched), "resource"))
	if p.update.Errors != nil {
		outcome = finding.QuoteMessage(p.update.Errors[0].Message)
	}
	c.addFinding(finding.Finding{
		Code: report.CodeStoredProvider,
		Cause: fmt.Sprintf("`pulumi up` refreshes first, with the providers in the stack's state, which differ from the program's in %s. %s",
			cmp.Or(strings.Join(settings, ", "), "a secret setting"), outcome),
		Remedy: "For a setting that was added to the stack's configuration file, run `tfstate2pulumi import` again, which stores it. " +
			"For any other, convert again with --provider-config. " + reimportRemedy,
	})
	return false
}
