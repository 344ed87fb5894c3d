package terragrunt

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// dependency is a dependency block. If it has an Expansion, the render contains its
// arguments unevaluated: each expression is a template string such as "${local.x}".
type dependency struct {
	Expansion   *struct{}
	ConfigPath  string `json:"config_path"`
	Enabled     json.RawMessage
	MockOutputs json.RawMessage `json:"mock_outputs"`
}

// listDependencies returns the sorted absolute directories of the dependency blocks that may be enabled.
func (r *renderedConfig) listDependencies(unitDir string) (dirs []string) {
	for _, d := range r.Dependency {
		if string(d.Enabled) == "false" {
			continue
		}
		for _, target := range d.listTargets(unitDir) {
			if fileio.IsFile(target) {
				target = filepath.Dir(target)
			}
			dirs = append(dirs, target)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// listTargets returns config_path, or for an expanded block every path that its template can match.
// It returns "" for a template that matches no other unit.
func (d dependency) listTargets(unitDir string) []string {
	fragments := splitTemplate(d.ConfigPath)
	if d.Expansion == nil || len(fragments) == 1 {
		return []string{location.ResolvePath(unitDir, d.ConfigPath)}
	}
	// Only the part from the first interpolation's path segment on is a pattern.
	prefix, start := filepath.Split(fragments[0])
	dir := location.ResolvePath(unitDir, prefix)
	// A malformed pattern matches nothing.
	names, _ := fs.Glob(os.DirFS(dir), start+"*"+strings.Join(fragments[1:], "*"))
	var targets []string
	for _, name := range names {
		target := filepath.Join(dir, name)
		if slices.Contains(UnitFiles, filepath.Base(target)) {
			target = filepath.Dir(target)
		}
		if target != unitDir && IsUnit(target) {
			targets = append(targets, target)
		}
	}
	if targets == nil {
		return []string{""}
	}
	return targets
}

// splitTemplate returns the literal text before, between and after a template's interpolations.
func splitTemplate(text string) []string {
	expr, isValid := module.ParseTemplate(text)
	template, hasParts := expr.(*hclsyntax.TemplateExpr)
	if !isValid || !hasParts {
		return []string{"", ""}
	}
	fragments := []string{""}
	for _, part := range template.Parts {
		if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
			fragments[len(fragments)-1] += module.EvalString(part)
		} else {
			fragments = append(fragments, "")
		}
	}
	return fragments
}

// mockOutputs identifies the rendered values that may contain a substitute for a dependency's output.
type mockOutputs struct {
	hasDependencies bool
	// leaves are in the form that listLeaves returns. A string matches every string that contains it.
	leaves []string
	// matchesAll is set if a mock output is an expression without literal text.
	matchesAll bool
}

func (r *renderedConfig) collectMocks() mockOutputs {
	mocks := mockOutputs{hasDependencies: len(r.Dependency) > 0}
	for _, d := range r.Dependency {
		for _, leaf := range listLeaves(d.MockOutputs) {
			if text, isString := strings.CutPrefix(leaf, `"`); isString && d.Expansion != nil {
				fragments := splitTemplate(text)
				longest := slices.MaxFunc(fragments, func(a, b string) int { return len(a) - len(b) })
				leaf, mocks.matchesAll = `"`+longest, mocks.matchesAll || longest == "" && len(fragments) > 1
			}
			mocks.leaves = append(mocks.leaves, leaf)
		}
	}
	return mocks
}

// matchesAnyLeaf reports whether one of leaves contains a mock output, or is the
// empty string that Terragrunt renders for an output that it could not read.
func (m mockOutputs) matchesAnyLeaf(leaves ...string) bool {
	return m.hasDependencies && slices.ContainsFunc(leaves, func(value string) bool {
		return m.matchesAll || value == `"` || slices.ContainsFunc(m.leaves, func(mock string) bool {
			text, isText := strings.CutPrefix(mock, `"`)
			return value == mock || (isText && text != "" && strings.Contains(value, text))
		})
	})
}

// listLeaves returns the scalars and empty collections of a JSON value. A string is marked by a leading quote.
func listLeaves(text json.RawMessage) []string {
	var value any
	if json.Unmarshal(text, &value) != nil {
		return nil
	}
	var found []string
	for pending := []any{value}; len(pending) > 0; pending = pending[1:] {
		before := len(pending)
		switch v := pending[0].(type) {
		case nil:
			continue
		case string:
			found = append(found, `"`+v)
			continue
		case []any:
			pending = append(pending, v...)
		case map[string]any:
			pending = slices.AppendSeq(pending, maps.Values(v))
		}
		if len(pending) == before {
			found = append(found, fmt.Sprint(pending[0]))
		}
	}
	return found
}
