package tfplugin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// GetSchema returns the provider and resource schemas in the format of `providers schema -json`, without descriptions.
func (p *Process) GetSchema(ctx context.Context) (*tfjson.ProviderSchema, error) {
	response, err := p.requestSchema(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range response.GetDiagnostics() {
		if d.GetSeverity() == tfplugin6.Diagnostic_ERROR {
			return nil, fmt.Errorf("the provider returned an error: %.200q", d.GetSummary())
		}
	}
	var r schemaConverter
	providerSchema := &tfjson.ProviderSchema{ConfigSchema: r.convertSchema(response.GetProvider()), ResourceSchemas: map[string]*tfjson.Schema{}}
	for name, s := range response.GetResourceSchemas() {
		providerSchema.ResourceSchemas[name] = r.convertSchema(s)
	}
	if r.malformed {
		return nil, errors.New("the provider schema contains a malformed type")
	}
	return providerSchema, nil
}

func (p *Process) requestSchema(ctx context.Context) (*tfplugin6.GetProviderSchema_Response, error) {
	response6 := new(tfplugin6.GetProviderSchema_Response)
	if p.usesProtocol6() {
		return response6, p.Call(ctx, getSchema, new(tfplugin6.GetProviderSchema_Request), response6)
	}
	response5 := new(tfplugin5.GetProviderSchema_Response)
	if err := p.Call(ctx, getSchema, new(tfplugin5.GetProviderSchema_Request), response5); err != nil {
		return nil, err
	}
	return response6, copyByName(&tfplugin5.GetProviderSchema_Response{
		Provider: response5.GetProvider(), ResourceSchemas: response5.GetResourceSchemas(), Diagnostics: response5.GetDiagnostics(),
	}, response6)
}

// copyByName copies fields through JSON, since the two protocols use the same attribute field names but different field numbers.
func copyByName(from, to proto.Message) error {
	text, err := protojson.Marshal(from)
	if err != nil {
		return err
	}
	return protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(text, to)
}

type schemaConverter struct{ malformed bool }

func (r *schemaConverter) convertSchema(s *tfplugin6.Schema) *tfjson.Schema {
	return &tfjson.Schema{Version: clampToUnsigned(s.GetVersion()), Block: r.convertBlock(s.GetBlock())}
}

func (r *schemaConverter) convertBlock(b *tfplugin6.Schema_Block) *tfjson.SchemaBlock {
	block := &tfjson.SchemaBlock{
		Attributes: r.convertAttributes(b.GetAttributes()), NestedBlocks: map[string]*tfjson.SchemaBlockType{}, Deprecated: b.GetDeprecated(),
	}
	for _, nested := range b.GetBlockTypes() {
		block.NestedBlocks[nested.GetTypeName()] = &tfjson.SchemaBlockType{
			NestingMode: convertNestingMode(nested.GetNesting()), Block: r.convertBlock(nested.GetBlock()),
			MinItems: clampToUnsigned(nested.GetMinItems()), MaxItems: clampToUnsigned(nested.GetMaxItems()),
		}
	}
	return block
}

func (r *schemaConverter) convertAttributes(list []*tfplugin6.Schema_Attribute) map[string]*tfjson.SchemaAttribute {
	attributes := make(map[string]*tfjson.SchemaAttribute, len(list))
	for _, a := range list {
		attribute := &tfjson.SchemaAttribute{
			Required: a.GetRequired(), Optional: a.GetOptional(), Computed: a.GetComputed(),
			Sensitive: a.GetSensitive(), Deprecated: a.GetDeprecated(), WriteOnly: a.GetWriteOnly(),
		}
		if nested := a.GetNestedType(); nested != nil {
			attribute.AttributeNestedType = &tfjson.SchemaNestedAttributeType{
				NestingMode: convertNestingMode(nested.GetNesting()), Attributes: r.convertAttributes(nested.GetAttributes()),
			}
		} else if attribute.AttributeType.UnmarshalJSON(a.GetType()) != nil {
			r.malformed = true
		}
		attributes[a.GetName()] = attribute
	}
	return attributes
}

func convertNestingMode(mode fmt.Stringer) tfjson.SchemaNestingMode {
	return tfjson.SchemaNestingMode(strings.ToLower(mode.String()))
}

func clampToUnsigned(n int64) uint64 { return uint64(max(n, 0)) }
