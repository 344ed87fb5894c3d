package batch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// The default templates map directories to projects, and workspaces to stacks.
const (
	DefaultProjectTemplate = "{{.Folder}}"
	DefaultStackTemplate   = "{{.Workspace}}"
)

// templateData is the input of the name templates for one state.
type templateData struct {
	// Folder is a relative path with slashes, such as "prod/eu/vpc".
	Folder, Workspace string
}

// Base returns the last path segment of Folder, and Parent the preceding ones.
func (p templateData) Base() string   { return path.Base(p.Folder) }
func (p templateData) Parent() string { return path.Dir(p.Folder) }

// Part returns path segment i of Folder. A negative i counts from the end.
func (p templateData) Part(i int) (string, error) {
	parts := strings.Split(p.Folder, "/")
	if i < -len(parts) || i >= len(parts) {
		return "", fmt.Errorf("%q has no path segment %d", p.Folder, i)
	}
	return parts[(i+len(parts))%len(parts)], nil
}

// Namer generates the names of stacks and their variable files from templates.
type Namer struct {
	project, stack *template.Template
	varFiles       []*template.Template
}

// NewNamer parses the templates.
func NewNamer(project, stack string, varFiles ...string) (*Namer, error) {
	functions := template.FuncMap{
		"trimPrefix": func(prefix, text string) string { return strings.TrimPrefix(text, prefix) },
		"trimSuffix": func(suffix, text string) string { return strings.TrimSuffix(text, suffix) },
		"replace":    func(old, replacement, text string) string { return strings.ReplaceAll(text, old, replacement) },
		"lower":      strings.ToLower,
	}
	var n Namer
	var err error
	if n.project, err = template.New("--project").Funcs(functions).Parse(project); err != nil {
		return nil, err
	}
	for _, text := range varFiles {
		varFile, err := template.New("--var-file").Funcs(functions).Parse(text)
		if err != nil {
			return nil, err
		}
		n.varFiles = append(n.varFiles, varFile)
	}
	n.stack, err = template.New("--stack").Funcs(functions).Parse(stack)
	return &n, err
}

// BuildManifest returns a manifest with a row for each state in found.
func (n *Namer) BuildManifest(found []load.Found) (*Manifest, error) {
	m := &Manifest{Version: ManifestVersion}
	for _, f := range found {
		row := Row{
			Source: f.Source.Location, Workspace: f.Source.Workspace, Profile: f.Source.Profile, Role: f.Source.Role,
			Config: f.Config, Warnings: slices.Clone(f.Warnings), discoveryErr: f.Err,
		}
		for i := range row.Warnings {
			// The warnings apply to the row's whole state, so they have no address.
			row.Warnings[i].Severity, row.Warnings[i].Address = report.SeverityWarning, ""
		}
		if f.Err != nil {
			row.Warnings = append(row.Warnings, diag.New(report.SeverityWarning, report.CodeNotListed, "",
				"The directory's backend could not be resolved, so its other workspaces are not listed. Fix the backend, and repeat the discovery."))
		}
		var err error
		if row.Project, err = renderName(n.project, templateData{f.Folder, f.Workspace}); err != nil {
			return nil, err
		}
		if row.Stack, err = renderName(n.stack, templateData{f.Folder, f.Workspace}); err != nil {
			return nil, err
		}
		if err := n.addVarFiles(&row, templateData{f.Folder, f.Workspace}); err != nil {
			return nil, err
		}
		m.Rows = append(m.Rows, row)
	}
	return m, nil
}

// addVarFiles appends the files that the templates name to row.VarFiles. A relative path is resolved against
// the row's Terraform directory, or else the working directory.
func (n *Namer) addVarFiles(row *Row, p templateData) error {
	for _, t := range n.varFiles {
		var text strings.Builder
		if err := t.Execute(&text, p); err != nil {
			return err
		}
		paths := []string{location.ResolvePath(cmp.Or(row.Config, row.Source), text.String()), text.String()}
		i := slices.IndexFunc(paths, fileio.IsFile)
		if i < 0 {
			row.Warnings = append(row.Warnings, diag.New(report.SeverityWarning, report.CodeVarFileUnread, "",
				"--var-file specifies %s for this stack, which does not exist. Correct the template, or the row's varFiles in a manifest.", text.String()))
			continue
		}
		path, err := filepath.Abs(paths[i])
		if err != nil {
			return err
		}
		row.VarFiles = append(row.VarFiles, path)
	}
	return nil
}

// renderName executes t, and replaces each sequence of characters that are invalid in a Pulumi name with a dash.
func renderName(t *template.Template, p templateData) (string, error) {
	var text strings.Builder
	if err := t.Execute(&text, p); err != nil {
		return "", err
	}
	words := strings.FieldsFunc(text.String(), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", r)
	})
	name := strings.Trim(strings.Join(words, "-"), ".-")
	if name == "" && text.Len() > 0 {
		sum := sha256.Sum256([]byte(text.String()))
		name = fmt.Sprintf("x%x", sum[:4])
	}
	return name, nil
}
