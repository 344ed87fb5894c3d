package batch

import (
	"cmp"
	"fmt"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
)

// ReportedStack is one stack, with the reports of its waves.
type ReportedStack struct {
	Name
	// Reports are oldest first. A row of a batch that failed to convert has none.
	Reports []*report.Report
	// Dir is the Pulumi project directory, and Config the Terraform directory. Either may be empty.
	Dir, Config string
	InBatch     bool
}

// ReadReportedStacks reads a batch's output directory, or the reports of one stack. to is the directory of the projects, and may be empty.
func ReadReportedStacks(paths []string, selection Selection, to string) ([]ReportedStack, error) {
	if len(paths) == 1 && IsSummary(paths[0]) {
		return readBatch(paths[0], selection, to)
	}
	stack, err := readWaves(paths)
	if err != nil {
		return nil, err
	}
	stack.Dir = cmp.Or(to, ".")
	return []ReportedStack{stack}, selection.CheckPatterns([]Name{stack.Name})
}

func readBatch(path string, selection Selection, to string) ([]ReportedStack, error) {
	summary, err := ReadSummary(path)
	if err != nil {
		return nil, err
	}
	selected, err := summary.SelectConverted(selection)
	if err != nil {
		return nil, err
	}
	var stacks []ReportedStack
	for _, row := range selected {
		read, err := readWaves([]string{summary.ResolvePath(row.Report)})
		if err != nil {
			return nil, err
		}
		config := cmp.Or(row.Config, read.Config)
		stacks = append(stacks, ReportedStack{Name: row.Name, Reports: read.Reports, Dir: row.ResolveProjectDir(to), Config: config, InBatch: true})
	}
	for _, row := range summary.SelectFailed(selection) {
		stacks = append(stacks, ReportedStack{Name: row.Name, Dir: row.ResolveProjectDir(to), InBatch: true})
	}
	return stacks, nil
}

func readWaves(paths []string) (ReportedStack, error) {
	var stack ReportedStack
	for i, path := range paths {
		wave, err := conversion.ReadReport(path)
		if err != nil {
			return stack, err
		}
		name := Name{Project: wave.Project, Stack: wave.Stack}
		switch {
		case wave.Outcome == report.OutcomeFailed:
			return stack, fmt.Errorf("%s describes a failed conversion. Convert and import first", path)
		case i == 0:
			stack.Name, stack.Config = name, wave.Source.Config
		case name != stack.Name:
			return stack, fmt.Errorf("%s is for %s, but %s is for %s. Specify the reports of one stack", path, name, paths[0], stack.Name)
		}
		stack.Reports = append(stack.Reports, wave)
	}
	return stack, nil
}
