package mapping

import (
	"slices"

	"github.com/blang/semver"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// versionRelation compares a mapping's version with the catalog's. The zero value means unknown.
type versionRelation struct{ sameMajor, notNewer bool }

// compareCatalogVersion compares provider versions if dynamic is set, and otherwise package versions: the two are numbered independently.
func (m *Mapping) compareCatalogVersion(dynamic bool) versionRelation {
	// A header that cannot be read has no versions.
	own, _ := m.Store.Header()
	known, _ := m.BuiltinCatalog.Header()
	ownText, knownText := own.PackageVersion, known.PackageVersion
	if m.Origin == ProviderSchema {
		ownText = own.Version
	}
	if dynamic || m.Origin == ProviderSchema {
		knownText = known.Version
	}
	ownVersion, errOwn := semver.Parse(ownText)
	knownVersion, errKnown := semver.Parse(knownText)
	if errOwn != nil || errKnown != nil {
		return versionRelation{}
	}
	return versionRelation{sameMajor: ownVersion.Major == knownVersion.Major, notNewer: ownVersion.LTE(knownVersion)}
}

// mergeCatalog copies the catalog's probed metadata to the attributes of r that have the same Terraform path.
// It does not change names, shapes or the set of attributes.
func (m *Mapping) mergeCatalog(r *schema.Resource, key planKey) error {
	known, err := loadSchema(m.BuiltinCatalog, key.tfType)
	if known == nil || err != nil {
		return err
	}
	dynamic := key.dynamicPackage != ""
	relation := m.compareCatalogVersion(dynamic)
	o := catalogMerger{sameMajor: relation.sameMajor, static: !dynamic}
	o.mergeObject(&r.Type, &known.Type, true)
	// These flags assert that the validation metadata is complete, which is unknown for a new attribute or another major version.
	r.ZerosProbed = known.ZerosProbed && relation.sameMajor && !o.hasNewAttribute
	r.DefaultsProbed = known.DefaultsProbed && relation.sameMajor && !o.hasNewTopLevelAttribute
	// A newer provider may have incremented the schema version. State that is newer than the catalog proves that it has.
	if r.Version == schema.UnknownVersion && (relation.notNewer || !key.isStateNewer) {
		r.Version = known.Version
	}
	return nil
}

// catalogMerger copies attribute metadata, and records whether a configurable attribute is missing from the catalog.
type catalogMerger struct {
	sameMajor, static                        bool
	hasNewTopLevelAttribute, hasNewAttribute bool
}

func (o *catalogMerger) mergeObject(own, known *schema.Type, isTop bool) {
	isAbsent := func(name string) bool { return own.Attribute(name) == nil }
	for _, a := range own.Attributes {
		catalogAttribute := known.Attribute(a.Name)
		if catalogAttribute == nil || !isCompatibleKind(a.Kind, catalogAttribute.Kind) {
			if !a.ReadOnly && !a.Pulumi.Absent {
				o.hasNewTopLevelAttribute, o.hasNewAttribute = o.hasNewTopLevelAttribute || isTop, true
			}
			continue
		}
		a.Validation = catalogAttribute.Validation
		a.Conflicts, a.Requires = slices.DeleteFunc(a.Conflicts, isAbsent), slices.DeleteFunc(a.Requires, isAbsent)
		if !o.sameMajor {
			// A major version may change a default.
			a.DefaultValue = nil
		}
		a.WriteOnly = a.WriteOnly || catalogAttribute.WriteOnly
		// A provider schema cannot declare a block as computed.
		a.Computed = a.Computed || a.Block && catalogAttribute.Block && catalogAttribute.Computed
		if o.static && o.sameMajor {
			a.Pulumi.Default = catalogAttribute.Pulumi.Default
		}
		o.mergeObject(a.UnwrapCollections(), catalogAttribute.UnwrapCollections(), false)
	}
}

// isCompatibleKind treats sets and lists as equal, as the dynamic bridge's mapping does.
func isCompatibleKind(a, b schema.Kind) bool { return a == b || a.IsSequence() && b.IsSequence() }
