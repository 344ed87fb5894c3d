package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

func (f *file) expr(e *model.Expr) *layout.Doc {
	if class := f.argsClasses[e]; class != "" {
		return f.formatArgsCall(e, class)
	}
	switch e.Kind {
	case model.Literal:
		return f.literal(e)
	case model.List:
		return list(f.all(e.Parts)...)
	case model.Object:
		return f.object(e)
	case model.Concat:
		return f.concat(e.Parts)
	case model.JSON:
		return f.document(e)
	case model.Base64:
		return f.applied(f.helper("base64encode"), e.Parts[0])
	case model.FileHash:
		return f.applied(f.helper("filebase64sha256"), e.Parts[0])
	case model.Asset:
		return f.applied(f.pulumi("FileAsset"), e.Parts[0])
	case model.Archive:
		return f.applied(f.pulumi("FileArchive"), e.Parts[0])
	case model.Secret:
		return call(f.pulumi("Output.secret"), f.expr(e.Parts[0]))
	case model.StackName:
		return layout.Text("stack")
	case model.Parameter:
		return layout.Text(f.params[e.Param])
	case model.Key:
		return layout.Text(f.keys[e.Loop])
	case model.Access:
		return f.access(e)
	case model.Each:
		return f.each(e)
	case model.Choice:
		return f.conditional(f.operand(e.Parts[1]), layout.PrintFlat(f.expr(e.Parts[0])), e.Parts[2])
	case model.Fallback:
		return f.fallback(e.Parts[0], e.Parts[1])
	default:
		return layout.Text("None")
	}
}

func (f *file) all(parts []*model.Expr) []*layout.Doc {
	written := make([]*layout.Doc, len(parts))
	for i, part := range parts {
		written[i] = f.expr(part)
	}
	return written
}

// operand writes an expression that a conditional around it cannot split.
func (f *file) operand(e *model.Expr) *layout.Doc {
	if e.Kind == model.Choice || e.Kind == model.Fallback {
		return layout.Enclose("(", f.expr(e), ")")
	}
	return f.expr(e)
}

func (f *file) conditional(value *layout.Doc, condition string, otherwise *model.Expr) *layout.Doc {
	return clauses("(", ")", value, layout.Text("if "+condition), prefixed("else ", f.expr(otherwise)))
}

func (f *file) fallback(access, otherwise *model.Expr) *layout.Doc {
	var conditions []string
	if access.Block.Condition != nil {
		conditions = append(conditions, f.blocks[access.Block])
	}
	if access.Field != nil && access.Field.Type.Optional && otherwise.Kind != model.Absent {
		conditions = append(conditions, layout.PrintFlat(f.access(access))+" is not None")
	}
	if conditions == nil {
		return f.access(access)
	}
	return f.conditional(f.access(access), strings.Join(conditions, " and "), otherwise)
}

func (f *file) literal(e *model.Expr) *layout.Doc {
	switch e.Value.Kind {
	case jsontree.String:
		return f.text([]*model.Expr{e})
	case jsontree.Number:
		return layout.Text(strings.Replace(strings.ToLower(e.Value.Text()), "e+", "e", 1))
	default:
		return layout.Text(map[string]string{"true": "True", "false": "False", "null": "None"}[string(e.Value.Raw)])
	}
}

func (f *file) object(e *model.Expr) *layout.Doc {
	hasSecretKeys := slices.ContainsFunc(e.Members, func(m model.Member) bool { return m.Key != nil })
	var members []*layout.Doc
	for _, m := range e.Members {
		key := str(m.Name)
		if m.Key != nil {
			key = f.expr(m.Key)
		} else if e.Typed {
			key = str(Name(m.Name))
		}
		switch {
		case hasSecretKeys:
			members = append(members, list(key, f.expr(m.Value)))
		case m.Spread:
			members = append(members, prefixed("**", f.expr(m.Value)))
		default:
			members = append(members, layout.Concat(key, layout.Text(": "), f.expr(m.Value)))
		}
	}
	if hasSecretKeys {
		return call(f.helper("map_of"), list(members...))
	}
	return layout.EncloseList("{", layout.SoftLine, members, "}")
}

// inline returns what an f-string has for a part, or "" if the part must stay outside of one.
func (f *file) inline(part *model.Expr) string {
	if !code.IsSimple(part) || part.Has(model.Concat) || model.TypeOf(part).Output {
		return ""
	}
	// Before Python 3.12, an f-string cannot hold its own quotes, nor a backslash.
	if text := layout.PrintFlat(f.expr(part)); !strings.ContainsAny(text, `'\#`) {
		return "{" + strings.ReplaceAll(text, `"`, "'") + "}"
	}
	return ""
}

// concat makes one string of the parts that follow each other and are no outputs, and joins those with the rest.
func (f *file) concat(parts []*model.Expr) *layout.Doc {
	var pieces []*layout.Doc
	isOutput := model.TypeOf(model.Call(model.Concat, parts...)).Output
	if isOutput && code.IsMultiline(parts...) {
		return f.formatted(parts)
	}
	for len(parts) > 0 {
		end := slices.IndexFunc(parts, func(part *model.Expr) bool { return !part.IsText() && f.inline(part) == "" })
		switch {
		case end == 0:
			pieces, parts = append(pieces, f.expr(parts[0])), parts[1:]
		case end < 0:
			pieces, parts = append(pieces, f.text(parts)), nil
		default:
			pieces, parts = append(pieces, f.text(parts[:end])), parts[end:]
		}
	}
	switch {
	case isOutput:
		return call(f.pulumi("Output.concat"), pieces...)
	case len(pieces) > 1:
		return call(`"".join`, list(pieces...))
	default:
		return pieces[0]
	}
}

// formatted keeps a script in one piece, with numbered places for the values in it.
func (f *file) formatted(parts []*model.Expr) *layout.Doc {
	var template strings.Builder
	var values []*layout.Doc
	for _, part := range parts {
		if part.IsText() {
			template.WriteString(braces.Replace(part.Value.Text()))
		} else {
			template.WriteString("{" + strconv.Itoa(len(values)) + "}")
			values = append(values, f.expr(part))
		}
	}
	return call(f.pulumi("Output.format"), slices.Insert(values, 0, f.expr(model.Text(template.String())))...)
}

var braces = strings.NewReplacer("{", "{{", "}", "}}")

// text writes one string, or an f-string.
func (f *file) text(parts []*model.Expr) *layout.Doc {
	isFormatted, isMultiline := len(parts) > 1 || !parts[0].IsText(), code.IsMultiline(parts...)
	if !isFormatted && !isMultiline {
		return str(parts[0].Value.Text())
	}
	var text strings.Builder
	for _, part := range parts {
		switch literal := escaped(part.Value.Text(), '"', isMultiline); {
		case !part.IsText():
			text.WriteString(f.inline(part))
		case isFormatted:
			text.WriteString(braces.Replace(literal))
		default:
			text.WriteString(literal)
		}
	}
	prefix := phrase.IncludeIf(isFormatted, "f")
	if isMultiline {
		return layout.Text(prefix + "\"\"\"\\\n" + text.String() + `"""`)
	}
	return layout.Text(prefix + `"` + text.String() + `"`)
}

func (f *file) document(e *model.Expr) *layout.Doc {
	if !e.Layout.AsWritten {
		if model.TypeOf(e).Output {
			return call(f.helper("jsonencode_output"), f.expr(e.Parts[0]))
		}
		return call(f.helper("jsonencode"), f.expr(e.Parts[0]))
	}
	how := layout.Text(`separators=(",", ":")`)
	if e.Layout.Indent > 0 {
		how = layout.Text("indent=" + strconv.Itoa(e.Layout.Indent))
	}
	if model.TypeOf(e).Output {
		return call(f.helper("json_output"), f.expr(e.Parts[0]), how)
	}
	f.imports["json"] = nil
	return call("json.dumps", f.expr(e.Parts[0]), how)
}

// applied writes a function of a string, which waits for that if it is an output.
func (f *file) applied(function string, argument *model.Expr) *layout.Doc {
	if !model.TypeOf(argument).Output {
		return call(function, f.expr(argument))
	}
	value := f.expr(argument)
	if argument.Kind == model.Parameter && argument.Param.Kind != model.StackSetting || argument.Kind >= model.Choice {
		value = call(f.pulumi("Output.from_input"), value)
	}
	return layout.Concat(value, call(".apply", layout.Text(function)))
}

func (f *file) access(e *model.Expr) *layout.Doc {
	if e.Deferred {
		direct := *e
		direct.Deferred = false
		// A function would see the last value of a loop's variable.
		var bound []string
		for _, variable := range f.loopVariables {
			bound = append(bound, variable+"="+variable)
		}
		return call(f.helper("later"), prefixed(strings.TrimSpace("lambda "+strings.Join(bound, ", "))+": ", f.access(&direct)))
	}
	text := f.blocks[e.Block]
	element, keys, hasField := code.ResolveAccessRoot(e, f.elements)
	takeKey := func() { text, keys = text+"["+layout.PrintFlat(f.expr(keys[0]))+"]", keys[1:] }
	if element != "" {
		text = element
	} else if e.Block.Loop != nil && len(keys) > 0 {
		takeKey()
	}
	if hasField {
		text += "." + f.fields[e.Field]
	}
	for len(keys) > 0 {
		takeKey()
	}
	switch {
	case e.Field != nil || len(e.Path) == 0 || e.Block.Loop != nil && len(e.Parts) == 0:
		return layout.Text(text)
	case e.Block.Role == model.OtherStack:
		return within(call(text+".require_output", str(e.Path[0].Name)), e.Path[1:])
	default:
		return within(layout.Text(text+"."+Name(e.Path[0].Name)), e.Path[1:])
	}
}

// within writes a path into an output. An output can be indexed, but has attributes of its own.
func within(output *layout.Doc, path []model.Step) *layout.Doc {
	steps := ""
	for _, step := range path {
		steps += map[graph.StepKind]string{graph.Index: "[" + step.Name + "]", graph.Key: "[" + quoted(step.Name) + "]", graph.Property: "." + Name(step.Name)}[step.Kind]
	}
	if slices.ContainsFunc(path, func(step model.Step) bool { return step.Kind == graph.Property }) {
		return layout.Concat(output, call(".apply", layout.Text("lambda value: value"+steps)))
	}
	return layout.Enclose("", output, steps)
}

func (f *file) each(e *model.Expr) *layout.Doc {
	collection, body, isMap := layout.PrintFlat(f.access(e.Parts[0])), e.Parts[1], e.Loop.Keyed
	if code.IsIdentityLoop(e) {
		if isMap && !e.Keyed {
			return call("list", layout.Text(collection+".values()"))
		}
		return layout.Text(collection)
	}
	variable, outer := f.names.Allocate(code.DeriveElementName(e), "item"), f.loopVariables
	f.keys[e.Loop] = f.names.Allocate(phrase.SelectText(isMap, "key", "index"), "inner")
	f.elements, f.loopVariables = append(f.elements, code.Element{Each: e, Variable: variable}), append(slices.Clip(outer), variable)
	defer func() {
		f.names.Release(variable, f.keys[e.Loop])
		f.elements, f.loopVariables = f.elements[:len(f.elements)-1], outer
	}()
	clause := "for " + variable + " in " + collection + phrase.IncludeIf(isMap, ".values()")
	if e.Keyed || code.NeedsKey(e) {
		clause, f.loopVariables = "for "+f.keys[e.Loop]+", "+variable+" in "+entries(collection, isMap), append(f.loopVariables, f.keys[e.Loop])
	}
	if e.Keyed {
		return clauses("{", "}", prefixed(f.keys[e.Loop]+": ", f.expr(body)), layout.Text(clause))
	}
	return clauses("[", "]", f.expr(body), layout.Text(clause))
}

func entries(collection string, isMap bool) string {
	if isMap {
		return collection + ".items()"
	}
	return "enumerate(" + collection + ")"
}
