package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

const keepStateAdvice = "Keep the Terraform state: a rollback requires it."

func (a *app) summarizeConversion(c *convertFlags, outcome *conversion.Outcome) {
	summary := outcome.GetSummary()
	counts := conversion.CountStatuses(summary)
	if !outcome.HasCheckpoint() {
		a.summarizeFailure(c, outcome, counts)
		return
	}
	text := phrase.FormatCount(counts.Converted, "instance")
	if summary.Source.Workspace != "" {
		text += fmt.Sprintf(" of the workspace %q", summary.Source.Workspace)
	}
	text += fmt.Sprintf(" to %s/%s", summary.Project, summary.Stack)
	if counts.Skipped > 0 {
		text += "; skipped " + formatSkippedCounts(summary.Resources)
	}
	if counts.Failed > 0 {
		text += fmt.Sprintf("; %d failed and stay with Terraform", counts.Failed)
	}
	a.printer.PrintParagraph(terminal.Green, "Converted ", text+".")
	a.printImplicitChoices(summary.Diagnostics)
	a.printErrors(summary.Diagnostics)
	if counts.Converted == 0 && counts.Failed > 0 {
		a.printer.PrintTextf("The checkpoint contains no resource, so there is nothing to import.")
		return
	}
	a.printWarnings(summary.Diagnostics, c.Report)

	a.printer.PrintLinef("")
	a.printSecretStorage(outcome.Storage)
	if c.Program == "" && slices.ContainsFunc(summary.Resources, func(r report.Resource) bool { return r.Protected }) {
		a.printer.PrintTextf("Resources are protected from deletion until the first `pulumi up`: set protect in the program too.")
	}
	if c.NameMap != "" {
		a.printer.PrintTextf("Review the name map in %s.", c.NameMap)
	}
	a.printNextSteps(c, outcome)
}

func formatSkippedCounts(resources []report.Resource) string {
	var dataSources, instances int
	for _, r := range resources {
		if r.Status != report.StatusSkipped {
			continue
		}
		if instance, err := addr.ParseInstance(r.Address); err == nil && instance.Data {
			dataSources++
		} else {
			instances++
		}
	}
	var parts []string
	if dataSources > 0 {
		parts = append(parts, phrase.FormatCount(dataSources, "data source"))
	}
	if instances > 0 {
		parts = append(parts, phrase.FormatCount(instances, "instance")+" that Terraform keeps")
	}
	return strings.Join(parts, " and ")
}

func (a *app) summarizeFailure(c *convertFlags, outcome *conversion.Outcome, counts conversion.Counts) {
	a.printErrors(outcome.GetSummary().Diagnostics)
	// These warnings describe the program's resources after a failed --match.
	a.printWarnings(slices.DeleteFunc(slices.Clone(outcome.GetSummary().Diagnostics), func(d report.Diagnostic) bool {
		return !d.Is(report.CodeMatchAmbiguous, report.CodeMatchExtra)
	}), c.Report)
	advice := ""
	if counts.Failed > 0 && counts.Skipped > 0 && !c.spec.Options.Partial {
		advice = fmt.Sprintf(" To continue without the %s that failed, pass --partial.", phrase.FormatCount(counts.Failed, "instance"))
	}
	if outcome.Result.NameMap() != nil && c.NameMap != "" {
		advice += " The matches that were found are in " + c.NameMap + "."
	}
	a.printer.PrintTextf("No checkpoint was written.%s", advice)
}

// printImplicitChoices prints a variable file that was used without --var-file, and each provider whose version will change.
func (a *app) printImplicitChoices(diags []report.Diagnostic) {
	for _, d := range diags {
		switch {
		case d.Is(report.CodeVarFileFound):
			a.printer.PrintTextf("%s", d.Message)
		case d.Is(report.CodeProviderStep) && d.Severity == report.SeverityNote:
			a.printer.PrintTextf("%s: %s", d.Address, d.Message)
		}
	}
}

func (a *app) printSecretStorage(storage convert.Storage) {
	switch storage {
	case convert.StorageEncrypted:
		a.printer.PrintTextf("Secrets are encrypted.")
	case convert.StorageEmptyPassphrase:
		a.printer.PrintTextf("Secrets are not protected, because the passphrase is empty.")
	case convert.StoragePlaintext, convert.StorageUnmanaged:
		a.printer.PrintTextf("Secrets are in plaintext. Import encrypts them: delete the checkpoint afterwards.")
	case convert.StorageNone:
	}
}
