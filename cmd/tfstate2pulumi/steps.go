package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/cmd/tfstate2pulumi/internal/terminal"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

func (a *app) printCommand(words ...string) {
	a.printer.PrintLinef("  %s", phrase.FormatCommand(words...))
}

func toAbsolutePath(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// printNextSteps prints the commands that finish the migration. They must match the migration guide.
func (a *app) printNextSteps(c *convertFlags, outcome *conversion.Outcome) {
	dir, checkpoint := cmp.Or(c.Program, c.spec.To), toAbsolutePath(c.Checkpoint)
	var conditions []string
	if dir == "" {
		conditions = append(conditions, "in the Pulumi project directory")
	}
	if !c.spec.AllowPlaintext {
		checkpoint, conditions = "checkpoint.json", append(conditions, "with the checkpoint saved as checkpoint.json")
	}
	if conditions == nil {
		a.printer.PrintParagraph(terminal.Bold, "Next:", "")
	} else {
		a.printer.PrintParagraph(terminal.Bold, "Next, ", strings.Join(conditions, ", ")+":")
	}
	// Without --to or -C, a command uses the working directory.
	var to []string
	inProject := []string{"pulumi"}
	if dir != "" {
		to, inProject = []string{"--to", toAbsolutePath(dir)}, []string{"pulumi", "-C", toAbsolutePath(dir)}
	}
	if c.Program != "" && c.spec.Options.Language != convert.LanguageYAML {
		a.printCommand(append(slices.Clip(inProject), "install")...)
	} else {
		a.printInstallSteps(outcome, inProject, c.Program != "")
	}
	if c.Report == "" || fileio.IsStream(c.Report) {
		org, stack := outcome.GetSummary().Organization, outcome.GetSummary().Stack
		if org != "" {
			to, stack = append(to, "--org", org), org+"/"+stack
		}
		a.printCommand(slices.Concat([]string{"tfstate2pulumi", "import", checkpoint}, to)...)
		a.printCommand(slices.Concat(inProject, []string{"preview", "--stack", stack, "--expect-no-changes"})...)
		a.printer.PrintTextf("%s Convert with --report report.json too: `verify` and `retire` need it.", keepStateAdvice)
		return
	}
	report := toAbsolutePath(c.Report)
	a.printCommand(slices.Concat([]string{"tfstate2pulumi", "import", checkpoint, "--report", report}, to)...)
	a.printCommand(slices.Concat([]string{"tfstate2pulumi", "verify", report}, to, []string{"--live"})...)
	retireTo := "."
	if dir != "" {
		retireTo = toAbsolutePath(dir)
	}
	terraformDir := cmp.Or(source.GetConfigDirectory(outcome.GetSummary().Source), "TERRAFORM_DIR")
	a.printCommand("tfstate2pulumi", "retire", report, "--to", retireTo, "--out", terraformDir)
	a.printer.PrintTextf(keepStateAdvice)
}

// printInstallSteps prints the commands that install the packages which the project does not declare.
func (a *app) printInstallSteps(outcome *conversion.Outcome, inProject []string, isGenerated bool) {
	for _, p := range outcome.GetSummary().Packages {
		declared := slices.ContainsFunc(outcome.Declared, func(other report.Package) bool { return other.Name == p.Name })
		switch {
		case declared, p.Provider != "" && isGenerated:
		case p.Provider != "":
			a.printCommand(slices.Concat(inProject, []string{"package", "add", graph.DynamicBridgePlugin + "@" + p.BridgeVersion, p.Provider, p.Version})...)
		case p.DownloadURL != "":
			a.printCommand("pulumi", "plugin", "install", "resource", p.Name, p.Version, "--server", p.DownloadURL)
		default:
			a.printCommand("pulumi", "plugin", "install", "resource", p.Name, p.Version)
		}
	}
}
