package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// BuildOutline returns the declarations of the module instance at address (nil for the root), or nil if its files were not read.
func (e *Evaluation) BuildOutline(address *addr.Module) *symbolic.Outline {
	s := e.findScope(address)
	if s == nil {
		return nil
	}
	outline := new(symbolic.Outline)
	named := func(b *module.Block, v *value) symbolic.NamedValue {
		return symbolic.NamedValue{Name: b.Labels[0], Description: strings.TrimSpace(module.EvalString(b.Attributes["description"])), Value: v.exportValue()}
	}
	for _, b := range s.module.Blocks {
		switch b.Kind {
		case "variable":
			if s.parent == nil || s.call.block.Attributes[b.Labels[0]] != nil {
				outline.Variables = append(outline.Variables, named(b, s.evalVariable(b.Labels[0])))
			}
		case "output":
			outline.Outputs = append(outline.Outputs, named(b, s.evalOutput(b.Labels[0])))
		case "resource", "module":
			address := strings.TrimPrefix(b.Kind+"."+strings.Join(b.Labels, "."), "resource.")
			outline.Blocks = append(outline.Blocks, symbolic.Block{Address: address, ExpansionVariables: s.expandBlock(b).marks.variables})
		}
	}
	if s.parent == nil {
		for _, name := range slices.Sorted(maps.Keys(s.module.Locals)) {
			outline.Locals = append(outline.Locals, symbolic.NamedValue{Name: name, Value: s.resolveName([]string{"local", name}).exportValue()})
		}
	}
	return outline
}
