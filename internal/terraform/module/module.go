package module

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Module is the merged content of the Terraform files in one directory.
type Module struct {
	// Block contains the top-level blocks, in source order.
	Block
	Dir string
	// Files are the sorted names of all files in Dir, including non-Terraform files.
	Files  []string
	Locals map[string]hclsyntax.Expression
	// ReadErrors has one error for each skipped file. The errors contain no file content.
	ReadErrors []error
	// DuplicateErrors has one error for each duplicate declaration, with its file name.
	DuplicateErrors []error
	// Ambiguous is set if an unreadable override file or a duplicate declaration may replace any value.
	Ambiguous bool
	// OnlyGenerated is set if none of its Terraform files is on disk.
	OnlyGenerated bool
	// RequiredProviders are the entries of required_providers, by local name.
	RequiredProviders map[string]ProviderRequirement

	blocksByName map[blockName]*Block
}

// blockName is a kind and up to two labels. A provider block's second is its alias.
type blockName [3]string

func newModule(dir string, files []string) *Module {
	return &Module{
		Dir: dir, Files: files, OnlyGenerated: true, blocksByName: map[blockName]*Block{},
		Locals: map[string]hclsyntax.Expression{}, RequiredProviders: map[string]ProviderRequirement{},
	}
}

// FindBlock returns the top-level block with the given kind and labels, or nil.
func (m *Module) FindBlock(kind string, labels ...string) *Block {
	name := blockName{kind}
	copy(name[1:], labels)
	return m.blocksByName[name]
}

func (m *Module) addFile(name string, content *Block, failure error, isOverride bool) {
	if failure != nil {
		m.ReadErrors = append(m.ReadErrors, failure)
		m.Ambiguous = m.Ambiguous || isOverride
		return
	}
	for _, b := range content.Blocks {
		repeated := m.addBlock(b)
		if repeated != "" && !isOverride {
			m.Ambiguous = true
			sourceRange := ConvertRange(name, b.Range)
			m.DuplicateErrors = append(m.DuplicateErrors, &SourceError{sourceRange, fmt.Sprintf("%s declares %s a second time", sourceRange, repeated)})
		}
	}
}

// addBlock merges the top-level block b into m. It returns the name of the declaration that b overrides, or "".
func (m *Module) addBlock(b *Block) (overridden string) {
	switch b.Kind {
	case "locals":
		for _, name := range slices.Sorted(maps.Keys(b.Attributes)) {
			if m.Locals[name] != nil {
				overridden = "local." + name
			}
			m.Locals[name] = b.Attributes[name]
		}
	case "terraform":
		for _, child := range b.ListBlocks("required_providers") {
			for name, expr := range child.Attributes {
				m.RequiredProviders[name] = parseRequirement(expr)
			}
		}
	case "provider", "variable", "module", "resource", "data", "ephemeral", "output":
		name := blockName{b.Kind}
		copy(name[1:], b.Labels)
		if b.Kind == "provider" {
			name[2] = EvalString(b.Attributes["alias"])
		}
		if base := m.blocksByName[name]; base != nil {
			*base = base.applyOverride(b)
			return strings.TrimSuffix(strings.Join(name[:], "."), ".")
		}
		// Copy b, so that an override does not modify a block shared with other modules.
		own := *b
		b = &own
		m.blocksByName[name] = b
	}
	m.Blocks = append(m.Blocks, b)
	return overridden
}

// ListNames returns the sorted labels of the module's variables, locals, data sources and resources.
func (m *Module) ListNames() []string {
	names := slices.Collect(maps.Keys(m.Locals))
	for _, b := range m.Blocks {
		if b.Kind == "variable" || b.Kind == "data" || b.Kind == "resource" {
			names = append(names, b.Labels[len(b.Labels)-1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
