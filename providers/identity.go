package providers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// observeLocation records that an instance is in a location: an account, a project, a subscription or a region.
func observeLocation(in *translate.Instance, topic, location string) {
	in.AddObservation(topic, location)
	in.AddObservation(topic+"="+location, in.Address)
}

// describeLocations names the instances that observeLocation recorded in the first of locations, and then any other locations.
func describeLocations(p *translate.Provider, topic string, locations []string) string {
	addresses := p.ListObservedValues(topic + "=" + locations[0])
	text := fmt.Sprintf("%s %s in %s", phrase.FormatShortList(addresses), phrase.SelectText(len(addresses) == 1, "is", "are"), locations[0])
	if len(locations) > 1 {
		text += ", and others in " + phrase.FormatShortList(locations[1:])
	}
	return text
}

// listOtherLocations returns the observed locations that are not among expected.
func listOtherLocations(p *translate.Provider, topic string, expected []string) []string {
	return slices.DeleteFunc(p.ListObservedValues(topic), func(location string) bool { return slices.Contains(expected, location) })
}

// hasArgument reports whether the configuration sets a top-level argument, to a known or an unknown value.
func hasArgument(in *translate.Instance, name string) bool {
	return in.Configured != nil && in.Configured.Arguments.FindMember(name) != nil && !in.IsUnset(name)
}

// inheritsSetting reports whether an attribute certainly takes its value from the provider setting of the same name.
func inheritsSetting(in *translate.Instance, name string) bool {
	a := in.Plan.Schema.Attribute(name)
	return a != nil && a.Computed && !a.ReadOnly && in.IsUnset(name) && !in.IsIgnored(name)
}

func isDecimal(text string) bool { return strings.Trim(text, "0123456789") == "" }
