package module

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
)

// maxNesting prevents a stack overflow in HCL's recursive parsers.
const maxNesting = 10_000

// Parse parses text as JSON or native syntax, depending on the extension of name. The returned file is never nil.
func Parse(name string, text []byte) (*hcl.File, hcl.Diagnostics) {
	switch {
	case exceedsMaxNesting(text):
		return &hcl.File{Body: new(hclsyntax.Body)}, newNestingError()
	case isJSON(name):
		return hcljson.Parse(text, name)
	}
	return hclsyntax.ParseConfig(text, name, hcl.InitialPos)
}

func isJSON(name string) bool { return strings.HasSuffix(name, ".json") }

func newNestingError() hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: fmt.Sprintf("nesting depth exceeds %d", maxNesting)}}
}

// exceedsMaxNesting counts open brackets and consecutive unary operators. It also counts those in strings; maxNesting allows for that.
func exceedsMaxNesting(text []byte) bool {
	brackets, operators := 0, 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets = max(brackets-1, 0)
		case '!', '-':
			operators++
		case ' ', '\t':
		default:
			operators = 0
		}
		if brackets+operators > maxNesting {
			return true
		}
	}
	return false
}

// parseSource parses a Terraform file, and validates the label count of the top-level blocks that Terraform defines.
func parseSource(name string, text []byte) (*Block, hcl.Diagnostics) {
	if isJSON(name) {
		body, diags := parseJSON(name, text)
		if diags.HasErrors() {
			return nil, diags
		}
		return convertJSONBody("", body, fileLayout)
	}
	file, diags := Parse(name, text)
	body, isNative := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !isNative {
		return nil, diags
	}
	for _, b := range body.Blocks {
		if shape, known := fileLayout[b.Type]; known && len(b.Labels) != shape.labels {
			return nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Wrong number of labels for " + b.Type, Subject: &b.TypeRange}}
		}
	}
	return convertNativeBody(body), nil
}

func parseJSON(name string, text []byte) (hcl.Expression, hcl.Diagnostics) {
	if exceedsMaxNesting(text) {
		return nil, newNestingError()
	}
	return hcljson.ParseExpression(text, name)
}

// formatParseError formats diags[0] without its Detail, which may quote the file content.
func formatParseError(name string, diags hcl.Diagnostics) error {
	if subject := diags[0].Subject; subject != nil {
		sourceRange := ConvertRange(name, *subject)
		return &SourceError{sourceRange, fmt.Sprintf("%s does not parse (%s)", sourceRange, diags[0].Summary)}
	}
	return fmt.Errorf("%s does not parse (%s)", name, diags[0].Summary)
}
