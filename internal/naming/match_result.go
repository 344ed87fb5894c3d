package naming

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

const ambiguousMatchRemedy = `Set its "name" in the name map to that of the correct resource, and pass the file with --name-map instead of --write-name-map`

// reportUnpaired reports each unpaired instance and candidate.
func (m *matcher) reportUnpaired() {
	instancesByCandidate := map[*candidate][]*MatchInstance{}
	for _, in := range m.instances {
		for _, c := range in.listUnpairedOptions() {
			instancesByCandidate[c] = append(instancesByCandidate[c], in)
		}
		switch {
		case in.paired != nil, in.Omitted:
		case len(in.options) > 0:
			m.diags.Errorf(report.CodeMatchAmbiguous, in.Address, "The inputs and name of this instance match more than one resource of the program: %s. %s.",
				formatAlternatives(in.options, func(c *candidate) string { return strconv.Quote(c.name) }), ambiguousMatchRemedy)
		default:
			m.diags.Errorf(report.CodeMatchMissing, in.Address, "The program has no %s that matches this instance%s. Add one, or omit the instance with --exclude. "+
				`If the program declares it with different inputs, set that resource's "name" in the name map.`, in.Type, m.describeClosestCandidate(in))
		}
	}
	for _, c := range m.candidates {
		switch {
		case c.paired != nil:
		case instancesByCandidate[c] != nil:
			m.diags.Warnf(report.CodeMatchAmbiguous, c.URN, "This resource of the program could be %s.", formatAlternatives(instancesByCandidate[c], func(in *MatchInstance) string { return in.Address }))
		default:
			m.diags.Warnf(report.CodeMatchExtra, c.URN, "No instance matches this resource of the program, so Pulumi will create it, unless the stack has it already.")
		}
	}
}

func formatAlternatives[T any](list []T, name func(T) string) string {
	const maxListed = 5
	var names []string
	for _, item := range list[:min(maxListed, len(list))] {
		names = append(names, name(item))
	}
	if len(list) > maxListed {
		names = append(names, fmt.Sprintf("%d others", len(list)-maxListed))
	}
	return strings.Join(names, " or ")
}

func (m *matcher) describeClosestCandidate(in *MatchInstance) string {
	hint, fewest := "", 0
	for _, c := range m.getTypeGroup(in.Type).candidates {
		if c.paired != nil {
			continue
		}
		if differing := compareInputs(in, c).differing; differing != nil && (hint == "" || len(differing) < fewest) {
			hint, fewest = fmt.Sprintf(" (%q differs in %s)", c.name, strings.Join(differing, ", ")), len(differing)
		}
	}
	if successor := in.Type + "V2"; hint == "" && slices.ContainsFunc(m.candidates, func(c *candidate) bool { return getClassName(c.Type) == getClassName(successor) }) {
		return fmt.Sprintf(" (the program has a %s, which Pulumi treats as a different type: use %s)", getClassName(successor), getClassName(in.Type))
	}
	return hint
}

func getClassName(token string) string { return token[strings.LastIndexByte(token, ':')+1:] }

// nameMapBuilder converts the pairs to a name map.
type nameMapBuilder struct {
	*matcher
	out *NameMap
	// keys maps the URN of each component and provider of the program to its key in the name map.
	keys map[string]string
}

func (m *matcher) buildNameMap(given *NameMap) *NameMap {
	w := &nameMapBuilder{matcher: m, keys: map[string]string{}, out: &NameMap{
		Version:   nameMapVersion,
		Resources: map[string]NameMapResource{}, Components: map[string]NameMapComponent{}, Providers: map[string]NameMapProvider{},
	}}
	for _, urn := range slices.Sorted(maps.Keys(m.byURN)) {
		if c := m.byURN[urn]; !c.Custom && c.Type != graph.StackType {
			w.addComponent(c)
		}
	}
	w.addProviders()
	for _, in := range m.instances {
		if c := in.paired; c != nil {
			entry := NameMapResource{Placement: Placement{Name: c.name, Parent: w.resolveParentKey(in.Address, c)}}
			if key := w.keys[c.ProviderURN()]; key != in.Configuration {
				entry.Provider = key
			}
			w.out.Resources[in.Address] = entry
		}
	}
	// An entry that matches no resource of the program is preserved, so that its error is reported.
	for address, entry := range given.Resources {
		if _, paired := w.out.Resources[address]; !paired {
			w.out.Resources[address] = NameMapResource{Placement: Placement{Name: entry.Name}}
		}
	}
	return w.out
}

func findUnusedKey[T any](used map[string]T, name string) string {
	if name == stackParentKey || strings.Contains(name, ".") || name == "" {
		// Such a key could be parsed as an address.
		name = "_" + strings.ReplaceAll(name, ".", "_")
	}
	key := name
	for n := 2; ; n++ {
		if _, used := used[key]; !used {
			return key
		}
		key = name + "-" + strconv.Itoa(n)
	}
}

func (w *nameMapBuilder) addComponent(c *candidate) string {
	if w.keys[c.URN] == "" {
		key := findUnusedKey(w.out.Components, c.name)
		w.keys[c.URN], w.out.Components[key] = key, NameMapComponent{}
		w.out.Components[key] = NameMapComponent{
			Type: c.Type, Placement: Placement{Name: c.name, Parent: w.resolveParentKey("", c)}, Inputs: encodeVisibleInputs(c),
		}
	}
	return w.keys[c.URN]
}

func (w *nameMapBuilder) resolveParentKey(address string, c *candidate) string {
	switch parent := w.byURN[c.Parent]; {
	case parent == nil || parent.Type == graph.StackType:
	case !parent.Custom:
		return w.addComponent(parent)
	case parent.paired != nil:
		return parent.paired.Address
	default:
		w.diags.Errorf(report.CodeMatchMissing, cmp.Or(address, c.URN), "The parent of this resource in the program, %q, matches no instance, so the checkpoint cannot contain it. "+
			"Pair the parent first, or assign this resource a different parent.", parent.name)
	}
	return stackParentKey
}

// addProviders assigns each provider of the program to the configuration that has most of its resources.
func (w *nameMapBuilder) addProviders() {
	type use struct{ urn, configuration string }
	counts := map[use]int{}
	for _, in := range w.instances {
		// A configuration's address is reserved as a key, whether or not it gets an entry.
		w.out.Providers[in.Configuration] = NameMapProvider{}
		if in.paired != nil && !in.Omitted && in.paired.ProviderURN() != "" {
			counts[use{in.paired.ProviderURN(), in.Configuration}]++
		}
	}
	uses := slices.SortedFunc(maps.Keys(counts), func(a, b use) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.configuration, b.configuration), cmp.Compare(a.urn, b.urn))
	})
	assigned := map[string]bool{}
	for _, u := range uses {
		if w.keys[u.urn] != "" {
			continue
		}
		entry, key := NameMapProvider{Default: true}, u.configuration
		if c := w.byURN[u.urn]; c != nil && c.Parent != "" {
			entry = NameMapProvider{Placement: Placement{Name: c.name, Parent: w.resolveParentKey("", c)}, Inputs: encodeVisibleInputs(c)}
		}
		if assigned[key] {
			entry.Configuration, key = key, findUnusedKey(w.out.Providers, preview.ParseURNName(u.urn))
		}
		w.keys[u.urn], w.out.Providers[key], assigned[key] = key, entry, true
	}
	maps.DeleteFunc(w.out.Providers, func(key string, _ NameMapProvider) bool { return !assigned[key] })
}

// encodeVisibleInputs encodes the inputs of a component or provider, excluding those that the preview hides.
func encodeVisibleInputs(c *candidate) []byte {
	var inputs secretjson.Object
	count := 0
	for _, input := range c.Inputs.Elements() {
		if !input.ContainsFunc(preview.IsHidden) && string(input.Name()) != "__internal" {
			inputs.Add(string(input.Name()), input.AppendTo(nil))
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return inputs.Text()
}
