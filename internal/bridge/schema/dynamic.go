package schema

import (
	"slices"
	"strconv"
	"strings"
)

// UseDynamicBridge replaces the resource's token and overlay with those that the dynamic bridge generates for tfType in package pkg.
func (r *Resource) UseDynamicBridge(pkg, tfType string) {
	if r.DynamicName != "" {
		r.Token = pkg + ":index/" + strings.ToLower(r.DynamicName[:1]) + r.DynamicName[1:] + ":" + r.DynamicName
	}
	applyDynamicOverlay(&r.Type)

	_, short, found := strings.Cut(tfType, "_")
	if !found {
		short = tfType
	}
	snakePkg := strings.ReplaceAll(pkg, "-", "_")
	if id := r.Attribute("id"); id != nil && (!id.ReadOnly || id.Kind != String) {
		r.renameReservedAttribute("id", short+"_id", snakePkg+"_"+short+"_id", "resource_id", snakePkg+"_id")
	}
	r.renameReservedAttribute("urn", pkg+"_urn")
	r.renameReservedAttribute("pulumi", "pulumi_info")
}

func applyDynamicOverlay(t *Type) {
	t.Attributes = slices.DeleteFunc(t.Attributes, func(a *Attribute) bool { return a.PackageOnly })
	for _, a := range t.Attributes {
		a.Pulumi = Overlay{Flatten: a.Single}
		a.Pulumi.Name = ComputeDefaultName(t, a)
		applyDynamicOverlay(a.UnwrapCollections())
	}
}

// renameReservedAttribute renames the attribute name, which Pulumi reserves, to the first unused candidate.
func (r *Resource) renameReservedAttribute(name string, candidates ...string) {
	a := r.Attribute(name)
	if a == nil {
		return
	}
	for _, candidate := range candidates {
		if r.Attribute(candidate) == nil {
			a.Pulumi.Name = ToCamelCase(candidate)
			return
		}
	}
}

// ComputeDynamicNames returns the DynamicName of each of a provider's resource types.
// It needs them all, since the bridge numbers names that differ only in case.
// A type without the provider's prefix gets no name, since the bridge rejects it.
func ComputeDynamicNames(provider string, tfTypes []string) map[string]string {
	prefix := findCommonPrefix(tfTypes)
	if prefix == "" {
		prefix = provider
	}
	names := make(map[string]string, len(tfTypes))
	taken := make(map[string]bool, len(tfTypes))
	for _, tfType := range slices.Sorted(slices.Values(tfTypes)) {
		rest, ok := strings.CutPrefix(tfType, prefix)
		if !ok {
			continue
		}
		if strings.Trim(rest, "_-") == "" {
			rest = tfType
		}
		base := replaceLeadingDigit(ToPascalCase(rest, "_-"))
		name := base
		for variant := 2; taken[strings.ToLower(name)]; variant++ {
			name = base + "V" + strconv.Itoa(variant)
		}
		taken[strings.ToLower(name)] = true
		names[tfType] = name
	}
	// Every SDK has a class named Provider already.
	if names[prefix+"_provider"] == "Provider" {
		for _, free := range []string{provider + "_provider", "provider_resource", provider + "_provider_resource"} {
			if _, exists := names[prefix+"_"+free]; !exists {
				names[prefix+"_provider"] = ToPascalCase(free, "_-")
				break
			}
		}
	}
	return names
}

// findCommonPrefix returns the first word that all of tfTypes share, or "".
func findCommonPrefix(tfTypes []string) string {
	prefix := ""
	for _, tfType := range tfTypes {
		first, _, found := strings.Cut(tfType, "_")
		switch {
		case !found:
		case prefix == "":
			prefix = first
		case prefix != first:
			return ""
		}
	}
	return prefix
}

func replaceLeadingDigit(name string) string {
	if name == "" || name[0] < '0' || name[0] > '9' {
		return name
	}
	digits := [...]string{"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}
	return digits[name[0]-'0'] + ToPascalCase(name[1:], "")
}
