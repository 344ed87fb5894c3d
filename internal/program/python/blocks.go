package python

import (
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// declareBlocks returns a paragraph for each run of the scope's blocks.
func (f *file) declareBlocks() (paragraphs [][]*layout.Doc) {
	for _, run := range code.GroupByCondition(f.scope) {
		if run[0].Loop != nil {
			paragraphs = append(paragraphs, f.loop(run[0]))
			continue
		}
		var before []*layout.Doc
		var inside [][]*layout.Doc
		for _, b := range run {
			if f.uses[b] > code.UsedInGroup {
				before = append(before, layout.Text(f.blocks[b]+": "+f.class(b)+" | None = None"))
			}
			inside = append(inside, []*layout.Doc{f.assigned(b, f.blocks[b])})
		}
		if run[0].Condition == nil {
			paragraphs = append(paragraphs, inside[0])
		} else {
			paragraphs = append(paragraphs, append(before, suite(prefixed("if ", f.expr(run[0].Condition)), layout.JoinParagraphs(inside...)...)))
		}
	}
	return paragraphs
}

func (f *file) assigned(b *model.Block, target string) *layout.Doc {
	if f.blocks[b] == "" {
		return f.construct(b)
	}
	return prefixed(target+" = ", f.construct(b))
}

func (f *file) loop(b *model.Block) (statements []*layout.Doc) {
	loop, outer, table := b.Loop, f.names, ""
	switch {
	case loop.Along != nil:
		table = f.blocks[loop.Along]
	case loop.Table.Kind == model.Parameter || loop.Table.Kind == model.Literal:
		table = layout.PrintFlat(f.expr(loop.Table))
	default:
		hint := model.Singular(b.Name) + phrase.SelectText(loop.Items == nil, "_keys", "_settings")
		table = f.names.Allocate(hint, "table")
		statements = append(statements, prefixed(table+": "+f.typeOf(model.TypeOf(loop.Table), hint)+" = ", f.expr(loop.Table)))
	}
	f.names = f.names.NewChildScope()
	defer func() { f.names, f.loopVariables = outer, nil }()
	key := f.names.Allocate(code.DeriveKeyName(b))
	f.keys[loop], f.loopVariables = key, []string{key}
	switch {
	case loop.Along != nil && !loop.Keyed:
		table = "range(len(" + table + "))"
	case loop.Items == nil && !loop.Keyed:
		table = "range(" + table + ")"
	case loop.Items != nil:
		table, f.loopVariables = entries(table, loop.Keyed), append(f.loopVariables, f.row(b))
	}
	if f.blocks[b] != "" {
		// A list grows in the order of its positions.
		collection := phrase.SelectText(loop.Keyed, "dict[str, "+f.class(b)+"] = {}", "list["+f.class(b)+"] = []")
		statements = append(statements, layout.Text(f.blocks[b]+": "+collection))
	}
	body := f.assigned(b, f.blocks[b]+"["+key+"]")
	if f.blocks[b] != "" && !loop.Keyed {
		one := f.names.Allocate(model.Singular(b.Name), "resource")
		body = layout.JoinLines(f.assigned(b, one), call(f.blocks[b]+".append", layout.Text(one)))
	}
	return append(statements, suite(layout.Text("for "+strings.Join(f.loopVariables, ", ")+" in "+table), body))
}

// row returns the variable for a row of a loop's table, and names its items.
func (f *file) row(b *model.Block) string {
	if item := b.Loop.Items[0]; b.Loop.Bare {
		f.params[item] = f.names.Allocate(item.Name, "value")
		return f.params[item]
	}
	row := f.names.Allocate(code.DeriveRowName(b), "settings")
	for _, item := range b.Loop.Items {
		member := quoted(Name(schema.ToCamelCase(item.Name)))
		if f.params[item] = row + "[" + member + "]"; item.Type.Optional {
			f.params[item] = row + ".get(" + member + ")"
		}
	}
	return row
}

// construct writes what makes one of a block's resources.
func (f *file) construct(b *model.Block) *layout.Doc {
	resourceName := b.ResourceName
	if b.Prefixed {
		resourceName = model.Join(f.ownName, resourceName)
	}
	if b.Role == model.Provider {
		f.assignArgsClasses(b.Inputs, f.class(b))
	}
	all := []*layout.Doc{f.expr(resourceName)}
	for _, m := range b.Inputs.Members {
		switch {
		case b.Role == model.OtherStack:
			all = append(all, prefixed("stack_name=", f.expr(model.Join(f.organization, model.Text("/"), m.Value))))
		case b.Callee != nil:
			i := slices.IndexFunc(b.Callee.Params, func(param *model.Param) bool { return param.Name == m.Name })
			all = append(all, prefixed(f.arguments[b.Callee.Params[i]]+"=", f.expr(m.Value)))
		default:
			all = append(all, prefixed(ParameterName(m.Name)+"=", f.expr(m.Value)))
		}
	}
	return call(f.class(b), append(all, f.options(b)...)...)
}

// options returns the argument opts, if the block needs one.
func (f *file) options(b *model.Block) []*layout.Doc {
	var own []*layout.Doc
	if f.scope != f.program.Root && b.Options.Member(model.OptionParent) == nil {
		own = append(own, layout.Text("parent=self"))
	}
	for _, m := range b.Options.Members {
		value := f.expr(m.Value)
		if m.Name == model.OptionTimeouts && m.Value.Kind == model.Object {
			var timeouts []*layout.Doc
			for _, timeout := range m.Value.Members {
				timeouts = append(timeouts, prefixed(timeout.Name+"=", f.expr(timeout.Value)))
			}
			value = call(f.pulumi("CustomTimeouts"), timeouts...)
		}
		own = append(own, prefixed(Name(m.Name)+"=", value))
	}
	if b.After != nil {
		own = append(own, prefixed("depends_on=", f.dependencies(b.After)))
	}
	switch {
	case b.Role == model.Custom:
		return []*layout.Doc{call("opts="+f.use("options", "options"), own...)}
	case own != nil:
		return []*layout.Doc{call("opts="+f.pulumi("ResourceOptions"), own...)}
	default:
		return nil
	}
}

func (f *file) dependencies(blocks []*model.Block) *layout.Doc {
	var all []*layout.Doc
	for _, b := range blocks {
		switch name := f.blocks[b]; {
		case b.Loop != nil:
			all = append(all, layout.Text("*"+name+phrase.IncludeIf(b.Loop.Keyed, ".values()")))
		case b.Condition != nil:
			all = append(all, layout.Text("*(["+name+"] if "+name+" else [])"))
		default:
			all = append(all, layout.Text(name))
		}
	}
	return list(all...)
}
