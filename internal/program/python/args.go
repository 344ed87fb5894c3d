package python

import (
	"github.com/pulumi/inflector"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/layout"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// assignArgsClasses records the SDK class of each typed object below object, whose own type is typeName, such as "aws.Provider".
//
// An SDK's Provider encodes its settings as JSON. It translates the attribute names of an Args class
// to property names, but not the keys of a dict, which the provider then ignores.
func (f *file) assignArgsClasses(object *model.Expr, typeName string) {
	for _, m := range object.Members {
		// The bridge names a nested type after its parent and its property, in the singular for a list.
		name := m.Name
		if isList(m.Value) {
			name = inflector.Singularize(name)
		}
		f.assignElementClasses(m.Value, typeName+schema.ToPascalCase(name, ""))
	}
}

// assignElementClasses gives typeName to the outermost typed objects in value, which may be inside lists, maps, secrets and conditionals.
func (f *file) assignElementClasses(value *model.Expr, typeName string) {
	if value.Typed {
		f.argsClasses[value] = typeName + "Args"
		f.assignArgsClasses(value, typeName)
		return
	}
	for _, part := range value.Parts {
		f.assignElementClasses(part, typeName)
	}
	for _, m := range value.Members {
		f.assignElementClasses(m.Value, typeName)
	}
}

func isList(value *model.Expr) bool { return model.TypeOf(value).Kind == model.ListType }

// formatArgsCall formats object as a call of the constructor of class.
func (f *file) formatArgsCall(object *model.Expr, class string) *layout.Doc {
	arguments := make([]*layout.Doc, len(object.Members))
	for i, m := range object.Members {
		arguments[i] = prefixed(Name(m.Name)+"=", f.expr(m.Value))
	}
	return call(class, arguments...)
}
