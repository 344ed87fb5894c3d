package functions

import (
	"net/url"
	"path"
	"strings"
	"sync"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// getPureFunctions returns the functions that read no file, by name.
var getPureFunctions = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{"convert": newConvertFunction()}
	for _, group := range []map[string]builtin{listNumericFunctions(), listStringFunctions(), listCollectionFunctions(), listEncodingFunctions(), listAssumeFunctions(), listMiscFunctions()} {
		for name, b := range group {
			table[name] = b.buildFunction()
		}
	}
	return table
})

func listNumericFunctions() map[string]builtin {
	return map[string]builtin{
		"abs":      wrapLibraryFunction(stdlib.AbsoluteFunc),
		"ceil":     wrapLibraryFunction(stdlib.CeilFunc),
		"floor":    wrapLibraryFunction(stdlib.FloorFunc),
		"log":      wrapLibraryFunction(stdlib.LogFunc),
		"max":      wrapLibraryFunction(stdlib.MaxFunc),
		"min":      wrapLibraryFunction(stdlib.MinFunc),
		"parseint": wrapLibraryFunction(stdlib.ParseIntFunc).addGuard(isParseIntTooLarge),
		"pow":      wrapLibraryFunction(stdlib.PowFunc),
		"signum":   wrapLibraryFunction(stdlib.SignumFunc).addGuard(isSignumVersionDependent),
		"sum":      {params: listTypes(cty.DynamicPseudoType), call: evalSum},
	}
}

func listStringFunctions() map[string]builtin {
	return map[string]builtin{
		"chomp":       wrapLibraryFunction(stdlib.ChompFunc),
		"endswith":    wrapStringPredicate(strings.HasSuffix),
		"format":      wrapLibraryFunction(stdlib.FormatFunc).addGuard(isFormatTooLarge),
		"formatlist":  wrapLibraryFunction(stdlib.FormatListFunc).addGuard(isFormatListTooLarge),
		"indent":      wrapLibraryFunction(stdlib.IndentFunc).addGuard(isIndentTooLarge),
		"join":        wrapLibraryFunction(stdlib.JoinFunc).addGuard(isJoinTooLarge),
		"lower":       wrapLibraryFunction(stdlib.LowerFunc),
		"regex":       wrapLibraryFunction(stdlib.RegexFunc).addGuard(isRegexTooLarge),
		"regexall":    wrapLibraryFunction(stdlib.RegexAllFunc).addGuard(isRegexAllTooLarge),
		"replace":     {params: listTypes(cty.String, cty.String, cty.String), call: evalReplace},
		"split":       wrapLibraryFunction(stdlib.SplitFunc).addGuard(isSplitTooLarge),
		"startswith":  wrapStringPredicate(strings.HasPrefix),
		"strcontains": wrapStringPredicate(strings.Contains),
		"strrev":      wrapLibraryFunction(stdlib.ReverseFunc),
		"substr":      wrapLibraryFunction(stdlib.SubstrFunc),
		"title":       wrapLibraryFunction(stdlib.TitleFunc),
		"trim":        wrapLibraryFunction(stdlib.TrimFunc),
		"trimprefix":  wrapLibraryFunction(stdlib.TrimPrefixFunc),
		"trimspace":   wrapLibraryFunction(stdlib.TrimSpaceFunc),
		"trimsuffix":  wrapLibraryFunction(stdlib.TrimSuffixFunc),
		"upper":       wrapLibraryFunction(stdlib.UpperFunc),
	}
}

func listCollectionFunctions() map[string]builtin {
	anyType, list := cty.DynamicPseudoType, cty.List(cty.DynamicPseudoType)
	return map[string]builtin{
		"alltrue":         newBoolReduction(false),
		"anytrue":         newBoolReduction(true),
		"chunklist":       wrapLibraryFunction(stdlib.ChunklistFunc),
		"coalesce":        {variadicType: anyType, call: evalCoalesce, allowsNull: true, allowsUnknown: true},
		"coalescelist":    wrapLibraryFunction(stdlib.CoalesceListFunc),
		"compact":         wrapLibraryFunction(stdlib.CompactFunc),
		"concat":          wrapLibraryFunction(stdlib.ConcatFunc),
		"contains":        {params: listTypes(anyType, anyType), call: evalContains, allowsNull: true, allowsUnknown: true},
		"distinct":        wrapLibraryFunction(stdlib.DistinctFunc).addGuard(isDistinctTooLarge),
		"element":         wrapLibraryFunction(stdlib.ElementFunc),
		"flatten":         wrapLibraryFunction(stdlib.FlattenFunc),
		"index":           {params: listTypes(anyType, anyType), call: evalIndex, allowsUnknown: true},
		"keys":            wrapLibraryFunction(stdlib.KeysFunc),
		"length":          {params: listTypes(anyType), call: evalLength, allowsUnknown: true, skipsSizeCheck: true},
		"lookup":          {params: listTypes(anyType, cty.String), variadicType: anyType, call: evalLookup, allowsNull: true, allowsUnknown: true, skipsSizeCheck: true},
		"matchkeys":       {params: listTypes(list, list, list), call: evalMatchKeys},
		"merge":           wrapLibraryFunction(stdlib.MergeFunc),
		"one":             {params: listTypes(anyType), call: evalOne, allowsUnknown: true},
		"range":           wrapLibraryFunction(stdlib.RangeFunc), // Like Terraform, it fails beyond 1024 elements.
		"reverse":         wrapLibraryFunction(stdlib.ReverseListFunc),
		"setintersection": wrapLibraryFunction(stdlib.SetIntersectionFunc),
		"setproduct":      {variadicType: anyType, call: evalSetProduct, allowsUnknown: true},
		"setsubtract":     wrapLibraryFunction(stdlib.SetSubtractFunc),
		"setunion":        wrapLibraryFunction(stdlib.SetUnionFunc),
		"slice":           wrapLibraryFunction(stdlib.SliceFunc),
		"sort":            wrapLibraryFunction(stdlib.SortFunc),
		"transpose":       {params: listTypes(cty.Map(cty.List(cty.String))), call: evalTranspose},
		"values":          wrapLibraryFunction(stdlib.ValuesFunc),
		"zipmap":          wrapLibraryFunction(stdlib.ZipmapFunc),

		"tobool":   newConversionFunction(cty.Bool),
		"tolist":   newConversionFunction(list),
		"tomap":    newConversionFunction(cty.Map(anyType)),
		"tonumber": newConversionFunction(cty.Number),
		"toset":    newConversionFunction(cty.Set(anyType)),
		"tostring": newConversionFunction(cty.String),
	}
}

func listEncodingFunctions() map[string]builtin {
	table := map[string]builtin{
		"base64decode":     wrapUnaryStringFunction(decodeBase64),
		"base64encode":     wrapUnaryStringFunction(addNilError(encodeBase64)),
		"base64gunzip":     wrapUnaryStringFunction(decodeBase64Gzip),
		"base64gzip":       wrapUnaryStringFunction(encodeBase64Gzip),
		"csvdecode":        wrapLibraryFunction(stdlib.CSVDecodeFunc).addGuard(isCSVTooLarge),
		"jsondecode":       wrapLibraryFunction(stdlib.JSONDecodeFunc).addGuard(isJSONTooLarge),
		"jsonencode":       wrapLibraryFunction(stdlib.JSONEncodeFunc),
		"rsadecrypt":       wrapBinaryStringFunction(decryptRSA),
		"textdecodebase64": wrapBinaryStringFunction(decodeTextBase64),
		"textencodebase64": wrapBinaryStringFunction(encodeTextBase64),
		"urldecode":        wrapUnaryStringFunction(url.QueryUnescape),
		"urlencode":        wrapUnaryStringFunction(addNilError(url.QueryEscape)),
		"uuidv5":           wrapBinaryStringFunction(generateUUIDv5),
		"yamldecode":       wrapLibraryFunction(yaml.YAMLDecodeFunc).addGuard(isYAMLTooLarge),
		"yamlencode":       wrapLibraryFunction(yaml.YAMLEncodeFunc),

		"provider::terraform::decode_tfvars": {params: listTypes(cty.String), call: decodeTfvars},
		"provider::terraform::encode_expr":   {params: listTypes(cty.DynamicPseudoType), call: encodeExpr, allowsNull: true},
		"provider::terraform::encode_tfvars": {params: listTypes(cty.DynamicPseudoType), call: encodeTfvars},
	}
	for _, name := range []string{"md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"} {
		found, _ := findDigest(name)
		table[name] = wrapUnaryStringFunction(addNilError(found.hashString))
	}
	return table
}

func listMiscFunctions() map[string]builtin {
	return map[string]builtin{
		"cidrcontains": {params: listTypes(cty.String, cty.String), call: evalCIDRContains},
		"cidrhost":     {params: listTypes(cty.String, cty.Number), call: evalCIDRHost},
		"cidrnetmask":  wrapUnaryStringFunction(formatNetmask),
		"cidrsubnet":   {params: listTypes(cty.String, cty.Number, cty.Number), call: evalCIDRSubnet},
		"cidrsubnets":  {params: listTypes(cty.String), variadicType: cty.Number, call: evalCIDRSubnets},

		"formatdate": wrapLibraryFunction(stdlib.FormatDateFunc),
		"timeadd":    wrapLibraryFunction(stdlib.TimeAddFunc),
		"timecmp":    {params: listTypes(cty.String, cty.String), call: evalTimeCmp},

		"abspath":    wrapUnaryStringFunction(resolveAbsolutePath),
		"basename":   wrapUnaryStringFunction(addNilError(path.Base)),
		"dirname":    wrapUnaryStringFunction(addNilError(path.Dir)),
		"pathexpand": wrapUnaryStringFunction(expandPath),

		"bcrypt":        {params: listTypes(cty.String), variadicType: cty.Number, call: returnUnknownString},
		"plantimestamp": {call: returnUnknownString},
		"timestamp":     {call: returnUnknownString},
		"uuid":          {call: returnUnknownString},
	}
}

func listTypes(list ...cty.Type) []cty.Type { return list }

// returnUnknownString implements the functions whose result depends on the clock or on randomness.
func returnUnknownString([]cty.Value) (cty.Value, error) { return cty.UnknownVal(cty.String), nil }
