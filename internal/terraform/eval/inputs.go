package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// rootInputs are the values assigned to the root module's variables.
type rootInputs struct {
	byName map[string]assignment
	// unreadableSource names a source that could not be read, and may set any variable that no later source sets.
	unreadableSource    string
	hasUnreadableSource bool
	// unreadVarFiles are the .tfvars files in the root directory that Terraform reads only with -var-file.
	unreadVarFiles []string
	// affectsFacts is set once a value in the Facts depends on a root variable.
	affectsFacts bool
}

// assignment is a variable's value: expr if it comes from a file, and Text otherwise.
type assignment struct {
	source string
	// file is empty unless the source is a variable file.
	file string
	expr hclsyntax.Expression
	config.Variable
}

func (in *rootInputs) recordVariableUse(m marks) {
	in.affectsFacts = in.affectsFacts || m.variables != nil
}

func (e *Evaluation) readInputs() *rootInputs {
	in := &rootInputs{byName: map[string]assignment{}}
	var early, standard, automatic, late []config.Variables
	for _, name := range e.tree.root.Files {
		set := config.Variables{Name: name, File: path.Join(e.files.Dir, name)}
		switch stem := strings.TrimSuffix(name, ".json"); {
		case stem == "terraform.tfvars":
			standard = append(standard, set)
		case strings.HasSuffix(stem, ".auto.tfvars"):
			automatic = append(automatic, set)
		case strings.HasSuffix(stem, ".tfvars"):
			in.unreadVarFiles = append(in.unreadVarFiles, name)
		}
	}
	for _, set := range e.input.Variables {
		if set.Early {
			early = append(early, set)
		} else {
			late = append(late, set)
		}
		if set.File != "" {
			in.unreadVarFiles = nil
		}
	}
	for _, set := range slices.Concat(early, standard, automatic, late) {
		e.readVariableSet(in, set)
	}
	return in
}

func (e *Evaluation) readVariableSet(in *rootInputs, set config.Variables) {
	for name, variable := range set.Values {
		in.byName[name] = assignment{source: set.Name, Variable: variable}
	}
	if set.File != "" {
		assigned, err := e.tree.reader.ReadAssignments(set.File)
		if err != nil {
			set.Opaque = true
			e.reportFileError(err, "any variable that it may set is unknown. Fix the file or --var-file.")
		}
		for name, expr := range assigned {
			in.byName[name] = assignment{source: set.Name, file: set.File, expr: expr}
		}
	}
	if set.Opaque {
		in.unreadableSource, in.hasUnreadableSource = set.Name, true
		clear(in.byName)
	}
}

// evalRootAssignment returns the value assigned to the root variable name, or nil.
func (s *scope) evalRootAssignment(name string, d *declaration) *value {
	a, given := s.inputs.byName[name]
	switch {
	case !given && !s.inputs.hasUnreadableSource:
		return nil
	case !given || a.expr == nil && a.Syntax == config.SyntaxHidden:
		return newUnknown("the value of the variable %s cannot be read", name)
	case a.expr != nil:
		return s.evalArgument(a.expr, emptyBindings)
	case a.Syntax == config.SyntaxString, a.Syntax == config.SyntaxEnvironment && (!d.hasType || d.constraint.IsPrimitiveType()):
		return newString(a.Text)
	}
	expr, ok := module.ParseExpression(a.Text, hcl.Range{Start: hcl.InitialPos})
	if !ok {
		return newUnknown("the value of the variable %s has a syntax error", name)
	}
	return s.evalArgument(expr, emptyBindings)
}

// AssignmentStatus specifies how a root variable received its value.
type AssignmentStatus uint8

// The values of AssignmentStatus.
const (
	// Missing is a variable with neither a value nor a default.
	Missing AssignmentStatus = iota
	// Defaulted is a variable that has only its default.
	Defaulted
	// Assigned is a variable that a source sets.
	Assigned
	// Unreadable is a variable that a source sets, or may set, to a value that cannot be read.
	Unreadable
)

// Variable is a variable of the root module.
type Variable struct {
	Status AssignmentStatus
	// Source is the name of the source if Status is Assigned or Unreadable.
	Source               string
	Sensitive, Ephemeral bool
	Value                symbolic.Value
}

// EvaluateVariable returns the root module variable name, or nil if it is not declared.
func (e *Evaluation) EvaluateVariable(name string) *Variable {
	b := e.rootScope.module.FindBlock("variable", name)
	if b == nil {
		return nil
	}
	secrecy := readSecrecy(b)
	v := &Variable{Sensitive: secrecy&sensitive != 0, Ephemeral: secrecy&ephemeral != 0, Value: e.rootScope.evalVariable(name).exportValue()}
	switch a, given := e.inputs.byName[name]; {
	case given && a.Syntax == config.SyntaxHidden:
		v.Status, v.Source = Unreadable, a.source
	case given:
		v.Status, v.Source = Assigned, a.source
	case e.inputs.hasUnreadableSource:
		v.Status, v.Source = Unreadable, e.inputs.unreadableSource
	case b.Attributes["default"] != nil:
		v.Status = Defaulted
	}
	return v
}
