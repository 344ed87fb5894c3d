package mapping

import (
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// addStaticNames applies to the provider schema r the names and shapes of a later release of the catalog's static package.
// Within a major version a package keeps its names and shapes, and new attributes get the bridge's defaults.
// A type that is missing from the catalog gets no token.
func (m *Mapping) addStaticNames(r *schema.Resource, tfType string) error {
	known, err := loadSchema(m.BuiltinCatalog, tfType)
	if known == nil || err != nil {
		return err
	}
	r.Token = known.Token
	copyOverlays(&r.Type, &known.Type)
	if timeouts := r.Attribute("timeouts"); timeouts != nil && timeouts.Block && r.IsLegacySDK() {
		timeouts.Pulumi = schema.Overlay{Absent: true}
	}
	return nil
}

func copyOverlays(object, known *schema.Type) {
	for _, a := range object.Attributes {
		counterpart := known.Attribute(a.Name)
		if counterpart == nil || !isCompatibleKind(a.Kind, counterpart.Kind) {
			a.Pulumi.Flatten = a.Single
			a.Pulumi.Name = schema.ComputeDefaultName(object, a)
			copyOverlays(a.UnwrapCollections(), new(schema.Type))
			continue
		}
		a.Pulumi = counterpart.Pulumi
		// The later release may accept more values.
		a.Pulumi.Enum = nil
		copyOverlays(a.UnwrapCollections(), counterpart.UnwrapCollections())
	}
	isOmitted := func(a *schema.Attribute) bool { return !a.PackageOnly || object.Attribute(a.Name) != nil }
	if added := slices.DeleteFunc(slices.Clone(known.Attributes), isOmitted); len(added) > 0 && object.Kind == schema.Object {
		*object = schema.NewObject(append(added, object.Attributes...))
	}
}
