package naming

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// MatchInstance is a Terraform instance to find in the program.
type MatchInstance struct {
	// Resource has the address, type, ID, outputs and ignored properties.
	*graph.Resource
	// Names are the logical names that a program might use for the instance.
	Names []string
	// Configuration is the address of its provider configuration.
	Configuration string
	// Omitted instances may remain unpaired. They are still matched, so that no other instance is paired with their candidate.
	Omitted bool

	outputs *jsontree.Node
	paired  *candidate
	// options are the candidates of the same type that are not eliminated. Some may have been paired with other instances since.
	options []*candidate
}

// candidate is a resource of the program.
type candidate struct {
	*preview.State
	name string
	// explicitInputs are the inputs that can be compared with an instance's outputs.
	explicitInputs []*jsontree.Node
	paired         *MatchInstance
}

// typeGroup contains the instances and the candidates of one resource type.
type typeGroup struct {
	instances        []*MatchInstance
	candidates       []*candidate
	instancesByName  map[string][]*MatchInstance
	candidatesByName map[string][]*candidate
}

type matcher struct {
	instances             []*MatchInstance
	candidates            []*candidate
	typeGroups            map[string]*typeGroup
	byURN                 map[string]*candidate
	instancesByIdentifier map[string][]*MatchInstance
	diags                 diag.List
}

// MatchProgram returns a name map that gives each paired instance the name, parent and provider of its resource in program.
// It extends given, whose entries are paired by name. The result is incomplete if ctx is canceled.
func MatchProgram(ctx context.Context, instances []*MatchInstance, program []preview.Step, given *NameMap) (*NameMap, diag.List) {
	m := &matcher{instances: instances, typeGroups: map[string]*typeGroup{}, byURN: map[string]*candidate{}, instancesByIdentifier: map[string][]*MatchInstance{}}
	m.readProgram(program)
	for _, in := range instances {
		in.outputs = in.Outputs.Parse()
		for identifier := range in.ListIdentifiers() {
			m.instancesByIdentifier[identifier] = append(m.instancesByIdentifier[identifier], in)
		}
		k := m.getTypeGroup(in.Type)
		k.instances = append(k.instances, in)
		for _, name := range in.Names {
			if !endsWith(k.instancesByName[name], in) {
				k.instancesByName[name] = append(k.instancesByName[name], in)
			}
		}
	}
	m.pairByNameMap(given)
	m.pairByPhysicalName()
	m.pairByLogicalName()
	m.findOptions(ctx)
	for progress := true; progress && ctx.Err() == nil; {
		progress = m.pairUniqueOptions(acceptAnyOption) || m.pruneByReferences() || m.pairUniqueOptions(hasName) || m.pairUniqueOptions(hasNormalizedName)
	}
	m.reportUnpaired()
	return m.buildNameMap(given), m.diags
}

func (m *matcher) getTypeGroup(token string) *typeGroup {
	if m.typeGroups[token] == nil {
		m.typeGroups[token] = &typeGroup{instancesByName: map[string][]*MatchInstance{}, candidatesByName: map[string][]*candidate{}}
	}
	return m.typeGroups[token]
}

func (m *matcher) readProgram(program []preview.Step) {
	for _, step := range program {
		if step.New != nil && m.byURN[step.URN] == nil && slices.Contains([]preview.Op{preview.Create, preview.Same, preview.Update, preview.Replace}, step.Op) {
			c := &candidate{State: step.New, name: preview.ParseURNName(step.URN)}
			if m.byURN[step.URN] = c; c.Custom && !c.IsProvider() {
				m.candidates = append(m.candidates, c)
			}
		}
	}
	// The engine reports resources in completion order, which is nondeterministic.
	slices.SortFunc(m.candidates, func(a, b *candidate) int { return cmp.Compare(a.URN, b.URN) })
	for _, c := range m.candidates {
		c.explicitInputs = listExplicitInputs(c)
		k := m.getTypeGroup(c.Type)
		k.candidates, k.candidatesByName[c.name] = append(k.candidates, c), append(k.candidatesByName[c.name], c)
	}
}

func (m *matcher) recordPair(in *MatchInstance, c *candidate) {
	in.paired, c.paired, in.options = c, in, nil
	if differing := compareInputs(in, c).differing; differing != nil && !in.Omitted {
		m.diags.Warnf(report.CodeMatchDiffers, in.Address,
			"This instance is paired with %q, whose %s will preview as a change. Set the stored values in the program.",
			c.name, strings.Join(differing, ", "))
	}
}

// pairByNameMap pairs the instances whose names the user's name map specifies.
func (m *matcher) pairByNameMap(given *NameMap) {
	for _, in := range m.instances {
		if found := m.getTypeGroup(in.Type).candidatesByName[given.Resources[in.Address].Name]; len(found) == 1 && found[0].paired == nil {
			m.recordPair(in, found[0])
		}
	}
}

// pairByPhysicalName uses an index of string inputs, which avoids a pairwise comparison for most resources.
func (m *matcher) pairByPhysicalName() {
	candidatesByInput := map[[2]string][]*candidate{}
	for _, c := range m.candidates {
		for _, input := range c.explicitInputs {
			if key := [2]string{c.Type, input.Text()}; input.Kind == jsontree.String && !endsWith(candidatesByInput[key], c) {
				candidatesByInput[key] = append(candidatesByInput[key], c)
			}
		}
	}
	for _, in := range m.instances {
		for _, name := range listPhysicalNames(in.ID) {
			for _, c := range candidatesByInput[[2]string{in.Type, name}] {
				if v := compareInputs(in, c); in.paired == nil && v.physicalNameMatches && v.differing == nil && !slices.Contains(in.options, c) {
					in.options = append(in.options, c)
				}
			}
		}
	}
	m.pairUniqueOptions(acceptAnyOption)
}

func endsWith[T comparable](list []T, last T) bool { return len(list) > 0 && list[len(list)-1] == last }

// listUnpairedOptions removes the paired candidates from in.options, and returns the remainder.
func (in *MatchInstance) listUnpairedOptions() []*candidate {
	in.options = slices.DeleteFunc(in.options, func(c *candidate) bool { return c.paired != nil })
	return in.options
}

// pairUniqueOptions pairs each instance and candidate that are each other's only option among those that satisfy matches.
func (m *matcher) pairUniqueOptions(matches func(*MatchInstance, *candidate) bool) (paired bool) {
	instancesByCandidate, only := map[*candidate]int{}, map[*MatchInstance]*candidate{}
	for _, in := range m.instances {
		count := 0
		for _, c := range in.listUnpairedOptions() {
			if matches(in, c) {
				instancesByCandidate[c]++
				count++
				only[in] = c
			}
		}
		if count != 1 {
			delete(only, in)
		}
	}
	for _, in := range m.instances {
		if c := only[in]; c != nil && instancesByCandidate[c] == 1 && !m.conflictsWithNames(in, c) {
			m.recordPair(in, c)
			paired = true
		}
	}
	return paired
}
