package code

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// Imports maps each module to the names that a file imports from it. A whole-module import has no names.
type Imports map[string][]string

// Add records that currentModule imports member from module. It ignores a duplicate, and an import from currentModule itself.
func (i Imports) Add(currentModule, module, member string) {
	if module != currentModule && !slices.Contains(i[module], member) {
		i[module] = append(i[module], member)
	}
}

// Params maps each parameter to its source text in a file.
type Params map[*model.Param]string

// NewRawExpr returns a string expression that is printed as the source code text.
func (p Params) NewRawExpr(text string) *model.Expr {
	param := &model.Param{Type: &model.Type{Kind: model.StringType}}
	p[param] = text
	return &model.Expr{Kind: model.Parameter, Param: param}
}
