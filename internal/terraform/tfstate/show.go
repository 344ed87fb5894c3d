package tfstate

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

var errShowLayout = errors.New("the input does not have the structure of `show -json` format version 0.1 to 1.x")

// readShow reads the output of `show -json`.
func (b *builder) readShow(doc *document) error {
	var values struct {
		Outputs    map[string]output `json:"outputs"`
		RootModule jsontext.Value    `json:"root_module"`
	}
	if err := unmarshalMember(doc, "values", &values); err != nil {
		return err
	}
	b.setOutputs(values.Outputs)
	b.state.UntypedDynamics = true
	if values.RootModule == nil {
		values.RootModule = jsontext.Value("{}")
	}

	// tfjson receives only the resources, because it panics on a malformed output type.
	var state tfjson.State
	state.UseJSONNumber(true)
	trimmed := fmt.Appendf(nil, `{"format_version":%s,"values":{"root_module":%s}}`,
		[]byte(doc.members["format_version"].sliceText(doc.text)), []byte(values.RootModule))
	if state.UnmarshalJSON(trimmed) != nil {
		return errShowLayout
	}
	if err := b.readShowModule(state.Values.RootModule); err != nil {
		return err
	}
	b.restoreDeposedVersions()
	if len(b.state.Objects) > 0 {
		b.diags.Warnf(report.CodeShowJSON, "", "This is the output of `show -json`, which omits the providers' private data, provider aliases, "+
			"create_before_destroy, destroy = false, and the state's lineage and serial. Every resource is assigned its default provider, "+
			"even one in another account or region, and later changes to the state cannot be detected. Prefer `tofu state pull`.")
	}
	return nil
}

func (b *builder) readShowModule(module *tfjson.StateModule) error {
	if module == nil {
		return nil
	}
	if err := b.countInstances(len(module.Resources)); err != nil {
		return err
	}
	for i, resource := range module.Resources {
		if resource == nil {
			return errShowLayout
		}
		// resource.Address is not used, because Terraform 0.12 omitted the module and key from it.
		address, err := b.parseResourceAddress(module.Address, string(resource.Mode), resource.Type, resource.Name)
		if err != nil {
			b.reportCorruption(fmt.Sprintf("resources[%d]", i), err)
			continue
		}
		object, err := b.convertShowResource(address, resource)
		b.addObject(object, err)
	}
	for _, child := range module.ChildModules {
		if child != nil && child.Address == "" {
			return errShowLayout
		}
		if err := b.readShowModule(child); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) convertShowResource(address addr.Instance, in *tfjson.StateResource) (Object, error) {
	object := Object{Addr: address, Deposed: in.DeposedKey, Tainted: in.Tainted}
	index, err := stdjson.Marshal(in.Index)
	if err != nil {
		return object, errShowLayout
	}
	if object.Addr.Key, err = parseInstanceKey(index); err != nil {
		return object, err
	}
	if in.SchemaVersion > math.MaxInt32 {
		return object, errSchemaVersion
	}
	object.SchemaVersion = int(in.SchemaVersion)
	// Terraform 0.12 wrote TYPE or TYPE.ALIAS, and later releases a source address.
	provider := "provider." + in.ProviderName
	if strings.Contains(in.ProviderName, "/") {
		provider = "provider[" + addr.Quote(in.ProviderName) + "]"
	}
	if object.Provider, err = b.parseProvider(provider); err != nil {
		return object, err
	}
	if in.AttributeValues != nil {
		if object.Attributes, err = stdjson.Marshal(in.AttributeValues); err != nil {
			return object, errShowLayout
		}
	}
	if len(in.SensitiveValues) > 0 {
		if object.Sensitive, err = decodeShowMarks(jsontext.NewDecoder(bytes.NewBuffer(in.SensitiveValues))); err != nil {
			return object, errShowLayout
		}
	}
	b.addDependencies(&object, "", in.DependsOn)
	return object, nil
}

// decodeShowMarks decodes sensitive_values, which has the structure of the attributes, with true for each sensitive value.
func decodeShowMarks(dec *jsontext.Decoder) (*Marks, error) {
	token, err := dec.ReadToken()
	kind := token.Kind()
	switch {
	case err != nil, kind == 'f', kind == 'n':
		return nil, err
	case kind != '{' && kind != '[':
		return FullyMarked, nil
	}
	steps := map[string]*Marks{}
	for i := 0; dec.PeekKind() != '}' && dec.PeekKind() != ']'; i++ {
		step := strconv.Itoa(i)
		if kind == '{' {
			if token, err = dec.ReadToken(); err != nil {
				return nil, err
			}
			step = token.String()
		}
		marks, err := decodeShowMarks(dec)
		if err != nil {
			return nil, err
		}
		if marks != nil {
			steps[step] = marks
		}
	}
	if _, err := dec.ReadToken(); err != nil || len(steps) == 0 {
		return nil, err
	}
	return &Marks{steps: steps}, nil
}

// restoreDeposedVersions works around `show -json` reporting schema version 0 for every deposed object.
// That command renders all objects of a type with one schema, so the version is copied from a current object.
func (b *builder) restoreDeposedVersions() {
	type resourceType struct {
		provider addr.Provider
		name     string
	}
	versions := map[resourceType]int{}
	for i := range b.state.Objects {
		if o := &b.state.Objects[i]; o.Deposed == "" && !o.Addr.Data {
			versions[resourceType{o.Provider.Provider, o.Addr.Type}] = o.SchemaVersion
		}
	}
	for i := range b.state.Objects {
		o := &b.state.Objects[i]
		if o.Deposed == "" || o.SchemaVersion > 0 {
			continue
		}
		var known bool
		if o.SchemaVersion, known = versions[resourceType{o.Provider.Provider, o.Addr.Type}]; !known {
			b.diags.Errorf(report.CodeShowJSONDeposed, o.Addr.String(), "`show -json` drops the schema version of a deposed object, "+
				"and no current object of the same type specifies the version. Convert the output of `tofu state pull` instead.")
		}
	}
}
