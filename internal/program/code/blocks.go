package code

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/model"
)

// GroupByCondition partitions the blocks of s into groups of consecutive blocks with the same condition. An unconditional block is its own group.
func GroupByCondition(s *model.Scope) (groups [][]*model.Block) {
	for _, b := range s.Blocks {
		if last := len(groups) - 1; last >= 0 && isSameCondition(b, groups[last][0]) {
			groups[last] = append(groups[last], b)
		} else {
			groups = append(groups, []*model.Block{b})
		}
	}
	return groups
}

// isSameCondition reports whether a and b are both conditional on the same parameter.
func isSameCondition(a, b *model.Block) bool {
	return a.Condition != nil && b.Condition != nil && a.Condition.Param == b.Condition.Param
}

// Use specifies from where a block is referenced.
type Use uint8

// The uses, in increasing order. Each includes the previous ones.
const (
	Unused Use = iota
	// UsedInGroup is a reference from a later block of the same condition group.
	UsedInGroup
	UsedOutsideGroup
	// UsedBeforeDeclaration is a reference from an earlier block.
	UsedBeforeDeclaration
)

// AssignVariables returns the Use of each block of s, and a variable name for each referenced block. outputs may be nil, and follows all blocks.
func AssignVariables(s *model.Scope, outputs *model.Expr, names Names) (uses map[*model.Block]Use, variables map[*model.Block]string) {
	uses, variables = map[*model.Block]Use{}, map[*model.Block]string{}
	recordUse := func(blocks []*model.Block, use Use) {
		for _, b := range blocks {
			uses[b] = max(uses[b], use)
		}
	}
	for _, group := range GroupByCondition(s) {
		for _, b := range group {
			recordUse(b.Uses(), UsedInGroup)
			recordUse(slices.DeleteFunc(b.Uses(), func(used *model.Block) bool { return slices.Contains(group, used) }), UsedOutsideGroup)
		}
	}
	s.Walk(func(e *model.Expr) {
		if e.Deferred {
			recordUse([]*model.Block{e.Block}, UsedBeforeDeclaration)
		}
	})
	for _, f := range s.Fields {
		recordUse(f.Value.Blocks(), UsedOutsideGroup)
	}
	recordUse(outputs.Blocks(), UsedOutsideGroup)
	for _, b := range s.Blocks {
		if uses[b] != Unused {
			variables[b] = names.Allocate(b.Name, getQualifier(b))
		}
	}
	return uses, variables
}

// isElement reports whether access starts at the current element of the loop each.
func isElement(access, each *model.Expr) bool {
	over := each.Parts[0]
	outer := len(over.Parts)
	return access.Kind == model.Access && access.Block == over.Block && (over.Field == nil || over.Field == access.Field) &&
		len(access.Parts) > outer && access.Parts[outer].Kind == model.Key && access.Parts[outer].Loop == each.Loop &&
		slices.EqualFunc(over.Parts, access.Parts[:outer], func(a, b *model.Expr) bool {
			return a.Kind == b.Kind && a.Parts == nil && a.Loop == b.Loop && a.Param == b.Param && a.Value.Text() == b.Value.Text()
		})
}

// Element is the loop variable of an Each that is being printed.
type Element struct {
	Each     *model.Expr
	Variable string
}

// ResolveAccessRoot returns the variable of the innermost element at which access starts, or "". keys and hasField are the steps that remain.
func ResolveAccessRoot(access *model.Expr, elements []Element) (variable string, keys []*model.Expr, hasField bool) {
	for _, element := range slices.Backward(elements) {
		if over := element.Each.Parts[0]; isElement(access, element.Each) {
			return element.Variable, access.Parts[len(over.Parts)+1:], access.Field != nil && over.Field == nil
		}
	}
	return "", access.Parts, access.Field != nil
}

// IsIdentityLoop reports whether each returns its elements unchanged.
func IsIdentityLoop(each *model.Expr) bool {
	over, body := each.Parts[0], each.Parts[1]
	return isElement(body, each) && len(body.Parts) == len(over.Parts)+1 && (over.Field != nil || body.Field == nil && len(body.Path) == 0)
}

// NeedsKey reports whether the body of each uses the loop key other than to access the current element.
func NeedsKey(each *model.Expr) bool {
	extraKeyUses := 0
	each.Parts[1].Walk(func(e *model.Expr) {
		if isElement(e, each) {
			extraKeyUses--
		} else if e.Kind == model.Key && e.Loop == each.Loop {
			extraKeyUses++
		}
	})
	return extraKeyUses > 0
}

// DeriveElementName returns a name for one element of an Each.
func DeriveElementName(each *model.Expr) string {
	if over := each.Parts[0]; over.Field != nil {
		return model.Singular(over.Field.Name)
	}
	return model.Singular(each.Parts[0].Block.Name)
}

// FormatTypeKey returns a key that is equal for types that are printed identically.
func FormatTypeKey(t *model.Type) string {
	if t == nil {
		return ""
	}
	var members strings.Builder
	for _, m := range t.Members {
		members.WriteString(m.Name + FormatTypeKey(m.Type))
	}
	return fmt.Sprintf("(%d %t %t %t %s %s)", t.Kind, t.Whole, t.Output, t.Optional, FormatTypeKey(t.Elem), members.String())
}

// DeriveRecordNames returns a name for each parameter type, by FormatTypeKey: the common suffix of the names of the parameters of that type.
func DeriveRecordNames(program *model.Program) map[string]string {
	names := map[string]string{}
	for _, s := range slices.Backward(program.Components) {
		for _, param := range s.Params {
			t := param.Type
			for t.Elem != nil {
				t = t.Elem
			}
			shape, name := FormatTypeKey(t.With(false, false)), model.Singular(param.Name)
			for names[shape] != "" && name != "" && !strings.HasSuffix("_"+names[shape], "_"+name) {
				_, name, _ = strings.Cut(name, "_")
			}
			names[shape] = cmp.Or(name, names[shape])
		}
	}
	return names
}

// IsMultiline reports whether parts contain a line break other than a final one, and so should be printed as a multiline string.
func IsMultiline(parts ...*model.Expr) bool {
	for i, part := range parts {
		text := part.Value.Text()
		if i == len(parts)-1 {
			text = strings.TrimSuffix(text, "\n")
		}
		if part.IsText() && strings.Contains(text, "\n") {
			return true
		}
	}
	return false
}

// IsSimple reports whether e is simple enough for string interpolation.
func IsSimple(e *model.Expr) bool {
	return !e.Has(model.List, model.Object, model.Each, model.Choice, model.Fallback) &&
		!e.Holds(func(part *model.Expr) bool { return part.IsText() && IsMultiline(part) })
}

// NeedsTerraformJSON reports whether the target language's JSON encoder could encode document differently from Terraform.
func NeedsTerraformJSON(document *model.Expr) bool {
	return !document.Layout.AsWritten && document.Parts[0].Holds(func(e *model.Expr) bool {
		switch e.Kind {
		case model.Literal:
			return strings.ContainsAny(e.Value.Text(), "<>&\u2028\u2029")
		case model.Object:
			return slices.ContainsFunc(e.Members, func(m model.Member) bool {
				return m.Key != nil || strings.ContainsAny(m.Name, "<>&\u2028\u2029") || strings.Trim(m.Name, "0123456789") == ""
			})
		case model.Parameter:
			return true
		case model.Access:
			// No ID or ARN has a character that needs an escape.
			return len(e.Path) != 1 || e.Path[0].Name != "id" && e.Path[0].Name != "arn" || strings.ContainsAny(e.Value.Text(), "<>&")
		default:
			return e.Kind == model.JSON
		}
	})
}

// getQualifier returns the suffix for the variable of b on a name collision.
func getQualifier(b *model.Block) string {
	if b.Role == model.Component {
		return "component"
	}
	if noun := toSnakeCase(b.Noun); noun != "" && !strings.Contains(b.Name, noun) {
		return noun
	}
	return "resource"
}

// DeriveKeyName returns a name for the loop key of b, and a suffix to add on a name collision.
func DeriveKeyName(b *model.Block) (name, qualifier string) {
	switch {
	case !b.Loop.Keyed:
		return "index", DeriveRowName(b)
	case b.Loop.Items == nil:
		return DeriveRowName(b) + "_key", "own"
	default:
		return "key", DeriveRowName(b)
	}
}

// DeriveRowName returns a name for one row of a loop's table.
func DeriveRowName(b *model.Block) string {
	name := model.Singular(b.Name)
	return name[strings.LastIndex(name, "_")+1:]
}

// AssignClassNames returns a name for each component's class and file. The names are unique case-insensitively.
func AssignClassNames(program *model.Program, reserved string) map[*model.Scope]string {
	names := NewNames(func(snake string) string { return strings.ReplaceAll(snake, "_", "") }, strings.ToLower(reserved))
	classes := map[*model.Scope]string{}
	for _, s := range slices.Backward(program.Components) {
		name := toSnakeCase(s.Name)
		if name == "" || name[0] <= '9' {
			name = toSnakeCase("module_" + name)
		}
		for base, number := name, 1; !names.Reserve(names.format(name)); number++ {
			if name = base + "_component"; number > 1 {
				name += "_" + strconv.Itoa(number)
			}
		}
		names.Reserve(names.format(name + "_args"))
		classes[s] = name
	}
	return classes
}

// UsesStackName reports whether program references the stack name.
func UsesStackName(program *model.Program) bool {
	isUsed := program.Outputs.Has(model.StackName)
	program.Root.Walk(func(e *model.Expr) { isUsed = isUsed || e.Kind == model.StackName })
	return isUsed
}

// FormatOutputDoc returns the comment for an output of the stack.
func FormatOutputDoc(program *model.Program, output model.Member) string {
	doc := program.OutputDocs[output.Name]
	if !output.Value.Has(model.Access, model.Parameter, model.StackName, model.FileHash) {
		doc += " The value that Terraform last computed."
	}
	return strings.TrimSpace(doc)
}
