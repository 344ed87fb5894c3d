package page

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// pageData is the JSON that the page's script renders when a stack is expanded or searched.
type pageData struct {
	Stacks [][]entry              `json:"stacks"`
	Titles map[report.Code]string `json:"titles"`
}

// entry is a resource, or another address that has a finding or a frozen link. An empty Address denotes the stack itself.
type entry struct {
	Address  string              `json:"address"`
	URN      string              `json:"urn,omitempty"`
	Status   report.Status       `json:"status,omitempty"`
	Findings []findingLabel      `json:"findings,omitempty"`
	Frozen   []report.FrozenLink `json:"frozen,omitempty"`
}

type findingLabel struct {
	Severity report.Severity `json:"severity"`
	Code     report.Code     `json:"code"`
	Field    string          `json:"field,omitempty"`
}

func (d *pageData) addStack(s *pipeline.StackStatus, findings []finding.Finding) {
	var entries []entry
	positions := map[string]int{}
	getEntry := func(address string) *entry {
		if _, isKnown := positions[address]; !isKnown {
			positions[address], entries = len(entries), append(entries, entry{Address: address})
		}
		return &entries[positions[address]]
	}
	// Entries with findings come first.
	for _, f := range findings {
		e, m := getEntry(f.Address), findingLabel{f.Severity, f.Code, phrase.EscapeControlChars(f.Field)}
		if !slices.Contains(e.Findings, m) {
			e.Findings, d.Titles[f.Code] = append(e.Findings, m), finding.FormatTitle(f.Code)
		}
	}
	for _, r := range s.Converted.Resources {
		if r.Deposed != "" {
			r.Address += "#" + string(report.CodeDeposed)
		}
		e := getEntry(r.Address)
		e.URN, e.Status, e.Frozen = r.URN, r.Status, slices.Clone(r.Frozen)
	}
	for _, link := range s.Converted.FrozenOutputs {
		e := getEntry("output." + link.Property)
		e.Frozen = append(e.Frozen, link)
	}
	hasSecretKey := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == report.CodeSecretInName })
	var keys *regexp.Regexp
	if hasSecretKey {
		keys = regexp.MustCompile(`(?s)\["(?:[^"\\]|\\.)*"\]`)
	}
	for i := range entries {
		entries[i].sanitize(keys)
	}
	d.Stacks = append(d.Stacks, entries)
}

// sanitize escapes invisible characters. If keys is not nil, it also masks each matching instance key, and each URN that may contain one.
func (e *entry) sanitize(keys *regexp.Regexp) {
	maskAddress := func(address string) string {
		switch {
		case keys == nil:
		case strings.HasPrefix(address, "urn:"):
			return "urn:…"
		default:
			address = keys.ReplaceAllString(address, `["…"]`)
		}
		return phrase.EscapeControlChars(address)
	}
	if keys == nil || !keys.MatchString(e.Address) {
		e.URN = phrase.EscapeControlChars(e.URN)
	} else {
		e.URN = ""
	}
	e.Address = maskAddress(e.Address)
	for i, link := range e.Frozen {
		e.Frozen[i] = report.FrozenLink{Property: maskAddress(link.Property), Source: maskAddress(link.Source)}
	}
}
