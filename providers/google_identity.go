package providers

import (
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// googleLocationSettings are the provider settings that a resource inherits unless it has an argument of the same name.
var googleLocationSettings = []string{"project", "region", "zone"}

// observeGoogleLocation records the project, region and zone that a resource inherited from its provider.
func observeGoogleLocation(in *translate.Instance) {
	// An IAM resource is in the location of the object that it grants access to.
	if strings.Contains(in.Type(), "_iam_") {
		return
	}
	for _, name := range googleLocationSettings {
		// Some types store a path or a URL.
		location := path.Base(in.GetPublicText(name))
		if location != "." && !isDecimal(location) && inheritsSetting(in, name) && !isGoogleLocationDerived(in, name, location) {
			observeLocation(in, name, location)
		}
	}
}

// isGoogleLocationDerived reports whether another argument, such as the path of a parent, can have determined the attribute name.
func isGoogleLocationDerived(in *translate.Instance, name, location string) bool {
	if name != "project" && (hasArgument(in, "zone") || hasArgument(in, "location")) {
		return true
	}
	return slices.ContainsFunc(in.Attributes(), func(attribute jsontree.Node) bool {
		return attribute.Kind == jsontree.String && hasArgument(in, string(attribute.Name())) && strings.Contains("/"+attribute.Text(), "/"+location+"/")
	})
}

// checkGoogleLocation rejects a project, region or zone that contains none of the resources that inherit it.
func checkGoogleLocation(p *translate.Provider) {
	for _, name := range googleLocationSettings {
		locations := p.ListObservedValues(name)
		matches := func() bool {
			// A project number cannot be compared with a project ID.
			configured := path.Base(strings.Join(p.ListStrings(name, ""), ""))
			return configured == "." || isDecimal(configured) || slices.Contains(locations, configured)
		}
		if len(locations) == 1 && !matches() {
			p.InferDefaultedSetting(name, locations[0], "all of the provider's resources are in that location")
		}
		if len(locations) == 0 || matches() {
			continue
		}
		code := report.CodeRegionMismatch
		if name == "project" {
			code = report.CodeAccountMismatch
		}
		p.RejectSetting(translate.Mismatch{
			Code: code, Setting: name, Configured: "is " + p.ListStrings(name, "")[0], Evidence: describeLocations(p, name, locations),
		})
	}
}
