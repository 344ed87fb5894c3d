// Package batch converts many states in one run, and summarizes the results.
package batch

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// ManifestVersion is the version of the manifest's format.
const ManifestVersion = 1

// Manifest lists the states to convert.
type Manifest struct {
	Version int   `json:"version"`
	Rows    []Row `json:"rows"`
}

// Name is a stack's name within its project.
type Name struct {
	Project string `json:"project"`
	Stack   string `json:"stack"`
}

func (n Name) String() string { return n.Project + "/" + n.Stack }

// Row specifies one state and its target stack. Its fields correspond to the flags of `convert`.
type Row struct {
	Name
	Source    string `json:"source"`
	Workspace string `json:"workspace,omitempty"`
	Profile   string `json:"profile,omitempty"`
	Role      string `json:"role,omitempty"`

	Config         string   `json:"config,omitempty"`
	VarFiles       []string `json:"varFiles,omitempty"`
	To             string   `json:"to,omitempty"`
	Base           string   `json:"base,omitempty"`
	Mappings       []string `json:"mappings,omitempty"`
	NameMap        string   `json:"nameMap,omitempty"`
	ProviderConfig []string `json:"providerConfig,omitempty"`
	Include        []string `json:"include,omitempty"`
	Exclude        []string `json:"exclude,omitempty"`

	// Warnings are the diagnostics of discovery, which each run repeats.
	Warnings []report.Diagnostic `json:"warnings,omitempty"`

	// discoveryErr is the error that prevented discovery from resolving the row.
	discoveryErr error
}

// ParseManifest parses data, and resolves its relative paths against dir.
func ParseManifest(data []byte, dir string) (*Manifest, error) {
	m := new(Manifest)
	if err := codec.ParseVersionedJSON(data, ManifestVersion, m, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	resolvePaths := func(paths ...*string) {
		for _, p := range paths {
			if *p != "" && !filepath.IsAbs(*p) {
				*p = filepath.Join(dir, *p)
			}
		}
	}
	for i := range m.Rows {
		row := &m.Rows[i]
		if row.Source == "" || row.Source == location.Stdin {
			return nil, fmt.Errorf(`row %d needs a "source" that is a file, a directory or a URL`, i+1)
		}
		if !strings.Contains(row.Source, "://") {
			resolvePaths(&row.Source)
		}
		resolvePaths(&row.Config, &row.To, &row.Base, &row.NameMap)
		for _, files := range [][]string{row.VarFiles, row.Mappings} {
			for j := range files {
				resolvePaths(&files[j])
			}
		}
	}
	return m, nil
}

// ListNames returns the stack name of each row.
func (m *Manifest) ListNames() []Name {
	names := make([]Name, len(m.Rows))
	for i := range m.Rows {
		names[i] = m.Rows[i].Name
	}
	return names
}

// ListDiscoveryErrors returns an error for each row whose state discovery could not find.
func (m *Manifest) ListDiscoveryErrors() (problems []report.Diagnostic) {
	for _, row := range m.Rows {
		if row.discoveryErr != nil {
			problem := diag.FromError(report.CodeSource, row.discoveryErr)
			problem.Address = row.String()
			problems = append(problems, problem)
		}
	}
	return problems
}

// SelectRows returns a manifest of the rows that s matches.
func (m *Manifest) SelectRows(s Selection) *Manifest {
	return &Manifest{m.Version, slices.DeleteFunc(slices.Clone(m.Rows), func(row Row) bool { return !s.Matches(row.Name) })}
}

// Validate rejects stack names that are duplicates, or invalid for Pulumi or a file system.
func (m *Manifest) Validate() error {
	var problems []error
	// Many file systems are case-insensitive.
	rowsByName := map[string]*Row{}
	for i := range m.Rows {
		row := &m.Rows[i]
		key := strings.ToLower(row.String())
		if err := row.validate(); err != nil {
			problems = append(problems, fmt.Errorf("%s: %q is not a valid stack name: %w", location.Redact(row.Source), row.Name, err))
		} else if duplicate := rowsByName[key]; duplicate != nil {
			problems = append(problems, fmt.Errorf("%s and %s would both become %s", duplicate.formatSource(), row.formatSource(), row.Name))
		}
		rowsByName[key] = cmp.Or(rowsByName[key], row)
	}
	return errors.Join(problems...)
}

func (row *Row) formatSource() string {
	if row.Workspace == "" || row.Workspace == "default" {
		return location.Redact(row.Source)
	}
	return fmt.Sprintf("%s (workspace %q)", location.Redact(row.Source), row.Workspace)
}

func (n Name) validate() error {
	if _, err := tokens.ParseStackName(n.Stack); err != nil {
		return err
	}
	reservedNames := []string{ManifestFile, previousManifestFile, SummaryFile, PageFile}
	if strings.HasPrefix(n.Project, ".") || slices.Contains(reservedNames, strings.ToLower(n.Project)) {
		return errors.New("the project name cannot be used as a subdirectory of the output directory")
	}
	if strings.HasPrefix(n.Stack, "-") || strings.Trim(n.Stack, ".") == "" {
		return errors.New(`a stack name cannot start with "-" or consist only of dots`)
	}
	return tokens.ValidateProjectName(n.Project)
}

// Selection contains glob patterns for PROJECT or PROJECT/STACK. An empty Selection matches every stack.
type Selection []string

// Matches reports whether a stack is selected.
func (s Selection) Matches(name Name) bool {
	return len(s) == 0 || slices.ContainsFunc(s, func(pattern string) bool {
		if !strings.Contains(pattern, "/") {
			pattern += "/*"
		}
		matched, _ := path.Match(pattern, name.String())
		return matched
	})
}

// CheckPatterns rejects a pattern that matches none of names.
func (s Selection) CheckPatterns(names []Name) error {
	for _, pattern := range s {
		if !slices.ContainsFunc(names, Selection{pattern}.Matches) {
			return fmt.Errorf("--select %q matches no stack. Write PROJECT or PROJECT/STACK, with * for any part of a name", pattern)
		}
	}
	return nil
}
