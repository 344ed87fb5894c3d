package tfstate

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

type resourceV4 struct {
	Module    string                  `json:"module"`
	Mode      string                  `json:"mode"`
	Type      string                  `json:"type"`
	Name      string                  `json:"name"`
	Provider  string                  `json:"provider"`
	Instances boundedList[instanceV4] `json:"instances"`
	// Each is redundant with the instance keys.
	Each    span          `json:"each"`
	Unknown unknownFields `json:",embed"` //nolint:staticcheck // an option of this JSON library
}

type instanceV4 struct {
	IndexKey span   `json:"index_key"`
	Status   string `json:"status"`
	Deposed  string `json:"deposed"`
	// Provider overrides the resource's provider if the provider block has for_each.
	Provider            string            `json:"provider"`
	SchemaVersion       uint32            `json:"schema_version"`
	Attributes          span              `json:"attributes"`
	AttributesFlat      map[string]string `json:"attributes_flat"`
	SensitiveAttributes [][]pathStepV4    `json:"sensitive_attributes"`
	Private             string            `json:"private"`
	Dependencies        []string          `json:"dependencies"`
	// DependsOn is Terraform 0.12's form, relative to the instance's module.
	DependsOn           []string `json:"depends_on"`
	CreateBeforeDestroy bool     `json:"create_before_destroy"`
	SkipDestroy         bool     `json:"skip_destroy"`
	// The identity is ignored, because a provider recomputes it from the attributes.
	Identity              span          `json:"identity"`
	IdentitySchemaVersion span          `json:"identity_schema_version"`
	Unknown               unknownFields `json:",embed"` //nolint:staticcheck // an option of this JSON library
}

// unknownFields are the members that a later Terraform may add within version 4.
type unknownFields map[string]jsontext.Value

// listNonZeroNames returns the sorted field names. It omits empty, zero and false fields, which imply default behaviour.
func (u unknownFields) listNonZeroNames() []string {
	var names []string
	for name, raw := range u {
		if value, err := jsontree.Parse(raw); err != nil || !value.IsZero() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type pathStepV4 struct {
	Type  string         `json:"type"`
	Value jsontext.Value `json:"value"`
}

// readResources decodes one resource at a time, so that only the objects remain in memory.
func (b *builder) readResources(dec *jsontext.Decoder, text []byte) error {
	// Each instance has a schema_version member, and counting those is cheaper than growing the slice and the map.
	expected := min(bytes.Count(text, []byte(`schema_version":`)), MaxObjects)
	b.state.Objects, b.seen = make([]Object, 0, expected), make(map[objectID]bool, expected)
	var resource resourceV4
	return forEachElement(dec, func(i int) error {
		resource = resourceV4{Instances: resource.Instances[:0]}
		if err := json.UnmarshalDecode(dec, &resource); err != nil {
			return err
		}
		if err := b.countInstances(len(resource.Instances)); err != nil {
			return err
		}
		address, err := b.parseResourceAddress(resource.Module, resource.Mode, resource.Type, resource.Name)
		if err != nil {
			b.reportCorruption(fmt.Sprintf("resources[%d]", i), err)
			return nil
		}
		unknown := resource.Unknown.listNonZeroNames()
		for j := range resource.Instances {
			object, err := b.convertInstanceV4(text, address, resource.Provider, &resource.Instances[j])
			object.UnknownFields = append(object.UnknownFields, unknown...)
			b.addObject(object, err)
		}
		return nil
	})
}

func (b *builder) readOutputs(doc *document) error {
	var outputs map[string]output
	err := unmarshalMember(doc, "outputs", &outputs)
	b.setOutputs(outputs)
	return err
}

func (b *builder) convertInstanceV4(text []byte, address addr.Instance, provider string, in *instanceV4) (Object, error) {
	object := Object{
		Addr:                address,
		Deposed:             in.Deposed,
		Tainted:             in.Status == "tainted",
		CreateBeforeDestroy: in.CreateBeforeDestroy,
		SkipDestroy:         in.SkipDestroy,
		UnknownFields:       in.Unknown.listNonZeroNames(),
		SchemaVersion:       int(in.SchemaVersion),
		Sensitive:           buildMarksV4(in.SensitiveAttributes),
	}
	var err error
	if object.Addr.Key, err = parseInstanceKey(in.IndexKey.sliceText(text)); err != nil {
		return object, err
	}
	if in.Status != "" && !object.Tainted {
		return object, fmt.Errorf("the status %.40q is not one that Terraform writes", in.Status)
	}
	if in.Provider != "" {
		provider = in.Provider
	}
	if object.Provider, err = b.parseProvider(provider); err != nil {
		return object, err
	}
	if attributes := in.Attributes.sliceText(text); attributes.Kind() == '{' {
		object.Attributes = attributes
	} else {
		object.Flat = in.AttributesFlat
	}
	if object.Private, err = base64.StdEncoding.DecodeString(in.Private); err != nil {
		return object, errors.New("the private data is not base64")
	}
	b.addDependencies(&object, "", in.Dependencies)
	b.addDependencies(&object, address.Module.Call(), in.DependsOn)
	return object, nil
}

func parseInstanceKey(raw jsontext.Value) (addr.Key, error) {
	switch raw.Kind() {
	case 0, 'n':
		return addr.Key{}, nil
	case '"':
		var text string
		err := json.Unmarshal(raw, &text)
		return addr.NewStringKey(text), err
	}
	index, err := strconv.ParseUint(string(raw), 10, 64)
	if err != nil {
		return addr.Key{}, errors.New("the index key is neither a string nor a non-negative integer")
	}
	return addr.NewIntKey(index), nil
}

func buildMarksV4(paths [][]pathStepV4) *Marks {
	if len(paths) == 0 {
		return nil
	}
	root := new(Marks)
	for _, path := range paths {
		marks := root
		for _, step := range path {
			name, ok := step.parseName()
			if !ok {
				// An unsupported step, such as a set element, marks the entire parent value.
				break
			}
			marks = marks.ensureChild(name)
		}
		marks.fullyMarked = true
	}
	return root
}

func (s pathStepV4) parseName() (string, bool) {
	raw := s.Value
	if s.Type == "index" {
		var typed struct {
			Value jsontext.Value `json:"value"`
		}
		if json.Unmarshal(raw, &typed) != nil {
			return "", false
		}
		raw = typed.Value
	}
	key, err := parseInstanceKey(raw)
	return key.Text(), err == nil && key.IsSet()
}
