package probe

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// The wire format does not encode types, so a tuple can represent a list or set, an object a map, and one
// null and one unknown value any type. That avoids building the full type of a large resource.
var (
	null    = cty.NullVal(cty.String)
	unknown = cty.UnknownVal(cty.String)
)

// buildObject returns a value of t in which only the given members are configured.
func buildObject(t *schema.Type, members map[string]cty.Value) cty.Value {
	values := make(map[string]cty.Value, len(t.Attributes))
	for _, a := range t.Attributes {
		value, configured := members[a.Name]
		switch {
		case a.PackageOnly:
			continue
		case configured:
		case a.Block:
			value = getZeroValue(&a.Type) // as Terraform sends an omitted block
		default:
			value = null
		}
		values[a.Name] = value
	}
	return cty.ObjectVal(values)
}

// getZeroValue returns "", 0, false or an empty collection. An object has no zero value, so the result is null.
func getZeroValue(t *schema.Type) cty.Value {
	switch t.Kind {
	case schema.String:
		return cty.StringVal("")
	case schema.Number:
		return cty.Zero
	case schema.Bool:
		return cty.False
	case schema.List, schema.Set:
		return cty.EmptyTupleVal
	case schema.Map:
		return cty.EmptyObjectVal
	default:
		return null
	}
}

// buildSample returns a known value that is not zero. It need not be valid.
func buildSample(t *schema.Type) cty.Value {
	switch inner := t.UnwrapCollections(); inner.Kind {
	case schema.String:
		return wrapInCollections(t, cty.StringVal("1")) // some strings encode numbers or booleans
	case schema.Number:
		return wrapInCollections(t, cty.NumberIntVal(1))
	case schema.Bool:
		return wrapInCollections(t, cty.True)
	case schema.Object:
		return wrapInCollections(t, buildObject(inner, nil))
	default:
		return null
	}
}

// wrapInCollections wraps inner, a value of t's innermost type, in single-element collections.
func wrapInCollections(t *schema.Type, inner cty.Value) cty.Value {
	switch {
	case t.Elem == nil:
		return inner
	case t.Kind == schema.Map:
		return cty.ObjectVal(map[string]cty.Value{"key": wrapInCollections(t.Elem, inner)})
	default:
		return cty.TupleVal([]cty.Value{wrapInCollections(t.Elem, inner)})
	}
}

func isAbsent(v cty.Value) bool { return !v.IsKnown() || v.IsNull() }

// isNonZero reports whether a decoded value is known and differs from its type's zero.
func isNonZero(v cty.Value) bool {
	switch {
	case isAbsent(v):
		return false
	case v.CanIterateElements():
		return v.LengthInt() > 0
	default:
		return !v.RawEquals(cty.StringVal("")) && !v.RawEquals(cty.Zero) && !v.RawEquals(cty.False)
	}
}
