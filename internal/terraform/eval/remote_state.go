package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

const (
	remoteStateType = "terraform_remote_state"
	tfeOutputsType  = "tfe_outputs"
)

func (e *Evaluation) listRemoteStates() []config.RemoteState {
	var found []config.RemoteState
	for _, c := range e.allCalls {
		if c.module == nil {
			continue
		}
		for _, b := range c.module.ListBlocks("data") {
			if b.Labels[0] != remoteStateType && b.Labels[0] != tfeOutputsType {
				continue
			}
			used := findReferencedOutputs(c.module, b)
			for _, s := range e.listCallScopes(c) {
				found = append(found, s.listRemoteStateInstances(b, used)...)
			}
		}
	}
	return found
}

func (s *scope) listRemoteStateInstances(b *module.Block, used []string) []config.RemoteState {
	address := addr.Instance{Module: s.address, Data: true, Type: b.Labels[0], Name: b.Labels[1]}
	stored := s.stored.findResource(address)
	var found []config.RemoteState
	for _, address.Key = range s.listCandidateKeys(b, stored.keys) {
		state := s.evalRemoteState(b, s.bindIteration(b, address.Key))
		state.Address, state.Outputs = address.String(), used
		if o := stored.byKey[address.Key]; o != nil {
			state.Address = o.Addr.String()
		}
		found = append(found, state)
	}
	return found
}

func (s *scope) evalRemoteState(b *module.Block, bindings *binding) config.RemoteState {
	state := config.RemoteState{Unevaluated: s.module.Ambiguous}
	arguments := s.evalBody(b, bindings, resourceMetaSchema)
	text := func(name string) string {
		v := s.evalMetaArgument(b.Attributes[name], bindings, cty.String)
		if v == nil {
			state.Unevaluated = true
			return ""
		}
		return v.toString()
	}
	settings := newObject(nil)
	if b.Labels[0] == tfeOutputsType {
		state.Backend = "remote"
		settings = buildHCPSettings(text("organization"), text("workspace"))
	} else {
		state.Backend = text("backend")
		if workspace := arguments.findMember("workspace"); workspace != nil && !workspace.isNull() {
			state.Workspace = text("workspace")
		}
		switch given := arguments.findMember("config"); {
		case given == nil || given.isNull():
		case given.isMapping():
			settings = given
		case given.isSequence() && len(b.ListBlocks("config")) == 1:
			// In Terraform 0.11, config is a block.
			settings = given.getItem(0)
		default:
			state.Unevaluated = true
		}
	}
	var unevaluated []string
	state.Config, unevaluated = s.encodeSettings(settings)
	state.Unevaluated = state.Unevaluated || unevaluated != nil
	return state
}

func buildHCPSettings(organization, workspace string) *value {
	settings := map[string]*value{}
	if organization != "" {
		settings["organization"] = newString(organization)
	}
	if workspace != "" {
		settings["workspaces"] = newObject(map[string]*value{"name": newString(workspace)})
	}
	return newObject(settings)
}

// findReferencedOutputs returns each OUTPUT in references of the form data.TYPE.NAME[KEY].outputs.OUTPUT.
func findReferencedOutputs(m *module.Module, source *module.Block) []string {
	prefix := []string{"data", source.Labels[0], source.Labels[1]}
	outputsIndex := len(prefix)
	if isRepeated(source) {
		outputsIndex++
	}
	var names []string
	var visit hclsyntax.VisitFunc = func(node hclsyntax.Node) hcl.Diagnostics {
		steps := getReferenceSteps(node)
		isUse := len(steps) > outputsIndex+1 && slices.Equal(steps[:len(prefix)], prefix) && steps[outputsIndex+1] != ""
		if isUse && slices.Contains([]string{"outputs", "values", "nonsensitive_values"}, steps[outputsIndex]) {
			names = append(names, steps[outputsIndex+1])
		}
		return nil
	}
	m.WalkExpressions(func(expr hclsyntax.Expression) {
		// visit returns no diagnostics.
		_ = hclsyntax.VisitAll(expr, visit)
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// getReferenceSteps returns the steps of a reference to a data source, with "" for a computed key.
func getReferenceSteps(node hclsyntax.Node) []string {
	switch node := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		if node.Traversal.RootName() == "data" {
			steps, _ := module.SplitTraversal(node.Traversal)
			return steps
		}
	case *hclsyntax.IndexExpr:
		return append(getReferenceSteps(node.Collection), "")
	case *hclsyntax.RelativeTraversalExpr:
		steps, _ := module.SplitTraversal(node.Traversal)
		return append(getReferenceSteps(node.Source), steps...)
	}
	return nil
}
