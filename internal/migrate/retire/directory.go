package retire

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// directoryCheck is the result of inspecting the Terraform directory in which the files will take effect.
type directoryCheck struct {
	// state is the state of the converted workspace, or nil if it was not found.
	state    *source.LiveState
	warnings diag.List
}

// checkDirectory rejects dir if its state is not the converted one, and warns of its unmigrated workspaces.
// If dir is not a Terraform directory, the user will copy the files into the converted directory, which is inspected instead.
func (r *Retirer) checkDirectory(ctx context.Context, w *waves, dir string) (directoryCheck, error) {
	converted := w.last.Source
	if !IsTerraformDir(dir) {
		if converted.Config == "" {
			return directoryCheck{}, nil
		}
		// checkSource reports an unreadable source directory.
		states, _ := r.Checker.ReadDirectoryStates(ctx, converted.Config)
		return directoryCheck{warnings: r.checkOtherWorkspaces(w, states, converted.Config)}, nil
	}
	states, unreadable := r.Checker.ReadDirectoryStates(ctx, dir)
	check := directoryCheck{state: states.FindBestMatch(converted), warnings: r.checkOtherWorkspaces(w, states, dir)}
	selected := slices.IndexFunc(states, func(s *source.LiveState) bool { return s.Selected })
	switch {
	case converted.Lineage == "":
		check.state = nil
		if states != nil {
			check.warnings = nil
			check.warnings.Warnf(report.CodeSourceUnchecked, "", "The report does not identify its Terraform state. "+
				"Check that the report matches the state of %s, in every workspace.", dir)
		}
	case check.state == nil && unreadable == nil && states != nil:
		return check, fmt.Errorf("the state of %s has a different lineage from the state that was converted into %s/%s, "+
			"so its resources have not been migrated. Specify the report for this directory's state, or the directory for this report",
			dir, w.last.Project, w.last.Stack)
	case check.state != nil && !w.isFullyMigrated() && selected >= 0 && states[selected] != check.state && mayHaveResources(states[selected]):
		return check, fmt.Errorf("%s has the workspace %q selected, whose state has a different lineage from the converted workspace %q. "+
			"The next apply would forget resources that have not been migrated. Migrate the same wave of each workspace, "+
			"and retire each while it is selected",
			dir, states[selected].Name, check.state.Name)
	case unreadable != nil && check.state == nil && !w.isFullyMigrated() && !r.SkipSourceCheck && !conversion.IsSameFile(dir, converted.Config):
		return check, fmt.Errorf("cannot check whether %s contains the converted state: %w; or pass --skip-source-check", dir, unreadable)
	case unreadable != nil && !r.SkipSourceCheck:
		check.warnings.Warnf(report.CodeWorkspaceNotMoved, "", "Check that every workspace of %s has been migrated: the workspaces cannot be read (%v).",
			dir, unreadable)
	}
	return check, nil
}

// checkOtherWorkspaces warns of the workspaces that share the configuration in dir, and are not known to be migrated.
func (r *Retirer) checkOtherWorkspaces(w *waves, states source.LiveStates, dir string) diag.List {
	migrated := map[*source.LiveState]bool{states.FindBestMatch(w.last.Source): true}
	for _, runSource := range r.runSources {
		migrated[states.FindBestMatch(runSource)] = true
	}
	guards := readGuardFiles(dir)
	var names []string
	for _, state := range states {
		isGuarded := state.Lineage != w.last.Source.Lineage && strings.Contains(guards, formatLineageComment(state.Lineage))
		if !migrated[state] && !isGuarded && mayHaveResources(state) {
			names = append(names, strconv.Quote(state.Name))
		}
	}
	if names == nil {
		return nil
	}
	effect := "The guard blocks every plan in them too. Migrate them, or give them a copy of the directory without the guard."
	if !w.isFullyMigrated() {
		effect = "An apply there would forget or destroy their instances of this wave. Migrate the same wave of each before you edit the configuration."
	}
	var warnings diag.List
	warnings.Warnf(report.CodeWorkspaceNotMoved, "", "These workspaces of %s have not been migrated: %s. %s", dir, strings.Join(names, ", "), effect)
	return warnings
}

// mayHaveResources reports whether state has a managed resource or cannot be read.
func mayHaveResources(state *source.LiveState) bool {
	objects, err := state.ParseObjects()
	return err != nil || slices.ContainsFunc(objects, func(o tfstate.Object) bool { return !o.Addr.Data })
}

// readGuardFiles returns the concatenated contents of the guard files in dir.
func readGuardFiles(dir string) string {
	var texts []byte
	// An unreadable file or directory counts as no guard.
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "moved_to_pulumi") {
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			texts = append(texts, text...)
		}
	}
	return string(texts)
}

// IsTerraformDir reports whether dir contains Terraform files other than those that retire writes.
func IsTerraformDir(dir string) bool {
	// A nonexistent directory counts as empty.
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		extension := filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".d"))
		return slices.Contains([]string{".tf", ".tofu", ".hcl", ".tfstate"}, extension) && !strings.Contains(entry.Name(), "_to_pulumi")
	})
}
