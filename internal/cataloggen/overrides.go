package main

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// Override specifies exceptions to the automatic pairing that share one reason.
//
// An attribute's path is its Terraform type, or "provider", and the names that
// lead to it, joined by dots. In any path or token, * matches any text but a slash.
type Override struct {
	Reason string `json:"reason"`
	// Tokens pins Terraform types to Pulumi tokens.
	Tokens map[string]string `json:"tokens,omitempty"`
	// Unbridged lists Terraform types that are missing from the SDK.
	Unbridged []string `json:"unbridged,omitempty"`
	// Renames pins attributes to property names.
	Renames map[string]string `json:"renames,omitempty"`
	// Standard lists attributes that the SDK omits or misdescribes. They and
	// their members follow the bridge's standard rule.
	Standard []string `json:"standard,omitempty"`
	// ExtraClasses lists tokens that have no Terraform type.
	ExtraClasses []string `json:"extraClasses,omitempty"`
	// ExtraProperties lists properties that have no attribute, each as the path
	// of its parent and its Pulumi name.
	ExtraProperties []string `json:"extraProperties,omitempty"`
	// PackageOnly describes attributes that the package's own build of the provider adds, by their exact paths.
	PackageOnly map[string]schema.Attribute `json:"packageOnly,omitempty"`
}

// addPackageOnlyAttributes adds the attributes in o.PackageOnly to the types of provider.
func (o Override) addPackageOnlyAttributes(provider Provider) error {
	for _, path := range slices.Sorted(maps.Keys(o.PackageOnly)) {
		steps := strings.Split(path, ".")
		resource := provider.Resources[steps[0]]
		if resource == nil || len(steps) < 2 {
			return fmt.Errorf("the override for %s does not specify an attribute of a known resource type", path)
		}
		parent := &resource.Type
		for _, step := range steps[1 : len(steps)-1] {
			block := parent.Attribute(step)
			if block == nil {
				return fmt.Errorf("the override for %s names the missing block %s", path, step)
			}
			parent = block.UnwrapCollections()
		}
		added := o.PackageOnly[path]
		added.Name, added.PackageOnly = steps[len(steps)-1], true
		if parent.Attribute(added.Name) != nil {
			return fmt.Errorf("the override for %s is unused: the provider has that attribute", path)
		}
		*parent = schema.NewObject(append(parent.Attributes, &added))
	}
	return nil
}

type rule struct {
	pattern, value string
	used           bool
}

// ruleList is the entries of one kind, in the file's order.
type ruleList struct{ rules []*rule }

// lookup returns the value of the first entry that matches, and marks that entry used.
func (l *ruleList) lookup(name string) (value string, found bool) {
	for _, r := range l.rules {
		// A malformed pattern matches nothing, and is then reported as unused.
		if matched, _ := path.Match(r.pattern, name); matched {
			r.used = true
			return r.value, true
		}
	}
	return "", false
}

func (l *ruleList) hasMatch(name string) bool {
	_, found := l.lookup(name)
	return found
}

func (l *ruleList) addPatterns(patterns []string) {
	for _, pattern := range patterns {
		l.rules = append(l.rules, &rule{pattern: pattern})
	}
}

func (l *ruleList) addPairs(values map[string]string) {
	for _, pattern := range slices.Sorted(maps.Keys(values)) {
		l.rules = append(l.rules, &rule{pattern: pattern, value: values[pattern]})
	}
}

type overrideSet struct {
	tokens, unbridged, renames, standard, extraClasses, extraProperties ruleList
}

func newOverrideSet(overrides []Override) (*overrideSet, error) {
	set := new(overrideSet)
	for i, o := range overrides {
		if o.Reason == "" {
			return nil, fmt.Errorf("override %d specifies no reason", i+1)
		}
		set.tokens.addPairs(o.Tokens)
		set.unbridged.addPatterns(o.Unbridged)
		set.renames.addPairs(o.Renames)
		set.standard.addPatterns(o.Standard)
		set.extraClasses.addPatterns(o.ExtraClasses)
		set.extraProperties.addPatterns(o.ExtraProperties)
	}
	return set, nil
}

func (s *overrideSet) reportUnused() []error {
	var problems []error
	for _, list := range []ruleList{s.tokens, s.unbridged, s.renames, s.standard, s.extraClasses, s.extraProperties} {
		for _, r := range list.rules {
			if !r.used {
				problems = append(problems, fmt.Errorf("the override for %s is unused", r.pattern))
			}
		}
	}
	return problems
}
