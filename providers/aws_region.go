package providers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
)

// The topics of a resource's region, besides "region", which has all of them.
const (
	// awsInheritedRegion is certainly the provider's: the resource sets none.
	awsInheritedRegion = "inherited region"
	// awsAmbiguousRegion is either the provider's or the resource's own, since there is no configuration.
	awsAmbiguousRegion = "ambiguous region"
)

// awsTargetRegionTypes have a region attribute that refers to another object, and not to their own location.
var awsTargetRegionTypes = []string{
	"aws_cloudformation_stack_set_instance", "aws_config_aggregate_authorization", "aws_dx_hosted_connection", "aws_servicequotas_template",
}

var awsZone = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+){1,2}-\d+`) })

// addAWSRegion adds the region that provider 6 expects on every regional type
// and that earlier versions did not store. Without it, each resource previews as
// an update. Global types have no such attribute, and get none.
func addAWSRegion(in *translate.Instance) {
	a := in.Plan.Schema.Attribute("region")
	if a == nil || a.Kind != schema.String || !a.Computed || a.ReadOnly {
		return
	}
	if !in.Attribute("region").IsEmpty() {
		if region := in.GetPublicText("region"); region != "" {
			observeAWSRegion(in, region, inheritsSetting(in, "region"))
		}
		return
	}
	region, _ := parseARNAttribute(in)
	if region == "" {
		region = awsZone().FindString(in.GetPublicText("availability_zone"))
	} else if !hasOwnARN(in) && in.GetProviderSetting("region") != "" {
		// The ARN can be that of an object in another region.
		region = ""
	}
	if region != "" {
		// Before provider 6, a resource could not set a region.
		observeAWSRegion(in, region, hasOwnARN(in) && !hasArgument(in, "region"))
	} else if region = in.GetProviderSetting("region"); region == "" {
		in.Warnf(report.CodeUnknownRegion, "The state predates the region attribute, and the resource's region cannot be inferred, "+
			"so the resource will preview as an update. Pass --provider-config '%s:region=REGION'.", in.Provider.Address)
		return
	}
	in.SetAttribute("region", jsontree.NewString(region))
}

func observeAWSRegion(in *translate.Instance, region string, isInherited bool) {
	in.AddObservation("region", region)
	switch {
	case slices.Contains(awsTargetRegionTypes, in.Type()):
	case isInherited:
		observeLocation(in, awsInheritedRegion, region)
	case in.Configured == nil:
		observeLocation(in, awsAmbiguousRegion, region)
	}
}

// resolveAWSRegion infers a configuration's region from its resources, and rejects a region that contradicts them.
func resolveAWSRegion(p *translate.Provider) {
	topic := awsInheritedRegion
	if p.ListObservedValues(topic) == nil {
		topic = awsAmbiguousRegion
	}
	regions := p.ListObservedValues(topic)
	if regions == nil && !p.HasSetting("region") {
		// Every resource sets its own region, but the provider needs one too.
		regions = p.ListObservedValues("region")
	}
	if len(regions) == 1 {
		p.InferDefaultedSetting("region", regions[0], "all of the provider's resources are in that region")
	}
	configured := p.ListStrings("region", "")
	others := listOtherLocations(p, topic, configured)
	switch {
	case configured == nil && len(regions) > 1 && topic == awsInheritedRegion:
		p.Diags.Errorf(report.CodeMixedRegions, p.Address, "The resources set no region, but %s. Any one provider region would replace some of them. "+
			"In Terraform, give each region its own provider configuration, or set region on those resources.", describeLocations(p, topic, regions))
	case configured == nil && len(regions) > 1:
		p.Diags.Warnf(report.CodeMixedRegions, p.Address, "The resources are in several regions (%s), so the provider's region is unknown. "+
			"Pass --provider-config '%s:region=REGION'.", strings.Join(regions, ", "), p.Address)
	case configured == nil, len(others) == 0:
	case topic == awsInheritedRegion:
		p.RejectSetting(translate.Mismatch{
			Code: report.CodeRegionMismatch, Setting: "region", Configured: "is " + configured[0], Evidence: describeLocations(p, topic, others),
		})
	case len(others) == len(regions):
		p.RejectSetting(translate.Mismatch{
			Code: report.CodeRegionMismatch, Setting: "region", Configured: "is " + configured[0], Evidence: describeLocations(p, topic, others),
			Alternative: "If every resource sets its own region, pass the Terraform directory with --config.",
		})
	}
}
