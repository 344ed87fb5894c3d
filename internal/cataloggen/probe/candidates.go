package probe

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

const (
	syntheticUUID          = "12345678-1234-4876-8563-123456789012"
	syntheticResourceGroup = "/subscriptions/00000000-0000-0000-0000-000000000002/resourceGroups/example"
)

// formats are sample strings in formats that providers often require. keyword selects one by an attribute name or an error message.
var formats = []struct{ keyword, text string }{
	{"", "example"},
	{"arn", "arn:aws:iam::123456789012:role/example"},
	{"polic", `{"Statement":[{"Action":"*","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`},
	{"json", `{"example":"example"}`},
	{"content", `{"example":"example"}`},
	{"json", `[]`},
	{"uuid", syntheticUUID},
	{"guid", syntheticUUID},
	{"account", "123456789012"},
	{"cidr", "10.0.0.0/16"},
	{"cidr", "2001:db8::/56"},
	{"ip", "10.0.0.1"},
	{"ip", "2001:db8::1"},
	{"url", "https://example.com"},
	{"uri", "s3://example/example"},
	{"uri", "gs://example/example"},
	{"time", "2030-01-01T00:00:00Z"},
	{"date", "2030-01-01"},
	{"duration", "PT1H"},
	{"duration", "P7D"},
	{"duration", "3600s"},
	{"time", "01:00"},
	{"time", "01:00:00"},
	{"zone", "UTC"},
	{"rfc3339", "2030-01-01T00:00:00Z"},
	{"pool", "us-east-1_example"},
	{"engine", "aurora-mysql"},
	{"email", "someone@example.com"},
	{"base64", "ZXhhbXBsZQ=="},
	{"domain", "example.com"},
	{"region", "us-east-1"},
	{"path", "/example/"},
	{"password", "Made-up-Pa55word!"},
	{"version", "1.0.0"},
	{"vault", "https://example.vault.azure.net/keys/example/fdf067c93bbb4b22bff4d8b7a9a56217"},
	{"vault", "https://example.vault.azure.net/secrets/example/fdf067c93bbb4b22bff4d8b7a9a56217"},
	{"subscription", syntheticResourceGroup},
	{"project", "projects/example/locations/us-central1/examples/example"},
	{"", "1"},
	{"", "true"},
	{"", "Example"},
	{"", "example-name-1"},
	{"", "EXAMPLE"},
	{"", "ex"},
}

var (
	choicesPattern = regexp.MustCompile(`(?i)(?:one of|valid values?(?: are|:)|allowed values(?: are)?|must be either)[^\w\["'` + "`]*" +
		`(?:the following\W*|\[\]string\{)?\[?\s*(?:"([^"]+)"|` + "[`']?" + `([\w.:/*-]+))`)
	numberPattern = regexp.MustCompile(`-?\d+(?:\.\d+)?`)
	prefixPattern = regexp.MustCompile(`must (?:begin|start) with .([\w/:-]+).`)
	lengthPattern = regexp.MustCompile(`(?i)length|characters`)
	regexpPattern = regexp.MustCompile(`(?:regexp|regular expression|match|pattern)\W{0,3}?\(?("(?:[^"\\]|\\.)+")|(\^\S+\$)`)
	// azurerm's error contains a well-formed example ID, or the name of the missing segment.
	exampleIDPattern      = regexp.MustCompile(`ID that matched[^/]*(/\S+)`)
	missingSegmentPattern = regexp.MustCompile("ID was missing the [`'](\\w+)[`']")
)

// listInitialCandidates returns the values to try for a scalar, most likely first.
func listInitialCandidates(kind schema.Kind, name string) []cty.Value {
	switch kind {
	case schema.Bool:
		return []cty.Value{cty.True, cty.False}
	case schema.Number:
		return []cty.Value{cty.NumberIntVal(1), cty.NumberIntVal(60), cty.NumberIntVal(1024), cty.Zero}
	default:
		candidates := listCandidatesByKeyword(name[strings.LastIndexByte(name, '_')+1:], strings.HasPrefix)
		for _, format := range formats {
			candidates = append(candidates, cty.StringVal(format.text))
		}
		return candidates
	}
}

func listCandidatesByKeyword(text string, matches func(text, cue string) bool) (candidates []cty.Value) {
	for _, format := range formats {
		if format.keyword != "" && matches(strings.ToLower(text), format.keyword) {
			candidates = append(candidates, cty.StringVal(format.text))
		}
	}
	return candidates
}

// deriveCandidates returns the values to try next, derived from problem, the error message for the value rejected.
func deriveCandidates(rejected cty.Value, problem string) (candidates []cty.Value) {
	numbers := numberPattern.FindAllString(problem, -1)
	if rejected.Type() != cty.String {
		for _, number := range numbers {
			candidates = append(candidates, cty.MustParseNumberVal(number))
		}
		return candidates
	}
	add := func(text string) { candidates = append(candidates, cty.StringVal(text)) }
	if match := exampleIDPattern.FindStringSubmatch(problem); match != nil {
		add(match[1])
	}
	if match := missingSegmentPattern.FindStringSubmatch(problem); match != nil {
		add(appendIDSegment(rejected.AsString(), match[1]))
	}
	for _, match := range choicesPattern.FindAllStringSubmatch(problem, -1) {
		add(match[1] + match[2])
	}
	if match := prefixPattern.FindStringSubmatch(problem); match != nil {
		add(match[1] + "example")
	}
	for _, match := range regexpPattern.FindAllStringSubmatch(problem, -1) {
		pattern, _ := strconv.Unquote(match[1])
		if parsed, err := syntax.Parse(pattern+match[2], syntax.Perl); err == nil {
			add(generateMatch(parsed))
		}
	}
	for _, number := range numbers {
		const longest = 64
		if length, _ := strconv.Atoi(number); length > 0 && length <= longest && lengthPattern.MatchString(problem) {
			add(strings.Repeat("a", length))
		}
	}
	return candidates
}

func appendIDSegment(id, part string) string {
	if !strings.Contains(id, "/providers/") {
		id = syntheticResourceGroup + "/providers/Microsoft.Example"
	}
	return id + "/" + part + "/example"
}

// generateMatch returns a short string that matches pattern.
func generateMatch(pattern *syntax.Regexp) string {
	switch pattern.Op { //nolint:exhaustive // the others match the empty text
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		for _, preferred := range "a1A" {
			for i := 0; i < len(pattern.Rune); i += 2 {
				if pattern.Rune[i] <= preferred && preferred <= pattern.Rune[i+1] {
					return string(preferred)
				}
			}
		}
		return string(pattern.Rune[:min(1, len(pattern.Rune))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCapture, syntax.OpAlternate, syntax.OpPlus, syntax.OpStar:
		return generateMatch(pattern.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(generateMatch(pattern.Sub[0]), pattern.Min)
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(generateMatch(part))
		}
		return text.String()
	default:
		return ""
	}
}
