package golden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

const deltaKey = "__pulumi_raw_state_delta"

// storedObject is an instance of a version 4 state, read without the product's reader.
type storedObject struct {
	tfType        string
	SchemaVersion int            `json:"schema_version"`
	Attributes    map[string]any `json:"attributes"`
}

// readStoredObjects returns a state's objects in the order of the report.
func readStoredObjects(t testkit.TB, state []byte) []storedObject {
	var file struct {
		Resources []struct {
			Type      string
			Instances []storedObject
		}
	}
	decodeJSON(t, state, &file)
	var objects []storedObject
	for _, r := range file.Resources {
		for _, instance := range r.Instances {
			instance.tfType = r.Type
			objects = append(objects, instance)
		}
	}
	return objects
}

func decodeJSON[T any](t testkit.TB, text []byte, into *T) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("decoding: %v", err)
	}
}

// validateCheckpoint loads the checkpoint with Pulumi's code, and checks both invariants on each
// converted object. It returns how many objects the bridge recovered.
func validateCheckpoint(t testkit.TB, state []byte, opts convert.Options, c *testkit.Conversion) (recovered int) {
	t.Helper()
	loaded := loadResources(t, c.Checkpoint)
	objects := readStoredObjects(t, state)
	if len(objects) != len(c.Report.Resources) {
		t.Fatalf("the state has %d objects, and the report %d", len(objects), len(c.Report.Resources))
	}
	for i, entry := range c.Report.Resources {
		if entry.Status != report.StatusConverted {
			continue
		}
		at := slices.IndexFunc(loaded, func(r *resource.State) bool { return string(r.URN) == entry.URN && r.Delete == (entry.Deposed != "") })
		if at < 0 {
			t.Fatalf("%s: the checkpoint is missing %s", entry.Address, entry.URN)
		}
		r, object := loaded[at], objects[i]
		loaded = slices.Delete(loaded, at, at+1)
		if r.Type == "pulumi:index:Stash" {
			checkStash(t, entry, object.Attributes, r, opts.Naming == convert.NamingHCL)
			continue
		}
		raw := recoverRawState(t, entry.Address, r.Outputs)
		fields := describeFields(t, opts, object.tfType, string(r.Type), c.Report.Packages)
		// Flat attributes have no JSON to compare with.
		if object.Attributes != nil {
			checkRoundTrip(t, entry, object.Attributes, raw, fields)
		}
		if object.tfType == generatedType {
			checkApproximateRoundTrip(t, entry.Address, object.Attributes, raw)
		}
		checkMeta(t, entry.Address, r.Outputs, object.SchemaVersion)
		checkSchemaConformance(t, entry.Address, r, raw, fields)
		recovered++
	}
	return recovered
}

func loadResources(t testkit.TB, checkpoint []byte) []*resource.State {
	var untyped apitype.UntypedDeployment
	var deployment apitype.DeploymentV3
	if json.Unmarshal(checkpoint, &untyped) != nil || json.Unmarshal(untyped.Deployment, &deployment) != nil {
		t.Fatalf("the checkpoint is not a deployment:\n%s", checkpoint)
	}
	// Every secret is in plaintext, so no manager is needed.
	deployment.SecretsProviders = nil
	snapshot, err := stack.DeserializeDeploymentV3(t.Context(), deployment, nil)
	if err == nil {
		err = snapshot.VerifyIntegrity()
	}
	if err != nil {
		t.Fatalf("Pulumi cannot load the checkpoint: %v", err)
	}
	return snapshot.Resources
}

func recoverRawState(t testkit.TB, address string, outputs resource.PropertyMap) map[string]any {
	delta, err := tfbridge.UnmarshalRawStateDelta(outputs[deltaKey])
	if err != nil {
		t.Fatalf("%s: the bridge cannot read the delta: %v", address, err)
	}
	text, err := delta.Recover(resource.NewObjectProperty(outputs))
	if err != nil {
		t.Fatalf("%s: the bridge cannot apply the delta: %v", address, err)
	}
	var raw map[string]any
	decodeJSON(t, text, &raw)
	return raw
}

func checkMeta(t testkit.TB, address string, outputs resource.PropertyMap, version int) {
	var meta struct {
		SchemaVersion string `json:"schema_version"`
	}
	decodeJSON(t, []byte(outputs["__meta"].StringValue()), &meta)
	if meta.SchemaVersion != strconv.Itoa(version) {
		t.Fatalf("%s: __meta has the schema version %q, and the state %d", address, meta.SchemaVersion, version)
	}
}

func describeFields(t testkit.TB, opts convert.Options, tfType, token string, packages []report.Package) []providers.Field {
	dynamic := slices.ContainsFunc(packages, func(p report.Package) bool { return strings.HasPrefix(token, p.Name+":") && p.Provider != "" })
	for _, m := range append(slices.Clone(opts.Mappings), providers.Builtin()...) {
		if described, err := m.Describe(tfType, dynamic); err == nil {
			return described.Fields
		}
	}
	t.Fatalf("no mapping describes %s", tfType)
	return nil
}

// checkSchemaConformance checks the second invariant: outputs match the current schema, and the delta replaces only values
// that are not in the schema, dynamic, or of an older type. Inputs also match the schema, and are never output-only.
func checkSchemaConformance(t testkit.TB, address string, r *resource.State, raw map[string]any, fields []providers.Field) {
	root := providers.Field{Type: "object", Fields: fields}
	outputs := r.Outputs.Copy()
	delete(outputs, deltaKey)
	delete(outputs, "__meta")
	delta, _ := tfbridge.UnmarshalRawStateDelta(r.Outputs[deltaKey])
	for _, err := range []error{
		checkValueType(resource.NewObjectProperty(outputs), root, false), checkValueType(resource.NewObjectProperty(r.Inputs), root, true), checkMinimalReplacement(delta, raw, root),
	} {
		if err != nil {
			t.Fatalf("%s: %v", address, err)
		}
	}
}

// splitFieldType returns the outermost kind of a field's type, and the field of its elements.
func splitFieldType(f providers.Field) (string, providers.Field) {
	kind, inner, _ := strings.Cut(f.Type, "(")
	f.Type, f.Flattened = strings.TrimSuffix(inner, ")"), false
	return kind, f
}

func findField(object providers.Field, property resource.PropertyKey) (providers.Field, bool) {
	i := slices.IndexFunc(object.Fields, func(f providers.Field) bool { return f.Property == string(property) })
	if i < 0 {
		return providers.Field{}, false
	}
	return object.Fields[i], true
}

func checkValueType(v resource.PropertyValue, f providers.Field, input bool) error {
	if v.IsSecret() {
		v = v.SecretValue().Element
	}
	kind, element := splitFieldType(f)
	var children []error
	switch {
	case v.IsNull(), kind == "any", kind == "bool" && v.IsBool(), kind == "number" && v.IsNumber():
	case v.IsString() && (kind == "string" || kind == "asset" || kind == "archive"):
	case v.IsString() && kind == "number" && len(v.StringValue()) > 15:
		// Only a string preserves every digit of such a number.
	case kind == "list" && v.IsArray():
		for _, e := range v.ArrayValue() {
			children = append(children, checkValueType(e, element, input))
		}
	case kind == "map" && v.IsObject():
		for _, e := range v.ObjectValue() {
			children = append(children, checkValueType(e, element, input))
		}
	case kind == "object" && v.IsObject():
		for property, e := range v.ObjectValue() {
			if input && property == "__defaults" {
				continue
			}
			member, known := findField(f, property)
			if !known || input && member.OutputOnly {
				return fmt.Errorf("%s is not a valid property of %q (input: %t)", property, f.Name, input)
			}
			children = append(children, checkValueType(e, member, input))
		}
	default:
		return fmt.Errorf("%s is a %s, not a %s", f.Name, v.TypeString(), f.Type)
	}
	return errors.Join(children...)
}

func checkMinimalReplacement(delta tfbridge.RawStateDelta, raw any, f providers.Field) error {
	kind, element := splitFieldType(f)
	list, isList := raw.([]any)
	object, _ := raw.(map[string]any)
	var children []error
	switch {
	case kind == "any":
	case f.Flattened:
		if f.Flattened = false; isList && len(list) == 1 {
			if delta.Pluralize != nil {
				delta = delta.Pluralize.Inner
			}
			return checkMinimalReplacement(delta, list[0], f)
		}
	case delta.Replace != nil && getJSONKind(raw) == strings.Replace(kind, "map", "object", 1):
		return fmt.Errorf("the delta replaces %s, whose type matches the current schema", f.Name)
	case delta.Pluralize != nil && isList && len(list) == 1:
		return checkMinimalReplacement(delta.Pluralize.Inner, list[0], f)
	case delta.ArrayOrSet != nil:
		for i, inner := range delta.ArrayOrSet.ElementDeltas {
			children = append(children, checkMinimalReplacement(inner, list[i], element))
		}
	case delta.Map != nil:
		for key, inner := range delta.Map.ElementDeltas {
			children = append(children, checkMinimalReplacement(inner, object[string(key)], element))
		}
	case delta.Obj != nil:
		for property, inner := range delta.Obj.PropertyDeltas {
			if member, known := findField(f, property); known {
				children = append(children, checkMinimalReplacement(inner, object[member.Name], member))
			}
		}
	}
	return errors.Join(children...)
}

func getJSONKind(raw any) string {
	switch raw.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "bool"
	case []any:
		return "list"
	case map[string]any:
		return "object"
	default:
		return "null"
	}
}
