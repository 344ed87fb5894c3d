//go:build e2e

package harness

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// Block is a resource, a nested block or a nested attribute in the output of `tofu providers schema -json`.
type Block struct {
	Attributes map[string]struct {
		BuildType      cty.Type `json:"type"`
		GetNestedBlock *Block   `json:"nested_type"`
	} `json:"attributes"`
	Blocks  map[string]*Block `json:"block_types"`
	Body    *Block            `json:"block"`
	Nesting string            `json:"nesting_mode"`
}

// DecodeSchemas returns the schemas of all resource types.
func DecodeSchemas(t *testing.T, text string) map[string]*Block {
	t.Helper()
	type output struct {
		Providers map[string]struct {
			Resources map[string]*Block `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	all := map[string]*Block{}
	for _, provider := range DecodeJSON[output](t, text).Providers {
		maps.Copy(all, provider.Resources)
	}
	return all
}

// GetNestedBlock returns the nested block called name, or nil.
func (b *Block) GetNestedBlock(name string) *Block {
	if b == nil {
		return nil
	}
	return b.Body.Blocks[name]
}

// BuildType returns the type of the block's values.
func (b *Block) BuildType() cty.Type {
	if b == nil {
		return cty.NilType
	}
	body := b
	if b.Body != nil {
		body = b.Body
	}
	members := map[string]cty.Type{}
	for name, attribute := range body.Attributes {
		members[name] = attribute.BuildType
		if attribute.GetNestedBlock != nil {
			members[name] = attribute.GetNestedBlock.BuildType()
		}
	}
	for name, nested := range body.Blocks {
		members[name] = nested.BuildType()
	}
	switch b.Nesting {
	case "list":
		return cty.List(cty.Object(members))
	case "set":
		return cty.Set(cty.Object(members))
	case "map":
		return cty.Map(cty.Object(members))
	}
	return cty.Object(members)
}

// ReadSentConfigurations returns, by address, the configuration in OpenTofu's plan request for each stored instance.
// directory is the TF_LOG_SDK_PROTO_DATA_DIR of a plan with -parallelism=1.
func ReadSentConfigurations(t *testing.T, directory string, schemas map[string]*Block, state *tfstate.State) map[string]cty.Value {
	t.Helper()
	read := func(field string) (contents [][]byte) {
		// The file names start with a timestamp, so they sort in request order.
		names, err := filepath.Glob(filepath.Join(directory, "*_PlanResourceChange_Request_"+field+".*"))
		requireNoError(t, err)
		for _, name := range names {
			contents = append(contents, []byte(ReadFile(t, name)))
		}
		return contents
	}
	configurations, priors := read("Config"), read("PriorState")
	if len(configurations) != len(priors) {
		t.Fatalf("the providers wrote %d configurations and %d prior states", len(configurations), len(priors))
	}
	sent := map[string]cty.Value{}
	for _, o := range state.Objects {
		if o.Addr.Data || o.Deposed != "" || schemas[o.Addr.Type] == nil {
			continue
		}
		typ := schemas[o.Addr.Type].BuildType()
		if i := findClosestState(priors, typ, DecodeJSON[map[string]any](t, string(o.Attributes))); i >= 0 {
			configuration, err := msgpack.Unmarshal(configurations[i], typ)
			requireNoError(t, err)
			sent[o.Addr.String()], priors[i] = configuration, nil
		}
	}
	return sent
}

// findClosestState returns the index in priors of the state that shares the most string attributes with stored. Requests contain no address.
func findClosestState(priors [][]byte, typ cty.Type, stored map[string]any) int {
	best, maxCommon := -1, 0
	for i, encoded := range priors {
		prior, err := msgpack.Unmarshal(encoded, typ)
		if err != nil || prior.IsNull() {
			continue
		}
		common := 0
		for name, attribute := range prior.AsValueMap() {
			if text, isText := stored[name].(string); isText && attribute.RawEquals(cty.StringVal(text)) {
				common++
			}
		}
		if common > maxCommon {
			best, maxCommon = i, common
		}
	}
	return best
}
