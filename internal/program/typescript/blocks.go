package typescript

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// declareBlocks returns a paragraph for each run of the scope's blocks.
func (f *file) declareBlocks() (paragraphs [][]*layout.Doc) {
	followsShort := false
	for _, run := range code.GroupByCondition(f.scope) {
		switch b := run[0]; {
		case b.Loop != nil:
			paragraphs = append(paragraphs, f.loop(b))
		case b.Condition != nil:
			paragraphs = append(paragraphs, f.conditional(run))
		default:
			// Resources of one line each stand together.
			declaration := f.single(b)
			isShort := !declaration.MustBreak() && len(layout.PrintFlat(declaration)) <= width-2*len(indent)
			if isShort && followsShort {
				paragraphs[len(paragraphs)-1] = append(paragraphs[len(paragraphs)-1], declaration)
			} else {
				paragraphs = append(paragraphs, []*layout.Doc{declaration})
			}
			followsShort = isShort
			continue
		}
		followsShort = false
	}
	return paragraphs
}

func (f *file) single(b *model.Block) *layout.Doc {
	switch f.uses[b] {
	case code.Unused:
		return f.construct(b).then(";").Doc
	case code.UsedBeforeDeclaration:
		// TypeScript infers no type for a variable whose value is in a cycle.
		return statement("const "+f.blocks[b]+": "+f.class(b), f.construct(b))
	default:
		return statement("const "+f.blocks[b], f.construct(b))
	}
}

func (f *file) conditional(run []*model.Block) (statements []*layout.Doc) {
	f.declared = map[*model.Block]bool{}
	defer func() { f.declared = nil }()
	var inside [][]*layout.Doc
	for _, b := range run {
		if f.uses[b] <= code.UsedInGroup {
			inside = append(inside, []*layout.Doc{f.single(b)})
		} else {
			statements = append(statements, layout.Text("let "+f.blocks[b]+": "+f.class(b)+" | undefined;"))
			inside = append(inside, []*layout.Doc{statement(f.blocks[b], f.construct(b))})
		}
		f.declared[b] = true
	}
	return append(statements, braced(layout.Enclose("if (", f.expr(run[0].Condition).Doc, ")"), layout.JoinParagraphs(inside...)...))
}

func (f *file) loop(b *model.Block) (statements []*layout.Doc) {
	loop, outer := b.Loop, f.names
	var table expr
	if loop.Table != nil {
		if table = f.given(loop.Table); table.form != nameForm && table.form != numberForm {
			variable := f.names.Allocate(model.Singular(b.Name)+phrase.SelectText(loop.Items == nil, "_keys", "_settings"), "table")
			statements = append(statements, statement("const "+variable+": "+f.typeOf(model.TypeOf(loop.Table), model.Singular(b.Name)+"_settings"), table))
			table = name(variable)
		}
	}
	f.names = f.names.NewChildScope()
	defer func() { f.names = outer }()
	f.keys[loop] = f.names.Allocate(code.DeriveKeyName(b))
	header := f.header(b, table)
	if f.uses[b] == code.Unused {
		return append(statements, braced(header, f.construct(b).then(";").Doc))
	}
	collection := "const " + f.blocks[b] + ": " + f.class(b) + "[] = [];"
	if loop.Keyed {
		collection = "const " + f.blocks[b] + ": Record<string, " + f.class(b) + "> = {};"
	}
	return append(statements, layout.Text(collection), braced(header, statement(f.blocks[b]+"["+f.keys[loop]+"]", f.construct(b))))
}

// header writes a loop's first line, and names its items.
func (f *file) header(b *model.Block, table expr) *layout.Doc {
	loop, key := b.Loop, f.keys[b.Loop]
	of := func(variable string, over expr) *layout.Doc {
		return layout.Enclose("for (const "+variable+" of ", over.Doc, ")")
	}
	switch {
	case loop.Along != nil && loop.Keyed:
		return of(key, call(name("Object.keys"), name(f.blocks[loop.Along])))
	case loop.Along != nil:
		return of(key, name(f.blocks[loop.Along]+".keys()"))
	case loop.Items == nil && loop.Keyed:
		return of(key, table)
	case loop.Items == nil:
		return layout.Enclose("for (let "+key+" = 0; "+key+" < ", table.Doc, "; "+key+"++)")
	}
	var row string
	if loop.Bare {
		row = f.names.Allocate(loop.Items[0].Name, "value")
	} else {
		row = f.names.Allocate(code.DeriveRowName(b), "settings")
	}
	for _, item := range loop.Items {
		if f.params[item] = row; !loop.Bare {
			f.params[item] += lookup(schema.ToCamelCase(item.Name))
		}
	}
	if loop.Keyed {
		return of("["+key+", "+row+"]", call(name("Object.entries"), table))
	}
	return of("["+key+", "+row+"]", table.then(".entries()"))
}

// construct writes what makes one of a block's resources.
func (f *file) construct(b *model.Block) expr {
	resourceName := b.ResourceName
	if b.Prefixed {
		resourceName = model.Join(f.ownName, resourceName)
	}
	all := []expr{f.given(resourceName)}
	switch {
	case b.Role == model.OtherStack:
		qualified := model.Join(f.organization, model.Text("/"), b.Inputs.Member(model.OtherStackName))
		all = append(all, object([]*layout.Doc{property("name", f.expr(qualified))}))
	case b.Callee == nil:
		all = append(all, f.object(b.Inputs, f.class(b)+"Args"))
	case b.Callee.Params != nil:
		arguments := &model.Expr{Kind: model.Object, Typed: true}
		for _, param := range b.Callee.Params {
			if value := b.Inputs.Member(param.Name); value != nil {
				arguments.Add(argumentName(param), value)
			}
		}
		all = append(all, f.object(arguments, ""))
	}
	if options, hasAny := f.options(b); hasAny {
		all = append(all, options)
	}
	return construct(f.class(b), all...)
}

func argumentName(param *model.Param) string {
	return schema.ToCamelCase(phrase.IncludeIf(!isIdentifier(param.Name), "_") + param.Name)
}

func (f *file) options(b *model.Block) (options expr, hasAny bool) {
	own := f.members(b.Options, "")
	if b.After != nil {
		own = append(own, property(model.OptionDependsOn, f.dependencies(b.After)))
	}
	isInComponent := f.scope != f.program.Root
	switch {
	case b.Role == model.Custom:
		usual := phrase.SelectText(isInComponent, "child", "defaults")
		if f.imports["./options"] = []string{"defaults"}; own == nil {
			return name(usual), true
		}
		own = slices.Insert(own, 0, layout.Text("..."+usual))
	case isInComponent && b.Options.Member(model.OptionParent) == nil:
		own = slices.Insert(own, 0, layout.Text("parent: this"))
	}
	return object(own), own != nil
}

func (f *file) dependencies(blocks []*model.Block) expr {
	var list []expr
	for _, b := range blocks {
		all := name(f.blocks[b])
		switch {
		case b.Loop != nil && b.Loop.Keyed:
			all = call(name("Object.values"), all)
		case b.Condition != nil && !f.declared[b]:
			if all = name(f.blocks[b] + " ? [" + f.blocks[b] + "] : []"); len(blocks) > 1 {
				all.Doc = layout.Enclose("(", all.Doc, ")")
			}
		case b.Loop == nil:
			list = append(list, all)
			continue
		}
		if len(blocks) == 1 {
			return all
		}
		list = append(list, expr{Doc: layout.Concat(layout.Text("..."), all.Doc)})
	}
	return array(list...)
}
