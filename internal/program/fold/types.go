package fold

import (
	"cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// assignTypes gives each parameter a type for all that it is given. A scope comes after those that declare it.
func assignTypes(p *model.Program) {
	for _, s := range p.Scopes() {
		for _, local := range s.Locals {
			local.Type = model.TypeOf(local.Value)
		}
		for _, b := range s.Blocks {
			if b.Loop != nil && b.Loop.Items != nil {
				typeItems(b.Loop)
			}
			if b.Callee == nil {
				continue
			}
			for _, param := range b.Callee.Params {
				given := cmp.Or(b.Inputs.Member(param.Name), model.Call(model.Absent))
				param.Type = model.Union(param.Type, model.TypeOf(given))
			}
		}
	}
}

func typeItems(loop *model.Loop) {
	table := model.TypeOf(loop.Table)
	unknown := &model.Type{Kind: model.AnyType, Output: table.HoldsOutput(), Optional: !loop.Bare}
	row := cmp.Or(table.Elem, unknown)
	for _, item := range loop.Items {
		if item.Type = row; !loop.Bare {
			item.Type = cmp.Or(row.Member(schema.ToCamelCase(item.Name)), unknown)
		}
	}
}
