package convert

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// selectObjects returns the reason for which each object is excluded, or "" for a selected object.
func selectObjects(all []tfstate.Object, includes, excludes []string) ([]string, diag.List) {
	include, diags := parsePatterns("--include", includes, all)
	exclude, more := parsePatterns("--exclude", excludes, all)
	diags = append(diags, more...)
	exclusions := make([]string, len(all))
	for i := range all {
		if all[i].Addr.Data {
			exclusions[i] = "The instance is a data source, which Pulumi programs read on each run."
			continue
		}
		switch included, excluded := include.matchInstance(all[i].Addr), exclude.matchInstance(all[i].Addr); {
		case excluded:
			exclusions[i] = "The instance is excluded by --exclude."
		case !included && len(include.entries) > 0:
			exclusions[i] = "The instance is not selected by --include."
		}
	}
	if len(all) == 0 {
		return exclusions, diags
	}
	for _, p := range slices.Concat(include.entries, exclude.entries) {
		if !p.matched {
			diags.Errorf(report.CodePattern, "", "%s %q matches no managed instance. List them with `tofu state list`.", p.flag, p.text)
		}
	}
	if len(include.entries)+len(exclude.entries) > 0 && !slices.Contains(exclusions, "") {
		diags.Errorf(report.CodePattern, "", "The patterns leave no instance to convert. Change --include or --exclude.")
	}
	return exclusions, diags
}

type patterns struct {
	index   addr.Patterns
	entries []pattern
}

type pattern struct {
	flag, text string
	matched    bool
}

func parsePatterns(flag string, texts []string, all []tfstate.Object) (found patterns, diags diag.List) {
	managed := func(yield func(addr.Instance) bool) {
		for i := range all {
			if !all[i].Addr.Data && !yield(all[i].Addr) {
				return
			}
		}
	}
	for _, text := range texts {
		parsed, err := addr.ParsePattern(text)
		if err != nil {
			diags.Errorf(report.CodePattern, "", "%s cannot be used: %v. Write an address, with * as a wildcard in a name or key.", flag, err)
			continue
		}
		found.index.Add(parsed.PreferExactKeys(managed))
		found.entries = append(found.entries, pattern{flag: flag, text: text})
	}
	return found, diags
}

// matchInstance also marks each matching pattern, so that a pattern without matches can be rejected.
func (p *patterns) matchInstance(instance addr.Instance) bool {
	positions := p.index.FindMatches(instance)
	for _, i := range positions {
		p.entries[i].matched = true
	}
	return len(positions) > 0
}
