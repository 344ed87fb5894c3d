package mapping

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// document is either kind of mapping file. Resource types are decoded lazily: a
// large provider has thousands, and a state uses a few.
type document struct {
	ProviderSchemas map[string]*schemaStore `json:"provider_schemas"`
	bridgeStore
}

const formatHint = "expected the output of `pulumi package get-mapping terraform` or of `tofu providers schema -json`"

// Parse reads the bridge's mapping JSON, or the output of `providers schema
// -json`. Sources is the only field of ProviderMetadata that it sets.
func Parse(data []byte) ([]*Mapping, error) {
	var doc document
	if err := json.Unmarshal(data, &doc); err != nil {
		return nil, errors.New("invalid or truncated mapping: " + formatHint)
	}
	if len(doc.ProviderSchemas) == 0 {
		mapping, err := doc.buildMapping()
		if err != nil {
			return nil, err
		}
		return []*Mapping{mapping}, nil
	}
	var mappings []*Mapping
	for _, source := range slices.Sorted(maps.Keys(doc.ProviderSchemas)) {
		provider, err := addr.ParseProvider(source)
		store := doc.ProviderSchemas[source]
		if err != nil || store == nil {
			return nil, fmt.Errorf("the schema of %q is malformed: %s", source, formatHint)
		}
		store.source, store.dynamicNames = provider, schema.ComputeDynamicNames(provider.Type, store.Types())
		mappings = append(mappings, &Mapping{ProviderMetadata: ProviderMetadata{Sources: []addr.Provider{provider}}, Origin: ProviderSchema, Store: store})
	}
	return mappings, nil
}

// schemaStore is one provider of `providers schema -json`.
type schemaStore struct {
	Provider  jsontext.Value            `json:"provider"`
	Resources map[string]jsontext.Value `json:"resource_schemas"`
	// Version is not part of that output. Only the schema of an installed provider includes it.
	Version string `json:"provider_version"`

	source       addr.Provider
	dynamicNames map[string]string
}

func (s *schemaStore) Header() (schema.CatalogHeader, error) {
	return schema.CatalogHeader{Source: s.source.String(), Version: s.Version}, nil
}

func (s *schemaStore) Types() []string { return slices.Sorted(maps.Keys(s.Resources)) }

func (s *schemaStore) Config() (*schema.Resource, error) { return decodeSchema(s.Provider) }

func (s *schemaStore) Resource(tfType string) (*schema.Resource, error) {
	resource, err := decodeSchema(s.Resources[tfType])
	if resource != nil {
		resource.DynamicName = s.dynamicNames[tfType]
	}
	return resource, err
}

func decodeSchema(raw jsontext.Value) (resource *schema.Resource, err error) {
	if raw == nil {
		return nil, nil
	}
	defer func() {
		// cty panics on some malformed types.
		if recover() != nil {
			resource, err = nil, errors.New("the schema contains a malformed type")
		}
	}()
	var decoded tfjson.Schema
	if err := json.Unmarshal(raw, &decoded); err != nil {
		return nil, describeDecodeError("schema", err)
	}
	return schema.ConvertTerraformSchema(&decoded), nil
}

// describeDecodeError returns an error with the JSON location of err. The decoder's own message contains Go type names.
func describeDecodeError(part string, err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer != "" {
		return fmt.Errorf("the %s has a type mismatch at %.200q", part, semantic.JSONPointer)
	}
	return fmt.Errorf("the %s has an unexpected structure", part)
}
