package python

import (
	"cmp"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// record is a typed dictionary, and the module that declares it.
type record struct{ name, module string }

// typeOf writes the type of a value that is given. A record becomes a typed dictionary, for which hint is a name.
func (f *file) typeOf(t *model.Type, hint string) string {
	var written string
	if t.Kind == model.RecordType {
		written = f.record(t, hint)
	} else {
		written = f.plainType(t, func(inner *model.Type) string { return f.typeOf(inner, hint) })
	}
	if t.Output && written != "Any" {
		written = f.pulumi("Input") + "[" + written + "]"
	}
	return written + phrase.IncludeIf(t.Optional, " | None")
}

func (f *file) record(t *model.Type, hint string) string {
	shape := code.FormatTypeKey(t.With(false, false))
	if f.records[shape].name == "" {
		var members []*layout.Doc
		for _, m := range t.Members {
			members = append(members, layout.Text(Name(m.Name)+": "+f.typeOf(m.Type, model.Singular(Name(m.Name)))))
		}
		if members == nil {
			members = append(members, layout.Text("pass"))
		}
		f.records[shape] = record{f.types.Allocate(cmp.Or(f.recordNames[shape], hint), "settings"), f.module}
		isPartial := slices.ContainsFunc(t.Members, func(m model.TypedMember) bool { return m.Type.Optional })
		bases := f.use("typing", "TypedDict") + phrase.IncludeIf(isPartial, ", total=False")
		f.dictionaries = append(f.dictionaries, suite(layout.Text("class "+f.records[shape].name+"("+bases+")"), members...))
	}
	return f.use(f.records[shape].module, f.records[shape].name)
}

// outputType writes the type of a component's field.
func (f *file) outputType(t *model.Type) string {
	written := f.plainType(t, f.outputType)
	if t.Output {
		written = f.pulumi("Output") + "[" + written + "]"
	}
	return written + phrase.IncludeIf(t.Optional, " | None")
}

func (f *file) plainType(t *model.Type, inner func(*model.Type) string) string {
	classes := map[model.TypeKind]string{
		model.AssetType: "Asset", model.ArchiveType: "Archive", model.ResourceType: "Resource", model.ProviderType: "ProviderResource",
	}
	scalars := map[model.TypeKind]string{model.StringType: "str", model.NumberType: "float", model.BoolType: "bool"}
	switch {
	case t.Kind == model.ListType:
		return "list[" + inner(t.Elem) + "]"
	case t.Kind == model.MapType:
		return "dict[str, " + inner(t.Elem) + "]"
	case classes[t.Kind] != "":
		return f.pulumi(classes[t.Kind])
	case t.Whole && !t.Output:
		return "int"
	case scalars[t.Kind] != "":
		return scalars[t.Kind]
	default:
		return f.use("typing", "Any")
	}
}
