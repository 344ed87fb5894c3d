// Package page writes report.html, which shows the migration status of a batch's stacks.
//
// The page contains codes, names and counts. It omits messages, because a provider's message can quote a secret value.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/pipeline"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

var (
	//go:embed page.html
	htmlTemplate string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

type view struct {
	Stacks           []stackView
	Total, Resources int
	Meters           []stageProgress
	Stages           []pipeline.Stage
	Blockers         []kindView
	Warnings         []kindView
	// Types are the resource types that cannot be converted.
	Types   []batch.Blocker
	Skipped []kindView
	Diagram *diagram

	Style        template.CSS
	Script, Data template.JS
	Policy       string
}

// stageProgress counts the stacks and resources that have reached Stage.
type stageProgress struct {
	Stage             pipeline.Stage
	Stacks, Resources int
}

type kindView struct {
	finding.Kind
	Title, Remedy string
}

type stackView struct {
	Name                        string
	Stage                       pipeline.Stage
	Resources, Errors, Warnings int
}

// Write writes the page to summary.Dir, and returns its path.
func Write(summary *batch.Summary, stacks []*pipeline.StackStatus) (string, error) {
	v := view{
		Types: summary.Blockers, Diagram: newDiagram(summary.Stacks),
		Meters: []stageProgress{{Stage: pipeline.Ready}, {Stage: pipeline.Imported}, {Stage: pipeline.Verified}},
		Style:  template.CSS(style), Script: template.JS(script), //nolint:gosec // both are embedded constants
		Policy: "default-src 'none'; style-src " + formatCSPHash(style) + "; script-src " + formatCSPHash(script),
	}
	findings, all := make([][]finding.Finding, len(stacks)), pageData{Titles: map[report.Code]string{}}
	for i, s := range stacks {
		findings[i] = s.ListFindings()
		v.addStack(s, findings[i])
		all.addStack(s, findings[i])
	}
	v.Stages = slices.DeleteFunc(slices.Clone(pipeline.Stages), func(stage pipeline.Stage) bool {
		return !slices.ContainsFunc(v.Stacks, func(s stackView) bool { return s.Stage == stage })
	})
	v.addKinds(finding.CountKinds(findings), summary.Skipped)
	text, err := json.Marshal(all, json.Deterministic(true), jsontext.EscapeForHTML(true))
	if err != nil {
		return "", err
	}
	v.Data = template.JS(text) //nolint:gosec // the JSON has its angle brackets escaped
	page, err := template.New("").Funcs(template.FuncMap{"count": phrase.FormatCount, "clean": phrase.EscapeControlChars, "prose": splitCodeSpans}).Parse(htmlTemplate)
	if err != nil {
		return "", err
	}
	var files fileio.AtomicGroup
	path := summary.ResolvePath(batch.PageFile)
	if err := files.Add(path, func(w io.Writer) error { return page.Execute(w, v) }); err != nil {
		return "", err
	}
	return path, files.Commit()
}

func (v *view) addStack(s *pipeline.StackStatus, findings []finding.Finding) {
	shown := stackView{Name: s.String(), Stage: s.GetStage(), Resources: s.Instances.Converted + s.Instances.Failed}
	for _, f := range findings {
		switch f.Severity {
		case report.SeverityError:
			shown.Errors++
		case report.SeverityWarning:
			shown.Warnings++
		}
	}
	if shown.Stage == pipeline.NotConverted {
		// A failed conversion counts the instances that did not fail as skipped.
		shown.Resources += s.Instances.Skipped
	}
	if v.Stacks = append(v.Stacks, shown); shown.Stage == pipeline.Empty {
		return
	}
	v.Total, v.Resources = v.Total+1, v.Resources+shown.Resources
	for i := range v.Meters {
		if m := &v.Meters[i]; shown.Stage.HasReached(m.Stage) {
			m.Stacks, m.Resources = m.Stacks+1, m.Resources+s.Instances.Converted
		}
	}
}

func (v *view) addKinds(kinds []finding.Kind, skipped []report.Diagnostic) {
	for _, kind := range kinds {
		shown := kindView{kind, finding.FormatTitle(kind.Code), kind.Code.Remedy()}
		if kind.Severity == report.SeverityError {
			v.Blockers = append(v.Blockers, shown)
		} else {
			v.Warnings = append(v.Warnings, shown)
		}
	}
	for _, d := range skipped {
		code := report.Code(d.Code)
		i := slices.IndexFunc(v.Skipped, func(k kindView) bool { return k.Code == code })
		if i < 0 {
			i, v.Skipped = len(v.Skipped), append(v.Skipped, kindView{finding.Kind{Code: code}, code.Title(), code.Remedy()})
		}
		v.Skipped[i].Count++
	}
}

// formatCSPHash returns the Content-Security-Policy hash source that permits the inline script or style sheet text.
func formatCSPHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// span is a substring of a sentence. IsCode is set if it was enclosed in backquotes.
type span struct {
	Text   string
	IsCode bool
}

func splitCodeSpans(text string) (spans []span) {
	for i, part := range strings.Split(text, "`") {
		spans = append(spans, span{part, i%2 == 1})
	}
	return spans
}
