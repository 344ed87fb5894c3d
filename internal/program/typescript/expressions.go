package typescript

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// given writes a value that must be there, whatever its type says.
func (f *file) given(e *model.Expr) expr {
	if e.Kind == model.Parameter && e.Param.Type.Optional {
		return f.expr(e).then("!")
	}
	return f.expr(e)
}

func (f *file) expr(e *model.Expr) expr {
	switch e.Kind {
	case model.Literal:
		return f.literal(e)
	case model.List:
		return array(f.all(e.Parts)...)
	case model.Object:
		return f.object(e, "")
	case model.Concat:
		return f.template(e)
	case model.JSON:
		return f.document(e)
	case model.Base64:
		return f.applied(e.Parts[0], "text", func(text expr) expr { return call(f.helper("base64encode"), text) })
	case model.FileHash:
		return f.applied(e.Parts[0], "path", func(path expr) expr { return call(f.helper("filebase64sha256"), path) })
	case model.Asset, model.Archive:
		class := map[model.Kind]string{model.Asset: "asset.FileAsset", model.Archive: "asset.FileArchive"}[e.Kind]
		return f.applied(e.Parts[0], "path", func(path expr) expr { return construct(f.pulumi(class), path) })
	case model.Secret:
		return call(name(f.pulumi("secret")), f.given(e.Parts[0]))
	case model.StackName:
		return name("stack")
	case model.Parameter:
		return name(f.params[e.Param])
	case model.Key:
		return name(f.keys[e.Loop])
	case model.Access:
		return f.access(e, false)
	case model.Each:
		return f.each(e)
	case model.Choice:
		return ternary(f.expr(e.Parts[0]), f.given(e.Parts[1]), f.given(e.Parts[2]))
	case model.Fallback:
		if e.Parts[1].Kind == model.Absent {
			return f.access(e.Parts[0], true)
		}
		return coalesce(f.access(e.Parts[0], true), f.given(e.Parts[1]))
	default:
		return name("undefined")
	}
}

func (f *file) all(parts []*model.Expr) []expr {
	written := make([]expr, len(parts))
	for i, part := range parts {
		written[i] = f.given(part)
	}
	return written
}

func construct(class string, all ...expr) expr {
	return expr{Doc: layout.Concat(layout.Text("new "+class), arguments(all...))}
}

func (f *file) literal(e *model.Expr) expr {
	switch {
	case e.IsText() && code.IsMultiline(e):
		return f.template(model.Call(model.Concat, e))
	case e.IsText():
		return str(e.Value.Text())
	case e.Value.Kind == jsontree.Number:
		return number(e.Value.Text())
	case e.Value.Kind == jsontree.Bool:
		return expr{Doc: layout.Text(e.Value.Text()), form: fixedForm}
	default:
		return expr{Doc: layout.Text("null")}
	}
}

// object writes an Object. If it is a resource's inputs, args is their type.
func (f *file) object(e *model.Expr, args string) expr {
	if slices.ContainsFunc(e.Members, func(m model.Member) bool { return m.Key != nil }) {
		return f.withSecretKeys(e)
	}
	return object(f.members(e, args))
}

func (f *file) members(e *model.Expr, args string) (members []*layout.Doc) {
	for _, m := range e.Members {
		if m.Name == "__proto__" {
			f.RecordError(errors.New(`a map has the key "__proto__", which Pulumi's library for TypeScript would drop. Use --language python or yaml`))
		}
		value := f.given
		if m.Optional || m.Spread {
			value = f.expr
		}
		written := value(m.Value)
		if m.Closed && args != "" && m.Value.Holds(func(part *model.Expr) bool { return part.Kind > model.List }) {
			if written.form == binaryForm || written.form == ternaryForm {
				written.Doc = layout.Enclose("(", written.Doc, ")")
			}
			written = expr{Doc: written.then(" as " + args + "[" + quoted(m.Name) + "]").Doc}
		}
		if m.Spread {
			members = append(members, layout.Concat(layout.Text("..."), written.Doc))
		} else {
			members = append(members, property(m.Name, written))
		}
	}
	return members
}

func (f *file) withSecretKeys(e *model.Expr) expr {
	var pairs []expr
	for _, m := range e.Members {
		key := str(m.Name)
		if m.Key != nil {
			key = f.given(m.Key)
		}
		pairs = append(pairs, array(key, f.given(m.Value)))
	}
	return call(f.helper("mapOf"), array(pairs...))
}

// template writes a Concat. Where a part is an output, so is the string.
func (f *file) template(e *model.Expr) expr {
	isOutput := model.TypeOf(e).Output
	if slices.ContainsFunc(e.Parts, func(part *model.Expr) bool { return !part.IsText() && !code.IsSimple(part) }) {
		if isOutput {
			return call(name(f.pulumi("concat")), f.all(e.Parts)...)
		}
		return call(expr{Doc: array(f.all(e.Parts)...).then(".join").Doc}, str(""))
	}
	var text strings.Builder
	if isOutput {
		text.WriteString(f.pulumi("interpolate"))
	}
	text.WriteByte('`')
	for _, part := range e.Parts {
		if part.IsText() {
			text.WriteString(escaped(part.Value.Text(), '`', code.IsMultiline(e.Parts...)))
		} else {
			text.WriteString("${" + layout.PrintFlat(f.expr(cmp.Or(printsAsJSON(part), part)).Doc) + "}")
		}
	}
	return expr{Doc: layout.Text(text.String() + "`"), form: templateForm}
}

// printsAsJSON returns the number or the boolean of a JSON expression, which a template writes alike. It returns nil for any other.
func printsAsJSON(e *model.Expr) *model.Expr {
	if e.Kind != model.JSON || !code.IsSimple(e) {
		return nil
	}
	if kind := model.TypeOf(e.Parts[0]).Kind; kind != model.NumberType && kind != model.BoolType {
		return nil
	}
	return e.Parts[0]
}

func (f *file) document(e *model.Expr) expr {
	if printsAsJSON(e) != nil {
		return f.template(model.Call(model.Concat, e))
	}
	content, isOutput := []expr{f.expr(e.Parts[0])}, model.TypeOf(e).Output
	switch {
	case code.NeedsTerraformJSON(e) && isOutput:
		return call(f.helper("jsonencodeOutput"), content...)
	case code.NeedsTerraformJSON(e):
		return call(f.helper("jsonencode"), content...)
	case e.Layout.Indent == len(indent):
		return call(f.helper("prettyJson"+phrase.IncludeIf(isOutput, "Output")), content...)
	case e.Layout.Indent > 0:
		content = append(content, name("undefined"), number(strconv.Itoa(e.Layout.Indent)))
	}
	if isOutput {
		return call(name(f.pulumi("jsonStringify")), content...)
	}
	return call(name("JSON.stringify"), content...)
}

// applied writes a function of a string, which waits for that if it is an output.
func (f *file) applied(argument *model.Expr, hint string, function func(expr) expr) expr {
	value := f.given(argument)
	if !model.TypeOf(argument).Output {
		return function(value)
	}
	if argument.Kind == model.Parameter && argument.Param.Kind != model.StackSetting || argument.Kind >= model.Choice {
		value = call(name(f.pulumi("output")), value)
	}
	parameter := f.names.Allocate(hint, "value")
	defer f.names.Release(parameter)
	return method(value, "apply", arrow(parameter, function(name(parameter))))
}

// method calls a method. After another call, each goes on a line of its own if they do not fit on one.
func method(receiver expr, member string, all ...expr) expr {
	second := layout.Concat(layout.Text("."+member), arguments(all...))
	chain := expr{Doc: layout.Concat(receiver.Doc, second), form: callForm}
	if receiver.callee == "" {
		return chain
	}
	owner, first, _ := strings.Cut(receiver.callee, ".")
	expanded := layout.Concat(layout.Text(owner), layout.Indent(layout.HardLine, layout.Text("."+first), receiver.arguments, layout.HardLine, second))
	if chain.MustBreak() {
		chain.Doc = layout.Group(expanded)
	} else {
		chain.Doc = layout.ConditionalGroup(chain.Doc, expanded)
	}
	return chain
}
