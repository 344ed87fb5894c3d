package typescript

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// access writes an Access. With mayBeMissing, it is undefined where its resource does not exist.
func (f *file) access(e *model.Expr, mayBeMissing bool) expr {
	if e.Deferred {
		direct := *e
		direct.Deferred = false
		return call(f.helper("later"), f.function("", func() expr { return f.access(&direct, false) }))
	}
	text := f.blocks[e.Block]
	element, keys, hasField := code.ResolveAccessRoot(e, f.elements)
	isSure := e.Block.Condition == nil || f.declared[e.Block]
	next := func(step string) {
		switch {
		case isSure:
		case mayBeMissing:
			text += "?" + phrase.IncludeIf(step[0] == '[', ".")
		default:
			text += "!"
		}
		text, isSure = text+step, true
	}
	takeKey := func() {
		next("[" + layout.PrintFlat(f.given(keys[0]).Doc) + "]")
		keys = keys[1:]
	}
	if element != "" {
		text, isSure = element, true
	} else if e.Block.Loop != nil && len(keys) > 0 {
		takeKey()
	}
	if hasField {
		next("." + f.fields[e.Field])
		isSure = !e.Field.Type.Optional
	}
	for len(keys) > 0 {
		takeKey()
	}
	if e.Field != nil || len(e.Path) == 0 || e.Block.Loop != nil && len(e.Parts) == 0 {
		if !isSure && !mayBeMissing {
			text += "!"
		}
		return name(text)
	}
	if e.Block.Role == model.OtherStack {
		next(".requireOutput")
		return f.within(call(name(text), str(e.Path[0].Name)), false, e.Path[1:])
	}
	next(lookup(e.Path[0].Name))
	return f.within(name(text), e.Path[0].Optional, e.Path[1:])
}

// within writes a path into an output. The SDKs' types allow for a value that is missing, though this one is there.
func (f *file) within(output expr, isOptional bool, path []model.Step) expr {
	if !isOptional && len(path) == 0 {
		return output
	}
	parameter := f.names.Allocate("value", "inner")
	defer f.names.Release(parameter)
	text := parameter + phrase.IncludeIf(isOptional, "!")
	for _, step := range path {
		switch step.Kind {
		case graph.Index:
			text += "[" + step.Name + "]"
		case graph.Key:
			text += "[" + quoted(step.Name) + "]"
		default:
			text += lookup(step.Name)
		}
		text += phrase.IncludeIf(step.Optional, "!")
	}
	return method(output, "apply", arrow(parameter, name(text)))
}

// function writes an arrow function, in which TypeScript forgets what a condition showed.
func (f *file) function(parameters string, body func() expr) expr {
	declared := f.declared
	f.declared = nil
	defer func() { f.declared = declared }()
	return arrow(parameters, body())
}

func (f *file) each(e *model.Expr) expr {
	collection, body, isMap := f.access(e.Parts[0], false), e.Parts[1], e.Loop.Keyed
	if code.IsIdentityLoop(e) {
		if isMap && !e.Keyed {
			return call(name("Object.values"), collection)
		}
		return collection
	}
	variable := f.names.Allocate(code.DeriveElementName(e), "item")
	f.keys[e.Loop] = f.names.Allocate(phrase.SelectText(isMap, "key", "index"), "inner")
	f.elements = append(f.elements, code.Element{Each: e, Variable: variable})
	defer func() {
		f.names.Release(variable, f.keys[e.Loop])
		f.elements = f.elements[:len(f.elements)-1]
	}()
	parameters := variable
	switch hasKey := e.Keyed || code.NeedsKey(e); {
	case hasKey && isMap:
		collection, parameters = call(name("Object.entries"), collection), "["+f.keys[e.Loop]+", "+variable+"]"
	case isMap:
		collection = call(name("Object.values"), collection)
	case hasKey:
		parameters += ", " + f.keys[e.Loop]
	}
	mapped := method(collection, "map", f.function(parameters, func() expr {
		if e.Keyed {
			return array(name(f.keys[e.Loop]), f.given(body))
		}
		return f.given(body)
	}))
	if e.Keyed {
		return call(name("Object.fromEntries"), mapped)
	}
	return mapped
}
