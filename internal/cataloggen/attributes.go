package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/inflector"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// nameFormatters produce the candidate property names of an attribute, most likely first. Each formatter is tried
// on all attributes before the next, so that a pluralized name cannot be paired with a sibling's property.
var nameFormatters = []func(tfName string) string{
	schema.ToCamelCase,
	func(tfName string) string { return schema.ToCamelCase(inflector.Pluralize(tfName)) },
	func(tfName string) string { return schema.ToCamelCase(inflector.Singularize(tfName)) },
}

// objectJoin is the state of pairing one object's attributes with properties.
type objectJoin struct {
	*joiner
	path   string
	parent *schema.Type
	// unpaired contains the properties that are not yet paired with an attribute.
	unpaired map[string]*Property
}

// joinObject recursively sets the overlay of every attribute of t.
func (j *joiner) joinObject(path string, t *schema.Type, object *Object) {
	o := objectJoin{joiner: j, path: path, parent: t, unpaired: maps.Clone(object.Properties)}
	unresolved := slices.DeleteFunc(slices.Clone(t.Attributes), o.applyOverride)
	for _, formatName := range nameFormatters {
		unresolved = slices.DeleteFunc(unresolved, func(a *schema.Attribute) bool {
			return !o.isResourceID(a) && o.pairProperty(a, formatName(a.Name))
		})
	}
	for _, a := range unresolved {
		switch {
		case o.isResourceID(a):
			o.pairRenamedID(a)
		case o.isTopLevel() && a.Name == "timeouts":
			a.Pulumi.Absent = true
		default:
			j.addProblem("%s.%s has no property", path, a.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.unpaired)) {
		if !j.overrides.extraProperties.hasMatch(path + "." + name) {
			j.addProblem("%s.%s has no attribute", path, name)
		}
	}
}

func (o objectJoin) isTopLevel() bool { return !strings.Contains(o.path, ".") }

func (o objectJoin) isResourceID(a *schema.Attribute) bool { return a.Name == "id" && o.isTopLevel() }

// applyOverride reports whether an override resolves a.
func (o objectJoin) applyOverride(a *schema.Attribute) bool {
	path := o.path + "." + a.Name
	if name, renamed := o.overrides.renames.lookup(path); renamed {
		if !o.pairProperty(a, name) {
			o.addProblem("%s is pinned to %s, which is missing, already paired or of a different type", path, name)
		}
		return true
	}
	if o.overrides.standard.hasMatch(path) {
		applyStandardRule(o.parent, a)
		delete(o.unpaired, a.PulumiName())
		return true
	}
	return false
}

// pairRenamedID tries the names to which the bridge renames an id that is
// an input or not a string. Classes inherit the standard id and do not declare it.
func (o objectJoin) pairRenamedID(id *schema.Attribute) {
	short := trimProviderPrefix(o.path)
	for _, name := range []string{short + "_id", o.provider.Name + "_" + short + "_id", "resource_id", o.provider.Name + "_id"} {
		if o.pairProperty(id, schema.ToCamelCase(name)) {
			return
		}
	}
}

// pairProperty pairs a with the property called name, if that property is unpaired and its type matches.
func (o objectJoin) pairProperty(a *schema.Attribute, name string) bool {
	property := o.unpaired[name]
	if property == nil {
		return false
	}
	flatten := !matchesShape(&a.Type, &property.Shape)
	if flatten && (!a.Kind.IsSequence() || !matchesShape(a.Elem, &property.Shape)) {
		return false
	}
	delete(o.unpaired, name)

	a.Pulumi = schema.Overlay{Flatten: flatten, Secret: property.Secret && !a.Sensitive, Default: property.Default}
	setName(a, name)
	inner, shape := a.UnwrapCollections(), property.GetInnermost()
	switch shape.Kind {
	case Nested:
		o.joinObject(o.path+"."+a.Name, inner, shape.Object)
	case Asset:
		a.Pulumi.Asset = schema.Asset
	case Archive:
		a.Pulumi.Asset = schema.Archive
	case Opaque:
		applyStandardRuleToMembers(inner)
		if o.isTopLevel() {
			a.Pulumi.Enum = o.sdk.Enums[shape.Enum]
		}
	default:
		if kind := scalarKinds[shape.Kind]; kind != inner.Kind {
			a.Pulumi.Scalar = kind
		}
	}
	return true
}

var scalarKinds = map[Kind]schema.Kind{
	String:  schema.String,
	Number:  schema.Number,
	Boolean: schema.Bool,
}

// matchesShape reports whether t and shape have the same collection nesting, and both end in an object or both in a scalar.
func matchesShape(t *schema.Type, shape *Shape) bool {
	switch shape.Kind {
	case Array:
		return t.Kind.IsSequence() && matchesShape(t.Elem, shape.Elem)
	case Map:
		return t.Kind == schema.Map && matchesShape(t.Elem, shape.Elem)
	case Nested:
		return t.Kind == schema.Object
	case Opaque:
		return true
	default:
		return t.Kind.IsScalar()
	}
}

func applyStandardRule(parent *schema.Type, a *schema.Attribute) {
	a.Pulumi = schema.Overlay{Flatten: a.Single}
	setName(a, schema.ComputeDefaultName(parent, a))
	applyStandardRuleToMembers(a.UnwrapCollections())
}

func applyStandardRuleToMembers(t *schema.Type) {
	for _, member := range t.Attributes {
		applyStandardRule(t, member)
	}
}

func setName(a *schema.Attribute, name string) {
	if name != schema.ToCamelCase(a.Name) {
		a.Pulumi.Name = name
	}
}
