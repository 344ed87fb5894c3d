package eval

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// storedIndex indexes the state's current objects by their addresses in the configuration.
type storedIndex struct {
	moves moveIndex
	// byAddress is keyed by the address in the state.
	byAddress map[string]*storedObject
	all       []*storedObject
	resources map[resourceName]*storedResource
	modules   map[resourceName][]addr.Key
}

// resourceName identifies a block in one module instance.
type resourceName struct {
	module string
	block  addressStep
}

type storedObject struct {
	*tfstate.Object
	// configAddress is the address after applying the moved blocks.
	configAddress addr.Instance
}

type storedResource struct {
	keys  []addr.Key
	byKey map[addr.Key]*storedObject
}

func getResourceName(a addr.Instance) resourceName {
	name := resourceName{a.Module.String(), addressStep{resourceType: a.Type, name: a.Name}}
	if a.Data {
		name.block.kind = "data"
	}
	return name
}

func (e *Evaluation) indexState() *storedIndex {
	x := &storedIndex{
		moves: e.readMoves(), byAddress: map[string]*storedObject{},
		resources: map[resourceName]*storedResource{}, modules: map[resourceName][]addr.Key{},
	}
	if e.input.State == nil {
		return x
	}
	for i := range e.input.State.Objects {
		if o := &e.input.State.Objects[i]; o.Deposed == "" {
			stored := &storedObject{Object: o}
			x.all = append(x.all, stored)
			x.byAddress[o.Addr.String()] = stored
		}
	}
	seenModules := map[string]bool{}
	for _, stored := range x.all {
		a := e.resolveMovedAddress(x, stored.Addr)
		stored.configAddress = a
		r := x.resources[getResourceName(a)]
		if r == nil {
			r = &storedResource{byKey: map[addr.Key]*storedObject{}}
			x.resources[getResourceName(a)] = r
		}
		r.keys, r.byKey[a.Key] = append(r.keys, a.Key), stored
		for m := a.Module; m != nil && !seenModules[m.String()]; m = m.Parent {
			seenModules[m.String()] = true
			name := resourceName{m.Parent.String(), addressStep{kind: "module", name: m.Name}}
			x.modules[name] = append(x.modules[name], m.Key)
		}
	}
	return x
}

// resolveMovedAddress returns the address to which Terraform's next plan would move the instance a.
func (e *Evaluation) resolveMovedAddress(x *storedIndex, a addr.Instance) addr.Instance {
	isOccupied := func(steps []addressStep) bool { return x.byAddress[joinAddress(steps).String()] != nil }
	before := splitAddress(a)
	after := e.applyImpliedMoves(x.moves.applyMoves(before, isOccupied), isOccupied)
	if slices.Equal(before, after) {
		return a
	}
	return joinAddress(after)
}

// findResource returns the stored instances of the resource a. x is nil while module sources are evaluated.
func (x *storedIndex) findResource(a addr.Instance) *storedResource {
	if x == nil || x.resources[getResourceName(a)] == nil {
		return new(storedResource)
	}
	return x.resources[getResourceName(a)]
}

func (x *storedIndex) listModuleKeys(parent *addr.Module, name string) []addr.Key {
	if x == nil {
		return nil
	}
	return x.modules[resourceName{parent.String(), addressStep{kind: "module", name: name}}]
}
