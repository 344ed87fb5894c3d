package outputs

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func (w *Writer) writeScalar(n *jsontree.Node, position valueContext) bool {
	expectedKind := position.shape.Scalar
	switch {
	case n.Kind == jsontree.Number && (expectedKind == schema.String || expectedKind == schema.Number && !IsExactFloat64(n.Raw)):
		// Pulumi's numbers are float64, so only a string preserves every digit.
		w.writeBytes(position.isInput, jsontree.AppendString(nil, n.Raw)...)
		w.delta = append(w.delta, `{"num":{}}`...)
		if expectedKind == schema.Number {
			w.warnOnce(report.CodeNumberPrecision, "%s has more digits than a Pulumi number can represent, so it is stored exactly, as a string. "+
				"A provider may still round it: check it in the preview.")
		}
	case expectedKind == "" || expectedKind == ScalarKinds[n.Kind]:
		w.checkScalar(n)
		w.writeBytes(position.isInput, n.Raw...)
	default:
		converted, ok := ConvertScalar(n, expectedKind)
		if !ok {
			w.writeTypeMismatch(n)
			return false
		}
		return w.writeSubstitute(&converted, n, position)
	}
	return true
}

// ScalarKinds maps the kind of a JSON scalar to its schema kind.
var ScalarKinds = [...]schema.Kind{jsontree.Bool: schema.Bool, jsontree.Number: schema.Number, jsontree.String: schema.String}

// ConvertScalar converts n to expectedKind with Terraform's conversion rules. It returns false if that is impossible.
func ConvertScalar(n *jsontree.Node, expectedKind schema.Kind) (jsontree.Node, bool) {
	switch text := n.Text(); expectedKind {
	case schema.Bool:
		value, err := strconv.ParseBool(text)
		return jsontree.Node{Kind: jsontree.Bool, Raw: strconv.AppendBool(nil, value)}, err == nil
	case schema.Number:
		raw := jsontext.Value(text)
		return jsontree.Node{Kind: jsontree.Number, Raw: raw}, raw.Kind() == '0' && raw.IsValid() && strings.TrimSpace(text) == text
	default:
		return jsontree.NewString(text), true
	}
}

// IsExactFloat64 reports whether number round-trips through a float64 without loss.
func IsExactFloat64(number []byte) bool {
	const maxExactDigits = 15
	if len(number) <= maxExactDigits && !bytes.ContainsAny(number, "eE") {
		return true
	}
	float, err := strconv.ParseFloat(string(number), 64)
	if err != nil || math.IsInf(float, 0) {
		return false
	}
	// Terraform itself reads numbers to 512 bits.
	exact, _, err := big.ParseFloat(string(number), 10, 512, big.ToNearestEven)
	if err != nil {
		return false
	}
	back, _, err := big.ParseFloat(strconv.FormatFloat(float, 'g', -1, 64), 10, 512, big.ToNearestEven)
	return err == nil && exact.Cmp(back) == 0
}

// unknownMarkers are the sentinel strings with which Pulumi encodes unknown values.
var unknownMarkers = []string{
	"1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
	"04da6b54-80e4-46f7-96ec-b56ff0331ba9", "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
	"030794c1-ac77-496b-92df-f27374a8bd58", "e48ece36-62e2-4504-bad9-02848725956a",
	"dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
}

// checkScalar reports a scalar that Pulumi would decode as a different value.
func (w *Writer) checkScalar(n *jsontree.Node) {
	switch {
	case n.Kind == jsontree.String && len(n.Raw) == len(unknownMarkers[0])+2 && slices.Contains(unknownMarkers, n.Text()):
		w.reportReservedValue()
	case !IsRounded(n):
	case OverflowsFloat64(n.Raw):
		w.Diags.Errorf(report.CodeNumberPrecision, w.Address,
			"%s contains a number too large for Pulumi. Make it a string in Terraform and apply.", w.describePath())
	default:
		if len(w.path) > 0 && w.path[0].node != nil {
			w.Rounded = append(w.Rounded, string(w.path[0].node.Name()))
		}
		w.warnOnce(report.CodeNumberPrecision, "%s contains a number that exceeds float64 precision, and Pulumi will round it. "+
			"Make it a string in Terraform and apply, if every digit matters.")
	}
}

// IsRounded reports whether n is a number that Pulumi rounds unless it is stored as a string.
func IsRounded(n *jsontree.Node) bool { return n.Kind == jsontree.Number && !IsExactFloat64(n.Raw) }

// OverflowsFloat64 reports whether number is outside the range of a float64.
func OverflowsFloat64(number []byte) bool {
	_, err := strconv.ParseFloat(string(number), 64)
	return err != nil
}

func (w *Writer) checkKey(member *jsontree.Node) {
	if string(member.Name()) == secretjson.SignatureKey {
		w.reportReservedValue()
	}
}

// checkRawValue recursively checks a value that is written to the delta verbatim.
func (w *Writer) checkRawValue(n *jsontree.Node) {
	w.checkScalar(n)
	for i := range n.Children {
		w.checkKey(&n.Children[i])
		w.checkRawValue(&n.Children[i])
	}
}

func (w *Writer) reportReservedValue() {
	w.Diags.Errorf(report.CodeReservedValue, w.Address,
		"%s contains a marker that Pulumi reserves and would decode incorrectly. Change it in Terraform and apply.", w.describePath())
}

// warnOnce adds a warning about the current value, unless the object already has one with code.
func (w *Writer) warnOnce(code report.Code, format string) {
	if !slices.ContainsFunc(w.Diags, func(d report.Diagnostic) bool { return d.Is(code) }) {
		w.Diags.Warnf(code, w.Address, format, w.describePath())
	}
}
