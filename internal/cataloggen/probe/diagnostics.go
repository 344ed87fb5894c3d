package probe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
)

// namePath is the attribute names that lead to a value, without indexes or keys.
type namePath []string

func newNamePath(path *tfplugin5.AttributePath) namePath {
	var names namePath
	for _, step := range path.GetSteps() {
		if name := step.GetAttributeName(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// diagnostic is an error that a provider reports.
type diagnostic struct {
	// path ends at the first set, whose elements the protocol cannot address. Version 1 of the plugin SDK reports no path.
	path namePath
	// text is the summary and the detail.
	text string
}

func filterErrors(diagnostics []*tfplugin5.Diagnostic) []diagnostic {
	var found []diagnostic
	for _, d := range diagnostics {
		if d.GetSeverity() != tfplugin5.Diagnostic_ERROR {
			continue
		}
		found = append(found, diagnostic{path: newNamePath(d.GetAttribute()), text: d.GetSummary() + ": " + d.GetDetail()})
	}
	return found
}

func (d diagnostic) equal(other diagnostic) bool {
	return d.text == other.text && slices.Equal(d.path, other.path)
}

// relation specifies that each of subjects excludes, or requires, each of others.
type relation struct {
	excludes         bool
	subjects, others []namePath
}

// relationPatterns match the relation errors of the plugin SDK and of the plugin framework's validators.
// A pattern without a subject group relates all the listed attributes to each other.
var relationPatterns = []struct {
	excludes bool
	pattern  *regexp.Regexp
}{
	{true, regexp.MustCompile(`"(?P<subject>[\w.]+)": conflicts with (?P<others>[\w.]+)`)},
	{true, regexp.MustCompile("\": only one of `(?P<others>[\\w.,]+)` can be specified")},
	{false, regexp.MustCompile("\"(?P<subject>[\\w.]+)\": all of `(?P<others>[\\w.,]+)` must be specified")},
	{true, regexp.MustCompile(`Attribute "(?P<others>.+)" cannot be specified when "(?P<subject>.+)" is specified`)},
	{false, regexp.MustCompile(`Attribute "(?P<others>.+)" must be specified when "(?P<subject>.+)" is specified`)},
	{true, regexp.MustCompile(`\d+ attributes specified when (?:one \(and only one\)|at most one|only one) of \[(?P<peers>.+)\] is`)},
	{true, regexp.MustCompile(`(?:These attributes cannot be configured together|(?:Exactly|At most) one of these attributes (?:must|can) be configured): \[(?P<others>.+)\]`)},
	{false, regexp.MustCompile(`These attributes must be configured together: \[(?P<others>.+)\]`)},
}

// parseRelation returns the relation that d states, if any.
func (d diagnostic) parseRelation() (relation, bool) {
	for _, w := range relationPatterns {
		match := w.pattern.FindStringSubmatch(d.text)
		if match == nil {
			continue
		}
		r := relation{excludes: w.excludes}
		for i, group := range w.pattern.SubexpNames() {
			switch group {
			case "subject":
				r.subjects = parsePaths(match[i])
			case "others":
				r.others = parsePaths(match[i])
			case "peers":
				// The list omits the attribute that declares the validator, but a relative path expression starts with that attribute.
				holder, _, _ := strings.Cut(match[i], ".<")
				r.others = slices.Concat(parsePaths(match[i]), parsePaths(holder), []namePath{d.path})
			}
		}
		if r.subjects == nil {
			r.subjects = r.others
		}
		return r, true
	}
	return relation{}, false
}

var (
	combinationPattern = regexp.MustCompile("(?i)combination|missing (?:required|attribute|configuration)|` must be specified")
	tooFewItems        = regexp.MustCompile(`requires \d+ item minimum`)
)

var oneOfPattern = regexp.MustCompile("\": one of `([\\w.,]+)` must be specified")

// parseAlternatives returns the attributes of which d requires at least one.
func (d diagnostic) parseAlternatives() []namePath {
	if match := oneOfPattern.FindStringSubmatch(d.text); match != nil {
		return parsePaths(match[1])
	}
	return nil
}

// isCombinationError reports whether d rejects the combination of attributes that are set, as opposed to one value.
func (d diagnostic) isCombinationError() bool {
	_, related := d.parseRelation()
	return related || combinationPattern.MatchString(d.text)
}

// parsePaths reads a comma-separated list of paths, in the plugin SDK's
// notation (a.0.b) or the framework's (a[0].b, and a[0].c.<.b for its sibling).
func parsePaths(list string) []namePath {
	var paths []namePath
	for text := range strings.SplitSeq(normalizeIndexes(list), ",") {
		var steps namePath
		for step := range strings.SplitSeq(text, ".") {
			if step == "<" {
				steps = steps[:max(len(steps)-1, 0)]
			} else {
				steps = append(steps, step)
			}
		}
		paths = append(paths, slices.DeleteFunc(steps, func(step string) bool {
			_, err := strconv.Atoi(step)
			return err == nil
		}))
	}
	return paths
}

// normalizeIndexes replaces every bracketed step, which may contain a whole set element, with ".0".
func normalizeIndexes(text string) string {
	var out strings.Builder
	depth := 0
	for _, r := range text {
		switch {
		case r == '[':
			if depth++; depth == 1 {
				out.WriteString(".0")
			}
		case r == ']':
			depth--
		case depth == 0:
			out.WriteRune(r)
		}
	}
	return out.String()
}
