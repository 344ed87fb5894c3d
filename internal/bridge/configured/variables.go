package configured

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// variableChecker validates root variables against the state. The exported methods are safe for concurrent use.
type variableChecker struct {
	mutex      sync.Mutex
	evaluation *eval.Evaluation
	byName     map[string]*eval.Variable

	// confirmed contains the variables that determine at least one value that matches the state.
	confirmed map[string]bool
	// mismatches is keyed by variable source.
	mismatches map[string]*variableMismatch
}

// defaultsSource is the source of the variables that have only their default.
const defaultsSource = ""

// variableMismatch lists the addresses at which the variables of one source produce values that differ from the state.
type variableMismatch struct {
	variables map[string]bool
	addresses []string
	// isConclusive is set if an unconfirmed variable causes an unambiguous difference.
	isConclusive bool
}

func newVariableChecker(evaluation *eval.Evaluation) *variableChecker {
	return &variableChecker{
		evaluation: evaluation, byName: map[string]*eval.Variable{},
		confirmed: map[string]bool{}, mismatches: map[string]*variableMismatch{},
	}
}

func (v *variableChecker) getVariable(name string) *eval.Variable {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if _, known := v.byName[name]; !known {
		v.byName[name] = v.evaluation.EvaluateVariable(name)
	}
	return v.byName[name]
}

// IsDefault reports whether the variable has only its default value.
func (v *variableChecker) IsDefault(name string) bool {
	return v.getVariable(name).Status == eval.Defaulted
}

// IsTrusted reports whether a variable's value may be used where the state cannot confirm it.
// One mismatch invalidates every variable of the same source, which may belong to another workspace.
func (v *variableChecker) IsTrusted(name string) bool {
	variable := v.getVariable(name)
	c := v.mismatches[variable.Source]
	if variable.Status == eval.Defaulted {
		return v.confirmed[name] && (c == nil || !c.variables[name])
	}
	return variable.Status == eval.Assigned && c == nil
}

func (v *variableChecker) recordComparisons(objects []configuredObject, state *tfstate.State, pending *eval.PendingChanges) {
	for i := range objects {
		for _, name := range objects[i].Confirmed {
			v.confirmed[name] = true
		}
	}
	for i := range objects {
		for _, difference := range objects[i].Differences {
			v.recordMismatch(difference.Variables, state.Objects[i].Addr.String()+"."+difference.Argument, difference.IsAmbiguous)
		}
	}
	for _, instance := range slices.Concat(pending.Create, pending.Destroy) {
		v.recordMismatch(instance.Variables, instance.Address.String(), false)
	}
}

// recordMismatch attributes a difference at address to the unconfirmed variables in names, or to all if there are none and it is unambiguous.
func (v *variableChecker) recordMismatch(names []string, address string, isAmbiguous bool) {
	unconfirmed := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return v.confirmed[name] })
	if len(unconfirmed) > 0 || isAmbiguous {
		names = unconfirmed
	}
	for _, name := range names {
		source := v.getVariable(name).Source
		c := v.mismatches[source]
		if c == nil {
			c = &variableMismatch{variables: map[string]bool{}}
			v.mismatches[source] = c
		}
		c.variables[name] = true
		c.isConclusive = c.isConclusive || len(unconfirmed) > 0 && !isAmbiguous
		if len(c.addresses) == 0 || c.addresses[len(c.addresses)-1] != address {
			c.addresses = append(c.addresses, address)
		}
	}
}

// hasConfirmedVariable reports whether the state confirms at least one variable of source.
func (v *variableChecker) hasConfirmedVariable(source string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(v.confirmed)), func(name string) bool { return v.getVariable(name).Source == source })
}

func (c *variableMismatch) formatNames() string {
	return "var." + strings.Join(slices.Sorted(maps.Keys(c.variables)), ", var.")
}

func (v *variableChecker) reportMismatches(ranges symbolic.BlockRanges) diag.List {
	var diags diag.List
	for _, source := range slices.Sorted(maps.Keys(v.mismatches)) {
		c := v.mismatches[source]
		if source == defaultsSource {
			diags.Warnf(report.CodeVariableMismatch, "", "No value is given for %s, and the default does not match the state, at %s. "+
				"The stored values are used there. Pass the variables of Terraform's runs with --var-file.", c.formatNames(), phrase.FormatShortList(c.addresses))
		} else {
			diags.Warnf(report.CodeVariableMismatch, "", "The state does not match %s from %s, at %s. The first preview may show those changes. "+
				"Pass the variables that Terraform was last applied with, or apply these first.", c.formatNames(), source, phrase.FormatShortList(c.addresses))
		}
		diags[len(diags)-1].Range = ranges["var."+slices.Min(slices.Collect(maps.Keys(c.variables)))]
	}
	return diags
}
