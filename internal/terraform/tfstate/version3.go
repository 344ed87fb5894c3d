package tfstate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

type moduleV3 struct {
	Path      []string              `json:"path"`
	Outputs   map[string]output     `json:"outputs"`
	Resources map[string]resourceV3 `json:"resources"`
}

// resourceV3 is what later versions call an instance.
type resourceV3 struct {
	Provider  string      `json:"provider"`
	DependsOn []string    `json:"depends_on"`
	Primary   *objectV3   `json:"primary"`
	Deposed   []*objectV3 `json:"deposed"`
}

type objectV3 struct {
	ID         string                    `json:"id"`
	Attributes map[string]string         `json:"attributes"`
	Meta       map[string]jsontext.Value `json:"meta"`
	Tainted    bool                      `json:"tainted"`
}

// hasResourcesV3 distinguishes an old state that specifies its backend from a backend stub.
func (d *document) hasResourcesV3() bool {
	var modules boundedList[moduleV3]
	return unmarshalMember(d, "modules", &modules) != nil || slices.ContainsFunc(modules, func(m moduleV3) bool { return len(m.Resources) > 0 })
}

// readVersion3 reads the state of Terraform 0.7 to 0.11.
func (b *builder) readVersion3(doc *document) error {
	var modules boundedList[moduleV3]
	if err := unmarshalMember(doc, "modules", &modules); err != nil {
		return err
	}
	if doc.hasAnyMember("backend", "remote") {
		b.diags.Warnf(report.CodeCachedState, "", "The state specifies a backend, so it may be a stale local copy of the state in that backend. "+
			"Check that `terraform state pull` returns the same serial, %d.", b.state.Serial)
	}
	roots := 0
	for i, module := range modules {
		if err := b.countInstances(len(module.Resources)); err != nil {
			return err
		}
		description := fmt.Sprintf("modules[%d]", i)
		if len(module.Path) == 0 || module.Path[0] != "root" || slices.ContainsFunc(module.Path, func(name string) bool { return !addr.IsName(name) }) {
			b.reportCorruption(description, errors.New("the module path is not `root` followed by module names"))
			continue
		}
		if len(module.Path) == 1 {
			if roots++; roots > 1 {
				b.reportCorruption(description, errors.New("the root module appears twice"))
			}
			b.setOutputs(module.Outputs)
		}
		call := strings.TrimPrefix(strings.TrimPrefix(strings.Join(module.Path, ".module."), "root"), ".")
		for _, key := range slices.Sorted(maps.Keys(module.Resources)) {
			if address, err := b.parseAddressV3(call, key); err != nil {
				b.reportCorruption(description, err)
			} else {
				b.addInstanceV3(address, module.Resources[key])
			}
		}
	}
	return nil
}

// parseAddressV3 parses "[data.]TYPE.NAME[.INDEX]", which has no quoted keys.
func (b *builder) parseAddressV3(module, key string) (addr.Instance, error) {
	mode := "managed"
	rest, isData := strings.CutPrefix(key, "data.")
	if isData {
		mode = "data"
	}
	resourceType, rest, _ := strings.Cut(rest, ".")
	name, count, counted := strings.Cut(rest, ".")
	address, err := b.parseResourceAddress(module, mode, resourceType, name)
	if err != nil || !counted {
		return address, err
	}
	index, err := strconv.ParseUint(count, 10, 64)
	if err != nil {
		return address, fmt.Errorf("%.100q has an index that is not a non-negative integer", key)
	}
	address.Key = addr.NewIntKey(index)
	return address, nil
}

func (b *builder) addInstanceV3(address addr.Instance, in resourceV3) {
	provider, err := b.parseProviderV3(address, in.Provider)
	if err != nil {
		b.reportCorruption(address.String(), err)
		return
	}
	common := Object{Addr: address, Provider: provider}
	b.addDependencies(&common, address.Module.Call(), normalizeDependenciesV3(in.DependsOn))
	for i, stored := range append([]*objectV3{in.Primary}, in.Deposed...) {
		// Terraform 0.11 treats an object without an ID as deleted.
		if stored == nil || stored.ID == "" && stored.Attributes["id"] == "" {
			continue
		}
		object := common
		if i > 0 {
			// Deposed objects had no keys in version 3. These are the keys that Terraform's state upgrade assigns.
			object.Deposed = fmt.Sprintf("%08x", i)
		}
		err := stored.populateObject(&object)
		b.addObject(object, err)
	}
}

// parseProviderV3 also accepts "TYPE.ALIAS" and "", which releases before 0.11 wrote.
func (b *builder) parseProviderV3(address addr.Instance, text string) (*addr.ProviderConfig, error) {
	if strings.HasPrefix(text, "provider.") || strings.HasPrefix(text, "module.") {
		return b.parseProvider(text)
	}
	if text == "" {
		text, _, _ = strings.Cut(address.Type, "_")
	}
	if address.Module != nil && !address.Data {
		b.diags.Warnf(report.CodeProviderAssumed, address.String(), "State from before Terraform 0.11 does not record which module configures the provider, "+
			"and the root module is assumed. If the resource's module has a provider block, run `terraform refresh` with Terraform 0.11 first.")
	}
	return b.parseProvider("provider." + text)
}

// normalizeDependenciesV3 reduces references such as "aws_subnet.a.*" and "module.net.vpc_id" to resource or module addresses.
func normalizeDependenciesV3(references []string) []string {
	var addresses []string
	for _, reference := range references {
		steps := strings.SplitN(reference, ".", 4)
		length := 2
		switch steps[0] {
		case "local", "var":
			continue
		case "data":
			length = 3
		}
		addresses = append(addresses, strings.Join(steps[:min(length, len(steps))], "."))
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

func (in *objectV3) populateObject(object *Object) error {
	object.Tainted, object.Flat = in.Tainted, in.Attributes
	if object.Flat == nil {
		object.Flat = map[string]string{}
	}
	if object.Flat["id"] == "" {
		object.Flat["id"] = in.ID
	}
	// The plugin SDK stored the schema version in its private data.
	if raw, found := in.Meta["schema_version"]; found {
		version, err := strconv.ParseUint(strings.Trim(string(raw), `"`), 10, 31)
		if err != nil {
			return errSchemaVersion
		}
		object.SchemaVersion = int(version)
		delete(in.Meta, "schema_version")
	}
	if len(in.Meta) == 0 {
		return nil
	}
	var err error
	if object.Private, err = json.Marshal(in.Meta, json.Deterministic(true)); err != nil {
		return errors.New("the meta field is not valid JSON")
	}
	return nil
}
