package declare

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// shortestDistinctive is the length from which a computed value is unlikely to equal another by chance.
const shortestDistinctive = 7

// index records the values that other resources and the stack's outputs may take from r.
func (d *declarer) index(r *graph.Resource) {
	identifiers := r.ListIdentifiers()
	for _, value := range slices.Sorted(maps.Keys(identifiers)) {
		d.sources[value] = append(d.sources[value], graph.Identifier{Resource: r, Property: identifiers[value]})
	}
	inputs := r.Inputs.Parse()
	for _, output := range r.Outputs.Parse().Elements() {
		name, value := string(output.Name()), secretjson.UnwrapSecret(&output)
		if value.Kind == jsontree.String && len(value.Text()) >= shortestDistinctive && inputs.GetMember(name) == nil &&
			identifiers[value.Text()] == "" && !strings.HasPrefix(name, "__") {
			key := computedKey(value.Text(), secretjson.IsEnvelope(&output))
			d.sources[key] = append(d.sources[key], graph.Identifier{Resource: r, Property: name})
		}
	}
}

// computedKey keeps computed values apart from identifiers, and secret ones from plain ones.
func computedKey(value string, secret bool) string {
	return "\x00" + strconv.FormatBool(secret) + value
}

// source returns where a string comes from: a dependency's ID or ARN, a
// dependency's generated secret, or, for a stack output, any one resource's computed value.
func (d *declarer) source(n *jsontree.Node, at place) (graph.Identifier, bool) {
	if at.isKnown {
		return graph.Identifier{}, false
	}
	if d.sources == nil {
		d.sources = map[string][]graph.Identifier{}
		for _, r := range d.Resources {
			d.index(r.Resource)
		}
	}
	var sources []graph.Identifier
	if !at.secret && graph.MayBeReference(n) {
		sources = d.sources[n.Text()]
	}
	if computed := d.sources[computedKey(n.Text(), at.secret)]; sources == nil && (at.secret || at.owner == nil && len(computed) == 1) {
		sources = computed
	}
	for _, s := range sources {
		if at.owner == nil || (at.allowed[s.Resource] || at.allowed[d.hubs[s.Resource]]) && (!isChosenName(s) || namesType(at.property, s.Type)) {
			return s, true
		}
	}
	return graph.Identifier{}, false
}

// isChosenName reports whether an identifier is a name that the user gave. A role and
// its function often share one, and renaming the first must not replace the second.
func isChosenName(s graph.Identifier) bool {
	return s.Property == "id" && slices.ContainsFunc(s.Inputs.Parse().Elements(), func(input jsontree.Node) bool { return input.Text() == s.ID })
}

// namesType reports whether a property has a word of a type's name, as "roleName" has of "IamRole".
func namesType(property, token string) bool {
	words := strings.Split(schema.ToSnakeCase(token[strings.LastIndex(token, ":")+1:]), "_")
	return slices.ContainsFunc(words, func(word string) bool { return word != "" && strings.Contains(strings.ToLower(property), word) })
}
