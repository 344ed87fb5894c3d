package addr

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern selects instances as Terraform's -target does: a module selects every instance in it, and a resource or module
// without a key selects all of its instances. * matches any substring of a type, name or key, and [*] matches any key.
type Pattern struct {
	modules []stepPattern
	// resource is nil when the pattern names modules only.
	resource *resourcePattern
}

type stepPattern struct {
	name glob
	// key is nil if any key matches.
	key       glob
	stringKey bool
	// exactKey is set if the key contains a *, and matches that * literally.
	exactKey glob
}

type resourcePattern struct {
	resourceType glob
	stepPattern
}

// wildcardPlaceholder replaces * while a pattern is parsed as an address. It is a Unicode letter that addresses do not use.
const wildcardPlaceholder = "\U00020000"

// quotedOrAnyKey matches [*], and captures quoted keys, inside which [*] is literal text.
var quotedOrAnyKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`("(?:[^"\\]|\\.)*")|\[\*\]`) })

// ParsePattern parses text as a module or managed resource address that may contain wildcards.
func ParsePattern(text string) (Pattern, error) {
	withoutAnyKeys := quotedOrAnyKey().ReplaceAllString(text, "$1")
	parsed, err := ParseInstance(strings.ReplaceAll(withoutAnyKeys, "*", wildcardPlaceholder))
	if err != nil || parsed.Data {
		return Pattern{}, fmt.Errorf("%.200q is not the address of a module or a managed resource", text)
	}
	var p Pattern
	for m := parsed.Module; m != nil; m = m.Parent {
		p.modules = append([]stepPattern{newStepPattern(m.Name, m.Key)}, p.modules...)
	}
	if parsed.Type != "" {
		p.resource = &resourcePattern{newGlob(parsed.Type), newStepPattern(parsed.Name, parsed.Key)}
	}
	return p, nil
}

func newStepPattern(name string, key Key) stepPattern {
	step := stepPattern{name: newGlob(name), stringKey: key.IsString()}
	if key.IsSet() {
		step.key = newGlob(key.Text())
	}
	if strings.Contains(key.Text(), wildcardPlaceholder) {
		step.exactKey = newGlob(strings.ReplaceAll(key.Text(), wildcardPlaceholder, "*"))
	}
	return step
}

// PreferExactKeys returns p with each wildcard key made literal if that matches one of instances.
// An instance key may itself contain a *, as "*.example.com" does.
func (p Pattern) PreferExactKeys(instances iter.Seq[Instance]) Pattern {
	p.modules = slices.Clone(p.modules)
	var steps []*stepPattern
	for i := range p.modules {
		steps = append(steps, &p.modules[i])
	}
	if p.resource != nil {
		p.resource = new(*p.resource)
		steps = append(steps, &p.resource.stepPattern)
	}
	for _, step := range steps {
		if step.exactKey == nil {
			continue
		}
		wildcard := step.key
		step.key = step.exactKey
		if !p.matchesAny(instances) {
			step.key = wildcard
		}
	}
	return p
}

func (p Pattern) matchesAny(instances iter.Seq[Instance]) bool {
	for instance := range instances {
		if p.Matches(instance) {
			return true
		}
	}
	return false
}

// glob contains the literal substrings between the wildcards of a pattern.
type glob []string

func newGlob(text string) glob { return strings.Split(text, wildcardPlaceholder) }

func (g glob) matches(text string) bool {
	rest, found := strings.CutPrefix(text, g[0])
	if !found || len(g) == 1 {
		return found && rest == ""
	}
	for _, part := range g[1 : len(g)-1] {
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, g[len(g)-1])
}

func (s stepPattern) matches(name string, key Key) bool {
	return s.name.matches(name) && (s.key == nil || key.IsSet() && key.IsString() == s.stringKey && s.key.matches(key.Text()))
}

// Matches reports whether the pattern selects an instance.
func (p Pattern) Matches(instance Instance) bool {
	depth := instance.Module.Depth()
	if depth < len(p.modules) || p.resource != nil && depth > len(p.modules) {
		return false
	}
	for m := instance.Module; m != nil; m = m.Parent {
		if m.Depth() <= len(p.modules) && !p.modules[m.Depth()-1].matches(m.Name, m.Key) {
			return false
		}
	}
	return p.resource == nil || p.resource.resourceType.matches(instance.Type) && p.resource.matches(instance.Name, instance.Key)
}
