package naming

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
)

// Scheme is the convention by which one kind of Pulumi program names Terraform resources.
type Scheme string

// The schemes.
const (
	// SchemeConvert matches programs that `pulumi convert` generates.
	SchemeConvert Scheme = "convert"
	// SchemeFlat has the names of SchemeConvert, and no components.
	SchemeFlat Scheme = "flat"
	// SchemeHCL matches Pulumi HCL.
	SchemeHCL Scheme = "hcl"
	// SchemeMigrate matches pulumi-terraform-migrate.
	SchemeMigrate Scheme = "migrate"
)

// Schemes lists every scheme.
var Schemes = []Scheme{SchemeConvert, SchemeFlat, SchemeHCL, SchemeMigrate}

func (s Scheme) hasComponents() bool { return s == SchemeConvert || s == SchemeHCL }

// formatChildName returns the name of label[key] inside the module named outer.
func (s Scheme) formatChildName(outer, label string, key addr.Key) string {
	separator := "-"
	switch {
	case s == SchemeMigrate:
		separator, label = "_", label+key.String()
	case s == SchemeHCL && key.IsString():
		separator, label = ".", label+"["+strconv.Quote(key.Text())+"]"
	case s == SchemeHCL:
		separator, label = ".", label+key.String()
	case key.IsSet():
		label += "-" + key.Text()
	}
	if outer == "" {
		return label
	}
	return outer + separator + label
}

func (s Scheme) formatResourceName(moduleName string, instance addr.Instance) string {
	if s == SchemeMigrate {
		return formatMigrateName(instance)
	}
	return s.formatChildName(moduleName, instance.Name, instance.Key)
}

// ListCandidateNames returns the names that a program might use for instance: one for each scheme, with and without the module prefix.
func ListCandidateNames(instance addr.Instance) []string {
	names := []string{instance.String()}
	for _, s := range []Scheme{SchemeConvert, SchemeHCL, SchemeMigrate} {
		names = append(names, s.formatResourceName(s.formatModuleName(instance.Module), instance), s.formatChildName("", instance.Name, instance.Key))
	}
	return names
}

func (s Scheme) formatModuleName(m *addr.Module) string {
	if m == nil {
		return ""
	}
	return s.formatChildName(s.formatModuleName(m.Parent), s.deriveModuleLabel(m.Name, symbolic.ModuleCall{}), m.Key)
}

// formatMigrateName splits the address at every dot, even inside keys, to reproduce the names that pulumi-terraform-migrate generates.
func formatMigrateName(instance addr.Instance) string {
	var kept []string
	for pieces := strings.Split(instance.String(), "."); len(pieces) > 1; pieces = pieces[1:] {
		switch pieces[0] {
		case instance.Type:
			return strings.Join(append(kept, pieces[1:]...), "_")
		case "module":
			pieces = pieces[1:]
			kept = append(kept, pieces[0])
		}
	}
	return strings.Join(kept, "_")
}

// deriveModuleLabel returns a program's name for a module block. `pulumi convert` uses the label as a variable name,
// so the result must be unique among the block's siblings.
func (s Scheme) deriveModuleLabel(label string, call symbolic.ModuleCall) string {
	if s != SchemeConvert && s != SchemeFlat {
		return label
	}
	used := map[string]bool{"range": true}
	for _, sibling := range call.Siblings {
		used[formatVariableName(sibling)] = true
	}
	var name string
	for _, module := range append(slices.Clone(call.PrecedingCalls), label) {
		base := formatVariableName(module)
		name = base
		for attempt := 1; used[name]; attempt++ {
			if name = base + "Component"; attempt > 1 {
				name += strconv.Itoa(attempt)
			}
		}
		used[name] = true
	}
	return name
}

func formatVariableName(label string) string {
	if label == strings.ToUpper(label) {
		return label
	}
	name := schema.ToCamelCase(label)
	first := []rune(name)[:1]
	return strings.ToLower(string(first)) + name[len(string(first)):]
}

var getRegistrySourcePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\w-]+\.[\w.:-]+/)?[\w-]+/([\w-]+)/[0-9a-z]+$`)
})

// deriveComponentType returns the type of a module's component. It falls back to label if call.Source is empty.
func (s Scheme) deriveComponentType(label string, call symbolic.ModuleCall) string {
	base := label
	if call.Source != "" {
		base = s.deriveNameFromSource(call)
	}
	name := schema.ToPascalCase(base, "-._ ")
	// "$" and ":" are URN separators.
	name = strings.ReplaceAll(strings.ReplaceAll(name, "$", ""), ":", "")
	if name == "" {
		name = "Module"
	}
	return "components:index:" + name
}

func (s Scheme) deriveNameFromSource(call symbolic.ModuleCall) string {
	source := strings.ReplaceAll(call.Source, `\`, "/")
	if strings.HasPrefix(source, ".") || strings.HasPrefix(source, "/") {
		return path.Base(path.Clean(source))
	}
	location, query, _ := strings.Cut(source, "?")
	if _, rest, found := strings.Cut(location, "://"); found {
		location = rest
	}
	location, subdirectory, _ := strings.Cut(location, "//")
	registry := getRegistrySourcePattern().FindStringSubmatch(location)
	switch {
	case strings.Trim(subdirectory, "/.") != "":
		return path.Base(subdirectory)
	case registry != nil && s == SchemeHCL:
		return registry[2]
	case registry != nil:
		return registry[2] + "_" + call.Version
	case s == SchemeHCL:
		return strings.TrimSuffix(path.Base(location), ".git")
	}
	// The type includes only the ref parameter of the query, since other parameters can be credentials.
	if values, err := url.ParseQuery(query); err == nil && values.Has("ref") {
		return path.Base(location) + "?ref=" + values.Get("ref")
	}
	return path.Base(location)
}
