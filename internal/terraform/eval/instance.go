package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Instance is the evaluated configuration of one instance of a resource or a data source.
type Instance struct {
	// Address is the address in the configuration. It differs from the state address if a move is pending.
	Address addr.Instance
	// Arguments is an Object. Nested blocks are Lists of Objects, and a dynamic block with no elements is Null.
	Arguments symbolic.Value
	// Complete is set if Arguments is guaranteed to contain every configured argument.
	Complete  bool
	Lifecycle symbolic.Lifecycle
	// Triggers are the instances and attributes in replace_triggered_by. UnknownTriggers counts the unresolved entries.
	Triggers        []symbolic.Link
	UnknownTriggers int
	Provisioners    []Provisioner
	// HasActionTrigger is set if a lifecycle block contains an action_trigger block.
	HasActionTrigger bool
}

// Provisioner is a provisioner block.
type Provisioner struct {
	Type      string
	AtDestroy bool
}

// EvaluateInstance evaluates the instance at a state address, without caching. It returns nil if no block declares the instance,
// or if a moved block changes its type, since the block's arguments then do not describe the stored object.
func (e *Evaluation) EvaluateInstance(address addr.Instance) *Instance {
	configured := e.resolveMovedAddress(e.stored, address)
	s := e.findScope(configured.Module)
	if s == nil || configured.Type != address.Type {
		return nil
	}
	b := s.module.FindBlock(getBlockKind(configured), configured.Type, configured.Name)
	if b == nil {
		return nil
	}
	bindings := s.bindIteration(b, configured.Key)
	arguments := s.evalBody(b, bindings, resourceMetaSchema)
	if stored := e.stored.byAddress[address.String()]; b.JSON && stored != nil && !arguments.computeSummary().isTooLarge() {
		arguments = convertJSONBlocks(arguments, e.decodeAttributes(stored))
	}
	instance := &Instance{
		Address: configured, Arguments: symbolic.Value{Kind: symbolic.Object},
		Complete:  !b.HasDuplicateAttribute && !s.module.Ambiguous && s.module.ReadErrors == nil,
		Lifecycle: s.readLifecycle(b), Provisioners: listProvisioners(b), HasActionTrigger: hasActionTrigger(b),
	}
	for i, name := range arguments.keys {
		argument := arguments.getItem(i).exportValue()
		argument.Name = name
		instance.Arguments.Children = append(instance.Arguments.Children, argument)
	}
	s.readTriggers(instance, b, bindings)
	return instance
}

func getBlockKind(a addr.Instance) string {
	if a.Data {
		return "data"
	}
	return "resource"
}

// getTupleElements returns the elements of expr if it is a tuple constructor, and nil otherwise.
func getTupleElements(expr hclsyntax.Expression) []hclsyntax.Expression {
	if list, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	return nil
}

func listProvisioners(b *module.Block) []Provisioner {
	var found []Provisioner
	for _, block := range b.ListBlocks("provisioner") {
		var p Provisioner
		if len(block.Labels) > 0 {
			p.Type = block.Labels[0]
		}
		if when := block.Attributes["when"]; when != nil {
			p.AtDestroy = hcl.ExprAsKeyword(module.UnquoteExpression(when)) == "destroy"
		}
		found = append(found, p)
	}
	return found
}

func (s *scope) readTriggers(instance *Instance, b *module.Block, bindings *binding) {
	var exprs []hclsyntax.Expression
	for _, lifecycle := range b.ListBlocks("lifecycle") {
		if given := getTupleElements(lifecycle.Attributes["replace_triggered_by"]); given != nil {
			exprs = given
		}
	}
	for _, expr := range exprs {
		targets := []*value{s.evalArgument(module.UnquoteExpression(expr), bindings)}
		if targets[0].isCollection() && targets[0].origin == nil {
			targets = targets[0].listItems()
		}
		for _, target := range targets {
			if o := target.origin; o != nil && o.Kind == symbolic.Whole && o.Link.Variable == "" {
				instance.Triggers = append(instance.Triggers, o.Link)
			} else {
				instance.UnknownTriggers++
			}
		}
	}
}
