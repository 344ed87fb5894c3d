package functions

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

func encodeExpr(args []cty.Value) (cty.Value, error) {
	if args[0].IsNull() {
		return cty.NilVal, errVersionDependent
	}
	return cty.StringVal(string(hclwrite.TokensForValue(args[0]).Bytes())), nil
}

func encodeTfvars(args []cty.Value) (cty.Value, error) {
	switch {
	case args[0].Type().IsMapType():
		return cty.NilVal, errVersionDependent
	case !args[0].Type().IsObjectType():
		return cty.NilVal, errors.New("the argument must be an object")
	case args[0].LengthInt() > maxPairwise:
		return cty.NilVal, ErrUnknown
	}
	file := hclwrite.NewEmptyFile()
	for name, value := range args[0].Elements() {
		if !hclsyntax.ValidIdentifier(name.AsString()) {
			return cty.NilVal, errors.New("an object key is not a valid variable name")
		}
		file.Body().SetAttributeValue(name.AsString(), value)
	}
	return cty.StringVal(string(file.Bytes())), nil
}

func decodeTfvars(args []cty.Value) (cty.Value, error) {
	source := []byte(args[0].AsString())
	if len(source) > maxValues || !isSafeToEvaluate(source) {
		return cty.NilVal, ErrUnknown
	}
	file, diags := hclsyntax.ParseConfig(source, "", hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	attributes, diags := file.Body.JustAttributes()
	values := make(map[string]cty.Value, len(attributes))
	for name, attribute := range attributes {
		value, more := attribute.Expr.Value(nil)
		values[name], diags = value, diags.Extend(more)
	}
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return cty.ObjectVal(values), nil
}

// isSafeToEvaluate reports whether source has no loop, deep nesting or oversized number, which could make evaluation unbounded.
func isSafeToEvaluate(source []byte) bool {
	tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos)
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth--
		case hclsyntax.TokenTemplateControl:
			return false
		case hclsyntax.TokenIdent:
			if string(token.Bytes) == "for" {
				return false
			}
		case hclsyntax.TokenNumberLit, hclsyntax.TokenQuotedLit:
			if isOversizedNumberString(cty.StringVal(string(token.Bytes))) {
				return false
			}
		}
		if depth > maxDepth {
			return false
		}
	}
	return true
}
