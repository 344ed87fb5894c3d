// Package statesecrets lists the secret values of a state, so that their copies can be found.
package statesecrets

import (
	"bytes"
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// FindAll returns the values that state or a schema marks sensitive, and unmarked private keys and URL passwords, in every object and output.
func FindAll(ctx context.Context, state *tfstate.State, mappings mapping.Set) []secretscan.Secret {
	candidates := listCandidateObjects(state, mappings)
	found := make([][]secretscan.Secret, len(candidates)+1)
	parallel.RunWorkers(ctx, len(candidates), runtime.GOMAXPROCS(0), func() func(int) {
		var parser jsontree.Parser
		return func(i int) { found[i] = candidates[i].collectSecrets(&parser) }
	})
	var outputs collector
	for _, output := range state.Outputs {
		outputs.secrets = append(outputs.secrets, findCredentialsInJSON(output.Value)...)
		if !output.Sensitive {
			continue
		}
		if value, err := jsontree.Parse(output.Value); err == nil {
			outputs.collectValue(value, valueContext{name: output.Name, marks: tfstate.FullyMarked})
		}
	}
	found[len(candidates)] = outputs.secrets
	unmarked := make([][]secretscan.Secret, len(state.Objects))
	parallel.ForEach(ctx, len(unmarked), runtime.GOMAXPROCS(0), func(i int) {
		o := &state.Objects[i]
		unmarked[i] = findCredentialsInJSON(o.Attributes)
		for _, path := range slices.Sorted(maps.Keys(o.Flat)) {
			unmarked[i] = append(unmarked[i], secretscan.FindCredentials(o.Flat[path])...)
		}
	})
	return slices.Concat(append(found, unmarked...)...)
}

// findCredentialsInJSON applies secretscan.FindCredentials to each string of a document.
func findCredentialsInJSON(document []byte) (secrets []secretscan.Secret) {
	// Few documents have a credential, and this test is cheaper than parsing.
	isCandidate := bytes.Contains(document, []byte("PRIVATE KEY")) || bytes.Contains(document, []byte("@"))
	for segment := range bytes.SplitSeq(document, []byte(`"`)) {
		const minEncodedLength = 24
		isCandidate = isCandidate || len(segment) >= minEncodedLength && len(segment)%4 == 0 && secretscan.FindCredentials(string(segment)) != nil
	}
	if !isCandidate {
		return nil
	}
	// Translation reports a document that cannot be parsed.
	root, _ := jsontree.Parse(document)
	root.Walk(func(n *jsontree.Node) {
		if n.Kind == jsontree.String {
			secrets = append(secrets, secretscan.FindCredentials(n.Text())...)
		}
	})
	return secrets
}

// IsNamingAttribute reports whether an attribute, by its Terraform or Pulumi name, specifies what or where a resource is.
func IsNamingAttribute(name string) bool {
	name = strings.ToLower(name)
	suffixes := []string{"name", "namespace", "region", "location", "zone", "project", "engine", "tags", "tagsall", "labels"}
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// FindInOutputs returns the secrets that other states can read: those that an output contains, sensitive or not.
func FindInOutputs(ctx context.Context, state *tfstate.State, mappings mapping.Set) []secretscan.Secret {
	if len(state.Outputs) == 0 {
		return nil
	}
	return FindInState(secretscan.New(FindAll(ctx, state, mappings)), &tfstate.State{Outputs: state.Outputs})
}

// ListSensitiveOutputs returns the names of the outputs that a state marks sensitive.
func ListSensitiveOutputs(state *tfstate.State) (names []string) {
	for _, output := range state.Outputs {
		if output.Sensitive {
			names = append(names, output.Name)
		}
	}
	return names
}

// FindInState returns the secrets of set that occur anywhere in state.
func FindInState(set *secretscan.Set, state *tfstate.State) []secretscan.Secret {
	scanner := set.NewScanner()
	var secrets []secretscan.Secret
	for i := range state.Objects {
		o := &state.Objects[i]
		secrets = append(append(secrets, scanner.FindSecrets(o.Attributes)...), scanner.FindSecrets(o.Private)...)
		for path, value := range o.Flat {
			secrets = append(secrets, scanner.FindSecrets([]byte(path+"="+value))...)
		}
	}
	for _, output := range state.Outputs {
		secrets = append(secrets, scanner.FindSecrets(output.Value)...)
	}
	return secrets
}

// candidateObject is an object that may contain secrets.
type candidateObject struct {
	*tfstate.Object
	// schema is nil if the type is not known.
	schema *schema.Type
}

func listCandidateObjects(state *tfstate.State, mappings mapping.Set) []candidateObject {
	type typeKey struct {
		provider addr.Provider
		name     string
	}
	type typeInfo struct {
		schema    *schema.Type
		sensitive bool
	}
	types := map[typeKey]typeInfo{}
	var candidates []candidateObject
	for i := range state.Objects {
		o := &state.Objects[i]
		key := typeKey{o.Provider.Provider, o.Addr.Type}
		info, known := types[key]
		if !known {
			info.schema = findSchema(mappings, key.provider, key.name)
			info.sensitive = info.schema == nil || hasSensitiveAttribute(info.schema)
			types[key] = info
		}
		if info.sensitive || o.Sensitive != nil || o.Addr.Data {
			candidates = append(candidates, candidateObject{o, info.schema})
		}
	}
	return candidates
}

// findSchema returns a resource type's schema. Mappings have no data sources, but most are named and shaped like a resource.
func findSchema(mappings mapping.Set, provider addr.Provider, tfType string) *schema.Type {
	for _, m := range mappings {
		if !m.MatchesProvider(provider) {
			continue
		}
		// Translation reports a mapping that cannot be read.
		if plan, _ := m.GetPlan(tfType, ""); plan != nil {
			return &plan.Schema.Type
		}
	}
	return nil
}

func hasSensitiveAttribute(t *schema.Type) bool {
	return slices.ContainsFunc(t.UnwrapCollections().Attributes, func(a *schema.Attribute) bool { return isSensitive(a) || hasSensitiveAttribute(&a.Type) })
}

// isSensitive excludes collections that only the Pulumi package marks secret as a precaution, such as a resource's labels.
func isSensitive(a *schema.Attribute) bool {
	return a.Sensitive || a.Pulumi.Secret && a.Kind.IsScalar()
}

func (s candidateObject) collectSecrets(parser *jsontree.Parser) []secretscan.Secret {
	c := collector{object: s.Object, infersFromNames: s.Addr.Data || s.schema == nil}
	root := valueContext{schema: s.schema, marks: s.Sensitive}
	for _, path := range slices.Sorted(maps.Keys(s.Flat)) {
		position := root
		for step := range strings.SplitSeq(path, ".") {
			if strings.Trim(step, "0123456789#%~") == "" {
				position = position.enterElement(step)
			} else {
				position = position.enterMember(step)
			}
		}
		c.collectScalar(s.Flat[path], position)
	}
	// Translation reports attributes that cannot be read.
	if attributes, err := parser.Parse(s.Attributes); err == nil {
		c.collectValue(attributes, root)
	}
	return c.secrets
}
