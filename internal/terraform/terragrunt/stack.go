package terragrunt

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// A Terragrunt stack copies unit and stack templates into StackDir, and writes a valuesFile into each copy.
const (
	StackFile   = "terragrunt.stack.hcl"
	StackDir    = ".terragrunt-stack"
	stackMarker = ".terragrunt-stack-manifest"
	valuesFile  = "terragrunt.values.hcl"
)

// stackMember is a unit or stack block. A field is empty if its argument is not constant.
type stackMember struct{ source, path string }

func listStackMembers(dir string) (members []stackMember) {
	for _, block := range parseTerragruntFile(filepath.Join(dir, StackFile)).Blocks {
		if block.Type == "unit" || block.Type == "stack" {
			literals, _ := extractLiterals(block.Body)
			members = append(members, stackMember{literals.GetString("source"), literals.GetString("path")})
		}
	}
	return members
}

func isGenerated(dir string) bool {
	return fileio.IsFile(filepath.Join(dir, stackMarker)) || slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), StackDir)
}

// IsStackGenerated reports whether every member that dir's stack file declares exists on disk.
func IsStackGenerated(dir string) bool {
	members, generated := listStackMembers(dir), filepath.Join(dir, StackDir)
	for _, member := range members {
		// no_dot_terragrunt_stack generates a member in dir instead of StackDir.
		if !fileio.IsDir(filepath.Join(generated, member.path)) && (member.path == "" || !fileio.IsDir(filepath.Join(dir, member.path))) {
			return false
		}
	}
	return members != nil || fileio.IsDir(generated)
}

// TemplateIndex distinguishes the templates that stacks copy from the directories that are applied.
type TemplateIndex struct {
	// sources are the directories that stacks specify as a source.
	sources map[string]bool
	// copies are the contents of generated files. They identify the template of a source that is not constant.
	copies map[string]bool
}

// FindTemplates builds a TemplateIndex from the directories of a tree's units and stacks.
func FindTemplates(units, stacks []string) TemplateIndex {
	t := TemplateIndex{sources: map[string]bool{}, copies: map[string]bool{}}
	var files []string
	for _, dir := range stacks {
		files = append(files, filepath.Join(dir, StackFile))
		for _, member := range listStackMembers(dir) {
			if member.source != "" {
				t.sources[location.ResolvePath(dir, member.source)] = true
			}
		}
	}
	for _, dir := range units {
		files = append(files, FindUnitFile(dir))
	}
	for _, file := range files {
		if !isGenerated(filepath.Dir(file)) {
			continue
		}
		if text, err := fileio.ReadFile(file); err == nil {
			t.copies[string(text)] = true
		}
	}
	return t
}

// IsTemplate reports whether the unit or stack file is a template.
func (t TemplateIndex) IsTemplate(file string) bool {
	dir := filepath.Dir(file)
	if isGenerated(dir) || fileio.IsFile(filepath.Join(dir, valuesFile)) {
		return false
	}
	text, err := fileio.ReadFile(file)
	return err == nil && (t.sources[dir] || t.copies[string(text)] || requiresStackValues(parseTerragruntFile(file)))
}

// requiresStackValues reports whether body references a stack's values outside try and can.
func requiresStackValues(body *hclsyntax.Body) (required bool) {
	var guarded []hcl.Range
	// A call is visited before its arguments, and the visitor reports nothing.
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch n := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if n.Name == "try" || n.Name == "can" {
				guarded = append(guarded, n.Range())
			}
		case *hclsyntax.ForExpr:
			if n.KeyVar == "values" || n.ValVar == "values" {
				guarded = append(guarded, n.Range())
			}
		case *hclsyntax.ScopeTraversalExpr:
			required = required || n.Traversal.RootName() == "values" && !slices.ContainsFunc(guarded, n.Range().Overlaps)
		}
		return nil
	})
	return required
}
