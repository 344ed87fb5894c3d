package provider

import (
	"path/filepath"
	"strconv"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// defaultsKey lists the members of an object whose stored values the bridge reuses. No program sends it.
const defaultsKey = "__defaults"

// removeDefaultsKeys returns n without its defaultsKey members, as a program would send it.
func removeDefaultsKeys(n *jsontree.Node) *jsontree.Node {
	if len(n.Elements()) == 0 {
		return n
	}
	given := *n
	given.Children = nil
	for _, child := range n.Children {
		if n.Kind == jsontree.Object && string(child.Name()) == defaultsKey {
			continue
		}
		given.Children = append(given.Children, *removeDefaultsKeys(&child))
	}
	return &given
}

// encodeStruct converts checkpoint properties to the engine's wire format.
func (p *Process) encodeStruct(object *jsontree.Node) *structpb.Struct {
	fields := make(map[string]*structpb.Value, len(object.Elements()))
	for _, member := range object.Elements() {
		fields[string(member.Name())] = p.encodeValue(&member)
	}
	return &structpb.Struct{Fields: fields}
}

func (p *Process) encodeValue(n *jsontree.Node) *structpb.Value {
	if opened := secretjson.UnwrapSecret(n); opened != n {
		value := p.encodeValue(opened)
		if !p.acceptSecrets {
			return value
		}
		signature := structpb.NewStringValue(secretjson.SecretSignature)
		return structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{secretjson.SignatureKey: signature, "value": value}})
	}
	switch {
	case n.IsNull():
		return structpb.NewNullValue()
	case secretjson.IsAsset(n) && !p.canReadFile(n.GetMember("path").Text()):
		// Without its path, the bridge compares an asset by its hash alone.
		asset := p.encodeStruct(n)
		delete(asset.Fields, "path")
		return structpb.NewStructValue(asset)
	case n.Kind == jsontree.Object:
		return structpb.NewStructValue(p.encodeStruct(n))
	case n.Kind == jsontree.Array:
		list := new(structpb.ListValue)
		for _, element := range n.Children {
			list.Values = append(list.Values, p.encodeValue(&element))
		}
		return structpb.NewListValue(list)
	case n.Kind == jsontree.Bool:
		return structpb.NewBoolValue(!n.IsZero())
	case n.Kind == jsontree.Number:
		// An out-of-range number becomes an infinity.
		number, _ := strconv.ParseFloat(n.Text(), 64)
		return structpb.NewNumberValue(number)
	default:
		return structpb.NewStringValue(n.Text())
	}
}

// canReadFile reports whether path resolves to a file from the plugin's working directory.
func (p *Process) canReadFile(path string) bool {
	return filepath.IsAbs(path) && fileio.IsFile(path) || p.dir != "" && fileio.IsFile(filepath.Join(p.dir, path))
}

// decodeStruct converts properties from the wire format to the checkpoint format.
func decodeStruct(object *structpb.Struct) *jsontree.Node {
	return decodeValue(structpb.NewStructValue(object))
}

func decodeValue(value *structpb.Value) *jsontree.Node {
	// A protobuf value always encodes to valid JSON.
	text, _ := json.Marshal(value.AsInterface(), json.Deterministic(true))
	wire, _ := jsontree.Parse(text)
	return secretjson.Text(wire.AppendEdited(nil, func(dst []byte, n *jsontree.Node) ([]byte, bool) {
		if !secretjson.IsEnvelope(n) {
			return dst, false
		}
		return append(dst, secretjson.MarkSecret(n.GetMember("value").AppendTo(nil))...), true
	})).Parse()
}
