package objects

import (
	"iter"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
)

// ReportNewerProviders adds a warning to each target whose state has attributes that are missing from the mapping.
// It skips state from an older provider, which has an old schema version or is missing some current attributes.
func ReportNewerProviders(converted iter.Seq[*Object]) {
	unknown, older := map[*target.Target][]string{}, map[*target.Target]bool{}
	for o := range converted {
		t := o.Config.Target
		older[t] = older[t] || o.Result.Incomplete || o.HasOldSchema()
		const examples = 3
		for _, attribute := range o.Result.Unknown {
			name := o.State.Addr.Type + "." + attribute
			if len(unknown[t]) < examples && !slices.Contains(unknown[t], name) {
				unknown[t] = append(unknown[t], name)
			}
		}
	}
	for t, names := range unknown {
		if !older[t] {
			t.ReportNewerProvider(names)
		}
	}
}

// HasOldSchema reports whether the provider will have to upgrade the object's state.
func (o *Object) HasOldSchema() bool {
	return o.Plan.Schema.Version != schema.UnknownVersion && o.State.SchemaVersion < o.Plan.Schema.Version
}
