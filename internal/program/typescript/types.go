package typescript

import (
	"cmp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/code"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// record is an interface, and the file that declares it.
type record struct{ name, path string }

func (f *file) member(name string, t *model.Type) *layout.Doc {
	return layout.Text(key(name) + phrase.IncludeIf(t.Optional, "?") + ": " + f.typeOf(t, model.Singular(schema.ToSnakeCase(name))) + ";")
}

// typeOf writes the type of a value that is given. A record becomes an interface, for which hint is a name.
func (f *file) typeOf(t *model.Type, hint string) string {
	written := f.plainType(t, func(inner *model.Type) string { return f.typeOf(inner, hint) })
	if t.Kind == model.RecordType {
		shape := code.FormatTypeKey(t.With(false, false))
		if f.records[shape].name == "" {
			var members []*layout.Doc
			for _, m := range t.Members {
				members = append(members, f.member(m.Name, m.Type))
			}
			f.records[shape] = record{f.types.Allocate(cmp.Or(f.recordNames[shape], hint), "settings"), f.path}
			header := phrase.IncludeIf(f.scope != f.program.Root, "export ") + "interface " + f.records[shape].name
			declaration := layout.Text(header + " {}")
			if members != nil {
				declaration = braced(layout.Text(header), members...)
			}
			f.interfaces = append(f.interfaces, []*layout.Doc{declaration})
		}
		written = f.use(f.records[shape].path, f.records[shape].name)
	}
	if t.Output && written != "any" {
		return f.pulumi("Input") + "<" + written + ">"
	}
	return written
}

// outputType writes the type of a component's field.
func (f *file) outputType(t *model.Type) string {
	written := f.plainType(t, f.outputType)
	if t.Output {
		return f.pulumi("Output") + "<" + written + ">"
	}
	return written
}

func (f *file) plainType(t *model.Type, inner func(*model.Type) string) string {
	classes := map[model.TypeKind]string{
		model.AssetType: "asset.Asset", model.ArchiveType: "asset.Archive", model.ResourceType: "Resource", model.ProviderType: "ProviderResource",
	}
	switch {
	case t.Kind == model.ListType:
		return inner(t.Elem) + "[]"
	case t.Kind == model.MapType:
		return "Record<string, " + inner(t.Elem) + ">"
	case classes[t.Kind] != "":
		return f.pulumi(classes[t.Kind])
	default:
		return cmp.Or(map[model.TypeKind]string{model.StringType: "string", model.NumberType: "number", model.BoolType: "boolean"}[t.Kind], "any")
	}
}
