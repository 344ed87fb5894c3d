package mapping

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
)

// bridgeStore is the JSON that a bridged plugin's GetMapping returns.
type bridgeStore struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Provider struct {
		Config    map[string]*shimSchema    `json:"schema"`
		Resources map[string]jsontext.Value `json:"resources"`
	} `json:"provider"`
	ConfigInfo map[string]*fieldInfo `json:"config"`
	Resources  map[string]struct {
		Token  string         `json:"tok"`
		Fields jsontext.Value `json:"fields"`
	} `json:"resources"`

	pkg string
}

// shimSchema is the bridge's view of a Terraform attribute or block.
type shimSchema struct {
	Type       shimType `json:"type"`
	Optional   bool     `json:"optional"`
	Required   bool     `json:"required"`
	Computed   bool     `json:"computed"`
	Sensitive  bool     `json:"sensitive"`
	Deprecated string   `json:"deprecated"`
	MaxItems   int      `json:"maxItems"`
	Element    *struct {
		Schema   *shimSchema            `json:"schema"`
		Resource map[string]*shimSchema `json:"resource"`
	} `json:"element"`
}

type shimType int

const (
	shimBool shimType = iota + 1
	shimInt
	shimFloat
	shimString
	shimList
	shimMap
	shimSet
	shimDynamic
)

var shimKinds = map[shimType]schema.Kind{
	shimBool: schema.Bool, shimInt: schema.Number, shimFloat: schema.Number, shimString: schema.String,
	shimList: schema.List, shimMap: schema.Map, shimSet: schema.Set, shimDynamic: schema.Dynamic,
}

// fieldInfo is a package's overrides for one attribute.
type fieldInfo struct {
	Name string `json:"name"`
	// The bridge's struct tag is missing a comma, so this is the actual JSON key.
	Type        string                `json:"typeomitempty"`
	Element     *fieldInfo            `json:"element"`
	Fields      map[string]*fieldInfo `json:"fields"`
	MaxItemsOne *bool                 `json:"maxItemsOne"`
	Secret      bool                  `json:"secret"`
	Asset       *struct {
		Kind int `json:"Kind"`
	} `json:"asset"`
	Default struct {
		IsFunc bool `json:"isFunc"`
	} `json:"default"`
}

// firstArchiveKind is the first of the bridge's asset translations that denotes an archive.
const firstArchiveKind = 2

var scalarOverrides = map[string]schema.Kind{
	"string": schema.String, "integer": schema.Number, "number": schema.Number, "boolean": schema.Bool,
}

func (s *bridgeStore) buildMapping() (*Mapping, error) {
	provider, err := addr.ParseProvider(s.Name)
	if err != nil || len(s.Resources) == 0 {
		return nil, errors.New("the mapping contains no provider resources: " + formatHint)
	}
	types := s.Types()
	s.pkg, _, _ = strings.Cut(s.Resources[types[0]].Token, ":")
	if !addr.IsName(s.pkg) {
		return nil, fmt.Errorf("%q has no Pulumi token: %s", types[0], formatHint)
	}
	return &Mapping{
		ProviderMetadata: ProviderMetadata{Sources: []addr.Provider{provider}},
		Origin:           BridgeJSON, Store: s, HasDynamicFormat: s.hasDynamicFormat(types),
	}, nil
}

// hasDynamicFormat reports whether the mapping has the dynamic bridge's tokens, and
// neither integers nor sets, which the dynamic bridge reports as floats and lists.
func (s *bridgeStore) hasDynamicFormat(types []string) bool {
	names := schema.ComputeDynamicNames(s.Name, types)
	for _, tfType := range types {
		token, raw := s.Resources[tfType].Token, s.Provider.Resources[tfType]
		if !strings.HasPrefix(token, s.pkg+":index/") || !strings.HasSuffix(token, ":"+names[tfType]) {
			return false
		}
		if raw = raw.Clone(); raw.Compact() != nil {
			return false
		}
		for _, static := range []shimType{shimInt, shimSet} {
			if bytes.Contains(raw, fmt.Appendf(nil, `"type":%d`, static)) {
				return false
			}
		}
	}
	return true
}

func (s *bridgeStore) Header() (schema.CatalogHeader, error) {
	version := strings.TrimPrefix(s.Version, "v")
	return schema.CatalogHeader{Source: s.Name, Package: s.pkg, PackageVersion: version}, nil
}

func (s *bridgeStore) Types() []string { return slices.Sorted(maps.Keys(s.Resources)) }

func (s *bridgeStore) Config() (*schema.Resource, error) {
	return &schema.Resource{Type: convertShimObject(s.Provider.Config, s.ConfigInfo)}, nil
}

func (s *bridgeStore) Resource(tfType string) (*schema.Resource, error) {
	entry, raw := s.Resources[tfType], s.Provider.Resources[tfType]
	if raw == nil || entry.Token == "" {
		return nil, nil
	}
	var members map[string]*shimSchema
	var infos map[string]*fieldInfo
	err := json.Unmarshal(raw, &members)
	if err == nil && entry.Fields != nil {
		err = json.Unmarshal(entry.Fields, &infos)
	}
	if err != nil {
		return nil, describeDecodeError("mapping", err)
	}
	return &schema.Resource{Token: entry.Token, Version: schema.UnknownVersion, Type: convertShimObject(members, infos)}, nil
}

// addImplicitAttributes adds the id and timeouts that the plugin SDK defines for every type, and that a static package's mapping omits.
func addImplicitAttributes(r *schema.Resource) {
	if r.Attribute("id") != nil {
		return
	}
	attributes := append(slices.Clip(r.Attributes), &schema.Attribute{Name: "id", Type: schema.Type{Kind: schema.String}, Computed: true})
	if r.Attribute("timeouts") == nil {
		attributes = append(attributes, &schema.Attribute{Name: "timeouts", Type: schema.Type{Kind: schema.Untyped}, Pulumi: schema.Overlay{Absent: true}})
	}
	r.Type = schema.NewObject(attributes)
}

func convertShimObject(members map[string]*shimSchema, infos map[string]*fieldInfo) schema.Type {
	attributes := make([]*schema.Attribute, 0, len(members))
	for name, member := range members {
		if member != nil {
			attributes = append(attributes, convertShimAttribute(name, member, cmp.Or(infos[name], new(fieldInfo))))
		}
	}
	object := schema.NewObject(attributes)
	for _, a := range object.Attributes {
		if a.Pulumi.Name == "" {
			a.Pulumi.Name = schema.ComputeDefaultName(&object, a)
		}
	}
	return object
}

func convertShimAttribute(name string, s *shimSchema, info *fieldInfo) *schema.Attribute {
	a := &schema.Attribute{
		Name: name, Type: convertShimType(s, info),
		Required: s.Required, Computed: s.Computed, ReadOnly: s.Computed && !s.Optional && !s.Required,
		Sensitive: s.Sensitive, Deprecated: s.Deprecated != "",
		Pulumi: schema.Overlay{Name: info.Name, Secret: info.Secret, Generated: info.Default.IsFunc},
	}
	if a.Kind.IsSequence() {
		a.Single, a.Block = s.MaxItems == 1, s.Element != nil && s.Element.Resource != nil
		a.Pulumi.Flatten = *cmp.Or(info.MaxItemsOne, &a.Single)
	}
	for inner := info; inner != nil && a.Pulumi.Scalar == ""; inner = inner.Element {
		if a.UnwrapCollections().Kind.IsScalar() && (inner != info || a.Kind.IsScalar()) {
			a.Pulumi.Scalar = scalarOverrides[inner.Type]
		}
	}
	if info.Asset != nil {
		a.Pulumi.Asset = schema.Asset
		if info.Asset.Kind >= firstArchiveKind {
			a.Pulumi.Asset = schema.Archive
		}
	}
	return a
}

func convertShimType(s *shimSchema, info *fieldInfo) schema.Type {
	kind := cmp.Or(shimKinds[s.Type], schema.Untyped)
	if kind != schema.Map && !kind.IsSequence() {
		return schema.Type{Kind: kind}
	}
	elemInfo := cmp.Or(info.Element, new(fieldInfo))
	elem := schema.Type{Kind: schema.Untyped}
	switch {
	case s.Element == nil:
	case s.Element.Schema != nil:
		elem = convertShimType(s.Element.Schema, elemInfo)
	default:
		fields := elemInfo.Fields
		if fields == nil {
			fields = info.Fields
		}
		elem = convertShimObject(s.Element.Resource, fields)
		if kind == schema.Map {
			// The bridge writes a single object as a map whose element is a resource.
			return elem
		}
	}
	return schema.Type{Kind: kind, Elem: &elem}
}
