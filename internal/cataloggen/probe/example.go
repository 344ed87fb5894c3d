package probe

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

// example is a configuration of one type, extended according to the provider's errors until the provider accepts it.
type example struct {
	*validator
	// selected are the optional attributes that are set, at any depth.
	selected map[*schema.Attribute]bool
	// parents maps each attribute to its enclosing blocks.
	parents map[*schema.Attribute][]*schema.Attribute
	// all lists the attributes, each block before its members.
	all []*schema.Attribute
	// reported contains, by name, the values of read-only attributes whose format the provider validates.
	reported map[string]cty.Value
	// computesZeros is set after the provider rejects the non-zero synthetic values of computed attributes.
	computesZeros bool
}

// Deeper attributes are set only where they are required.
const exampleDepth = 4

func newExample(p *Provider, tfType string, r *schema.Resource, hints Values) *example {
	e := &example{
		validator: &validator{provider: p, tfType: tfType, resource: r, values: map[*schema.Attribute]cty.Value{}},
		selected:  map[*schema.Attribute]bool{}, parents: map[*schema.Attribute][]*schema.Attribute{}, reported: map[string]cty.Value{},
	}
	e.collectAttributes(nil, hints)
	return e
}

func (e *example) collectAttributes(ancestors []*schema.Attribute, hints Values) {
	for _, a := range listConfigurableAttributes(e.resource, e.getObjectType(ancestors)) {
		if len(ancestors) >= exampleDepth && !a.Required {
			continue
		}
		e.parents[a], e.all = ancestors, append(e.all, a)
		hint, isHinted := hints[a.Name]
		e.selected[a] = isHinted && !hint.IsNull()
		if isNested(a) {
			e.collectAttributes(append(slices.Clip(ancestors), a), hints.getBlockValues(a.Name))
		} else if e.selected[a] {
			e.values[a] = hint
		}
	}
}

func (e *example) getValue(ctx context.Context, a *schema.Attribute) cty.Value {
	return scope{validator: e.validator, ancestors: e.parents[a], object: e.getObjectType(e.parents[a])}.findValidValue(ctx, a)
}

func (e *example) buildConfig(ctx context.Context, t *schema.Type) cty.Value {
	members := map[string]cty.Value{}
	for _, a := range listConfigurableAttributes(e.resource, t) {
		switch {
		case !a.Required && !e.selected[a]:
		case isNested(a):
			members[a.Name] = wrapInCollections(&a.Type, e.buildConfig(ctx, a.UnwrapCollections()))
		default:
			members[a.Name] = e.getValue(ctx, a)
		}
	}
	return buildObject(t, members)
}

// listErrors returns the errors of validating the configuration, or else of planning it.
func (e *example) listErrors(ctx context.Context) (texts []string) {
	config := e.buildConfig(ctx, &e.resource.Type)
	found, err := e.provider.validateResource(ctx, e.tfType, config)
	for _, d := range found {
		texts = append(texts, strings.Join(d.path, ".")+": "+d.text)
	}
	if texts == nil && err == nil {
		_, err = e.provider.planResource(ctx, e.tfType, null, config)
	}
	if err != nil {
		return []string{err.Error()}
	}
	slices.Sort(texts)
	return texts
}

func (e *example) selectAttribute(a *schema.Attribute) {
	e.selected[a] = true
	for _, parent := range e.parents[a] {
		e.selected[parent] = true
	}
}

var (
	wordPattern     = regexp.MustCompile(`\w+`)
	conflictPattern = regexp.MustCompile(`(?i)conflicts with|only one of .* can be specified|cannot be (?:specified|set|configured)|[2-9] attributes specified`)
)

// repairConfig sets attributes that the errors name, until there is no error.
func (e *example) repairConfig(ctx context.Context) error {
	const maxRepairs = 10
	problems := e.listErrors(ctx)
	for range maxRepairs {
		if problems == nil {
			return nil
		}
		remaining, isFixed := e.fixFirstError(ctx, problems)
		if !isFixed {
			break
		}
		problems = remaining
	}
	return errors.New(strings.Join(problems, "; "))
}

// fixFirstError sets one attribute that eliminates problems[0], and returns the remaining errors.
func (e *example) fixFirstError(ctx context.Context, problems []string) (remaining []string, isFixed bool) {
	isSet := func(a *schema.Attribute) bool { return a.Required || e.selected[a] }
	words := wordPattern.FindAllString(problems[0], -1)
	named := slices.DeleteFunc(slices.Clone(e.all), func(a *schema.Attribute) bool {
		isInSetBlock := !slices.ContainsFunc(e.parents[a], func(parent *schema.Attribute) bool { return !isSet(parent) && !slices.Contains(words, parent.Name) })
		return isSet(a) || a.WriteOnly || !slices.Contains(words, a.Name) || !isInSetBlock
	})
	const maxAttempts = 8
	for _, a := range named[:min(len(named), maxAttempts)] {
		before := maps.Clone(e.selected)
		e.selectAttribute(a)
		remaining = e.listErrors(ctx)
		isNewConflict := func(problem string) bool {
			return conflictPattern.MatchString(problem) && !slices.Contains(problems, problem)
		}
		if !slices.Contains(remaining, problems[0]) && !slices.ContainsFunc(remaining, isNewConflict) {
			return remaining, true
		}
		e.selected = before
	}
	return problems, false
}

// addBlocks sets as many optional blocks as the provider accepts together. It reports whether it added any.
func (e *example) addBlocks(ctx context.Context, accept func() bool) (added bool) {
	tries := 25
	if countAttributes(&e.resource.Type) > hugeTypeAttributes {
		tries = 2
	}
	for _, a := range e.all {
		isOpen := !slices.ContainsFunc(e.parents[a], func(parent *schema.Attribute) bool { return !parent.Required && !e.selected[parent] })
		if !isNested(a) || a.Required || e.selected[a] || a.Name == "timeouts" || !isOpen || tries == 0 {
			continue
		}
		tries--
		before := maps.Clone(e.selected)
		e.selectAttribute(a)
		e.selectFirstMember(a)
		if e.repairConfig(ctx) == nil && accept() {
			added = true
		} else {
			e.selected = before
		}
	}
	return added
}

// selectFirstMember makes block non-empty, as blocks in real configurations usually are.
func (e *example) selectFirstMember(block *schema.Attribute) {
	members := listConfigurableAttributes(e.resource, block.UnwrapCollections())
	if slices.ContainsFunc(members, func(a *schema.Attribute) bool { return a.Required }) {
		return
	}
	if i := slices.IndexFunc(members, func(a *schema.Attribute) bool { return !isNested(a) && !a.WriteOnly && e.parents[a] != nil }); i >= 0 {
		e.selectAttribute(members[i])
	}
}
