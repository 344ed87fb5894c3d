package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/mapping"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// evaluator converts the provider responses for one stack into its Result.
type evaluator struct {
	Result
	target Target
	allow  finding.Allow
	// addresses maps URNs to Terraform addresses.
	addresses map[string]string
	// explained contains the providers and sessions whose findings have been added.
	explained map[*graph.Resource]map[*session]bool
}

func evaluateTarget(target Target, requests []*previewRequest, allow finding.Allow) Result {
	j := &evaluator{
		Result: Result{Project: target.Project, Stack: target.Stack, Findings: []finding.Finding{}},
		target: target, allow: allow, addresses: indexAddresses(target.Report), explained: map[*graph.Resource]map[*session]bool{},
	}
	if target.Checkpoint == nil {
		j.addFinding("", finding.NewStateNotConverted())
	}
	for _, q := range requests {
		j.evaluateProvider(q)
		j.evaluateResource(q)
	}
	j.Passed = !finding.HasError(j.Findings)
	return j.Result
}

func indexAddresses(converted *report.Report) map[string]string {
	addresses := map[string]string{}
	if converted == nil {
		return addresses
	}
	for _, p := range converted.Providers {
		addresses[p.URN] = p.Address
	}
	for _, r := range converted.Resources {
		addresses[r.URN] = r.Address
	}
	return addresses
}

func (j *evaluator) getAddress(r *graph.Resource) string { return cmp.Or(j.addresses[r.URN], r.URN) }

func (j *evaluator) addFinding(address string, f finding.Finding) {
	f.Address, f.Severity = address, cmp.Or(f.Severity, report.SeverityError)
	j.Findings = append(j.Findings, f)
}

func (j *evaluator) addAllowableFinding(r *graph.Resource, f finding.Finding) {
	j.addFinding(j.getAddress(r), j.allow.ApplyToFinding(j.getAddress(r), r.URN, f))
}

func (j *evaluator) addWarnings(r *graph.Resource, warnings []string) {
	for _, warning := range slices.Compact(slices.Sorted(slices.Values(warnings))) {
		j.addFinding(j.getAddress(r), finding.NewProviderWarning(redactMessage(warning, r)))
	}
}

func (j *evaluator) evaluateResource(q *previewRequest) {
	address := j.getAddress(q.Resource)
	j.addWarnings(q.Resource, q.response.Warnings)
	switch {
	case q.Delete:
		// Pulumi removes a retained resource from the state without deleting it.
		if !q.RetainOnDelete {
			j.Changed++
			j.addFinding(address, j.allow.NewDeposedFinding(address, q.URN))
		}
	case q.Provider == nil:
		j.Unchecked++
		j.addFinding(address, finding.Finding{Code: report.CodeUnchecked, Cause: "The checkpoint does not contain the resource's provider.", Remedy: "Convert again."})
	case isEncrypted(j.target, q.Resource):
		j.Unchecked++
		j.addFinding(address, finding.Finding{
			Code: report.CodeUnchecked, Cause: "The resource contains a secret that only the stack's secrets manager can decrypt.",
			Remedy: "Run `tfstate2pulumi verify` after the import.",
		})
	case errors.Is(q.err, errNoProvider):
		j.Unchecked++
	case isCrashOrTimeout(q.err), errors.Is(q.err, errTypeTimesOut):
		j.Unchecked++
		j.addFinding(address, newProcessFailureFinding(q.err, "the resource"))
	case q.err != nil:
		j.Changed++
		j.addRejection(q.Resource, provider.CheckFailure{Reason: q.err.Error()})
	case q.response.Failures != nil:
		j.Changed++
		for _, failure := range q.response.Failures {
			j.addRejection(q.Resource, failure)
		}
	case q.Taint:
		j.Changed++
		j.addAllowableFinding(q.Resource, finding.NewTainted())
	case q.session == nil, q.response.Op == preview.Same:
		j.Unchanged++
	default:
		j.Changed++
		j.addChange(q)
	}
}

func (j *evaluator) addChange(q *previewRequest) {
	change := newChange(q.response)
	change.IsFromConfig = j.isFromConfig()
	for _, f := range change.ListFindings() {
		j.addAllowableFinding(q.Resource, f)
	}
}

// isFromConfig reports whether the conversion read the Terraform configuration.
func (j *evaluator) isFromConfig() bool {
	return j.target.Report != nil && j.target.Report.Source.Config != ""
}

// addRejection omits the advice to convert the Terraform configuration if the conversion already read it.
func (j *evaluator) addRejection(r *graph.Resource, failure provider.CheckFailure) {
	f := newRejectionFinding(r, failure)
	if j.isFromConfig() {
		f.Remedy = "Correct the argument in the Terraform configuration, apply it, and convert again; or exclude the resource with --exclude."
	}
	j.addFinding(j.getAddress(r), f)
}

func newChange(response provider.PreviewResult) finding.Change {
	return finding.Change{Step: response.Step, Mappings: mapping.UnwrapAll(providers.Builtin())}
}

// evaluateProvider adds the findings for the provider of q, once for each provider and session.
func (j *evaluator) evaluateProvider(q *previewRequest) {
	s, p := q.session, q.Provider
	if s == nil || j.explained[p][s] {
		return
	}
	if j.explained[p] == nil {
		j.explained[p] = map[*session]bool{}
	}
	j.explained[p][s] = true
	known := len(j.Findings)
	j.addWarnings(p, s.configureResponse.Warnings)
	for _, f := range listProviderFindings(p, s) {
		j.addFinding(j.getAddress(p), f)
	}
	// One provider can run in two directories, and produce duplicate findings.
	added := slices.DeleteFunc(slices.Clone(j.Findings[known:]), func(f finding.Finding) bool {
		return slices.ContainsFunc(j.Findings[:known], func(old finding.Finding) bool { return old.Address == f.Address && old.Cause == f.Cause })
	})
	j.Findings = append(j.Findings[:known], added...)
}

func listProviderFindings(p *graph.Resource, s *session) []finding.Finding {
	const unchecked = ", so its resources were not checked."
	missing, isMissing := errors.AsType[*provider.NotInstalledError](s.failure)
	switch {
	case s.failure == nil && (s.configureResponse.Op == preview.Same || p.IsDefaultProvider()):
		return nil
	case s.failure == nil:
		change := newChange(s.configureResponse)
		change.URN = p.URN
		return []finding.Finding{change.NewProviderFinding()}
	case isMissing:
		return []finding.Finding{{Code: report.CodePluginMissing, Cause: missing.Error() + unchecked, Remedy: missing.Remedy}}
	case isCrashOrTimeout(s.failure):
		return []finding.Finding{newProcessFailureFinding(s.failure, "the provider's resources")}
	case !s.launched:
		return []finding.Finding{{
			Code: report.CodePluginMissing, Cause: fmt.Sprintf("The provider's plugin cannot be run (%v)%s", s.failure, unchecked),
			Remedy: "Install the plugin again, or convert again if the checkpoint was edited.",
		}}
	}
	failures := s.configureResponse.Failures
	if failures == nil {
		failures = []provider.CheckFailure{{Reason: s.failure.Error()}}
	}
	var findings []finding.Finding
	for _, failure := range failures {
		f := newRejectionFinding(p, failure)
		f.Code, f.Cause = report.CodeProviderUnusable, "The provider is missing a credential, or rejects a setting"+unchecked+" "+finding.QuoteMessage(redactMessage(failure.Reason, p))
		f.Remedy = "Set the credentials that Terraform used in the environment. For a setting, convert again with --provider-config."
		findings = append(findings, f)
	}
	return findings
}

func newProcessFailureFinding(err error, unchecked string) finding.Finding {
	f := finding.Finding{
		Code: report.CodeUnchecked, Cause: "The provider timed out, so " + unchecked + " could not be checked.",
		Remedy: "Check that the provider can reach its API, or raise --timeout.",
	}
	if errors.Is(err, provider.ErrCrashed) {
		f.Cause = "The provider crashed, so " + unchecked + " could not be checked. A preview is likely to crash too."
		f.Remedy = "Try another version of the provider, or exclude the resources that crash it with --exclude."
	}
	return f
}

// newRejectionFinding returns the finding for an input of r that the provider rejects.
func newRejectionFinding(r *graph.Resource, failure provider.CheckFailure) finding.Finding {
	reason, path := splitPropertyPath(failure.Reason, r.Name)
	f := finding.Finding{
		Code: report.CodeInvalidInput, Property: preview.GetRootProperty(cmp.Or(failure.Property, path)),
		Cause:  "The provider rejects the resource, so the preview will fail. " + finding.QuoteMessage(redactMessage(reason, r)),
		Remedy: "Convert the Terraform directory, so that inputs come from its configuration. If they did, correct the input in the program.",
	}
	if f.Property != "" {
		f.Field = finding.GetAttributeName(newPreviewState(r), f.Property)
	}
	return f
}

// splitPropertyPath splits a bridged provider's message into the reason and the property path.
func splitPropertyPath(message, resourceName string) (reason, path string) {
	if reason, path, found := strings.Cut(message, " Examine values at '"+resourceName+"."); found {
		return strings.TrimRight(reason, "."), strings.TrimSuffix(path, "'.")
	}
	if match := regexp.MustCompile(`^Missing required property '([^']+)'`).FindStringSubmatch(message); match != nil {
		return message, match[1]
	}
	return message, ""
}
