package probe

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
)

var (
	choiceListPattern = regexp.MustCompile(`(?:to be one of|must be one of:|Valid Values:) \[([^\]]+)\]`)
	quotedChoice      = regexp.MustCompile(`"([^"]*)"`)
)

// probeChoices sets Choices on the object's computed strings, in which a provider may store a value that it rejects as an argument.
func (s scope) probeChoices(ctx context.Context) error {
	const noChoice = "no-such-choice"
	for _, a := range s.optional {
		if !a.Computed || a.Kind != schema.String {
			continue
		}
		values := samplePrerequisites(s.object, a)
		values[a.Name] = cty.StringVal(noChoice)
		diagnostics, err := s.validate(ctx, values)
		if err != nil {
			return err
		}
		diagnostics = slices.DeleteFunc(diagnostics, func(d diagnostic) bool { return !strings.Contains(d.text, noChoice) })
		// A second error means that the provider also accepts values in some other format.
		if len(diagnostics) == 1 {
			a.Choices = parseChoices(diagnostics[0].text)
		}
	}
	return nil
}

func parseChoices(text string) (choices []string) {
	list := choiceListPattern.FindStringSubmatch(text)
	if list == nil {
		return nil
	}
	for _, quoted := range quotedChoice.FindAllStringSubmatch(list[1], -1) {
		choices = append(choices, quoted[1])
	}
	if choices == nil {
		choices = strings.Fields(list[1])
	}
	// Some providers list them in a random order.
	return slices.Compact(slices.Sorted(slices.Values(choices)))
}
