package batch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// SummaryVersion is the version of the summary's format. Adding a field does not change it.
const SummaryVersion = 1

// Summary is the outcome of a batch.
type Summary struct {
	Version int            `json:"version"`
	Stacks  []StackSummary `json:"stacks"`
	// Blockers are the resource types that failed to convert, by descending stack count.
	Blockers []Blocker `json:"blockers"`
	// Order lists the stacks that read or are read by others, consumers first.
	Order []string `json:"order"`
	// Diagnostics concern the estate as a whole. Their addresses are PROJECT/STACK.
	Diagnostics []report.Diagnostic `json:"diagnostics"`
	// Skipped lists the locations that discovery skipped, with the reasons.
	Skipped []report.Diagnostic `json:"skipped"`

	// Dir is the directory that the stacks' file paths are relative to.
	Dir string `json:"-"`
}

// Status is the result of a state's conversion.
type Status string

// The statuses.
const (
	Converted Status = "converted"
	Partial   Status = "partial"
	Failed    Status = "failed"
	// Skipped states contain no resources to convert.
	Skipped Status = "skipped"
)

// StackSummary is the result of one row.
type StackSummary struct {
	Name
	Status Status `json:"status"`
	// Reason is the first error.
	Reason string        `json:"reason,omitempty"`
	Source report.Source `json:"source"`
	Config string        `json:"config,omitempty"`
	To     string        `json:"to,omitempty"`
	// Language is set if the batch generated the program in To.
	Language convert.Language `json:"language,omitempty"`

	Checkpoint  string          `json:"checkpoint,omitempty"`
	SHA256      string          `json:"sha256,omitempty"`
	Fingerprint string          `json:"fingerprint,omitempty"`
	Secrets     convert.Storage `json:"secrets,omitempty"`
	Report      string          `json:"report,omitempty"`
	Plugins     string          `json:"plugins,omitempty"`

	Instances conversion.Counts `json:"instances"`
	Warnings  int               `json:"warnings"`
	Reads     []StateRead       `json:"reads,omitempty"`
	Consumers []Consumer        `json:"consumers,omitempty"`
	// Earlier is set for a row that this run did not select.
	Earlier bool `json:"earlier,omitzero"`

	// reasonCode is the diagnostic code of Reason. It is not serialized, so it is set only for rows of this run.
	reasonCode report.Code
}

// ResolveProjectDir returns stack.To if it is set, else whichever of to/PROJECT and to contains the project, else to/PROJECT.
func (stack *StackSummary) ResolveProjectDir(to string) string {
	if stack.To != "" || to == "" {
		return stack.To
	}
	for _, dir := range []string{filepath.Join(to, stack.Project), to} {
		if project, err := workspace.LoadProject(dir); err == nil && project.Name == stack.Project {
			return dir
		}
	}
	return filepath.Join(to, stack.Project)
}

// ListStateErrors returns an error for each state of this run that failed as a whole. Blockers lists the failures of single instances.
func (s *Summary) ListStateErrors() diag.List {
	var failures diag.List
	for _, stack := range s.Stacks {
		if !stack.Earlier && stack.Status == Failed && stack.Instances.Failed == 0 {
			failures.Errorf(stack.reasonCode, stack.String()+" ("+stack.Source.Location+")", "%s", stack.Reason)
		}
	}
	return failures
}

// Blocker aggregates the failed instances with one provider, resource type and diagnostic code.
type Blocker struct {
	Provider  string `json:"provider"`
	Type      string `json:"type"`
	Code      string `json:"code"`
	Stacks    int    `json:"stacks"`
	Instances int    `json:"instances"`
	// Remedy is the first instance's error.
	Remedy string `json:"remedy"`
}

// IsSummary reports whether path is a directory or a summary file.
func IsSummary(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || filepath.Base(path) == SummaryFile
}

// ReadSummary reads the summary at path, which is the file or its directory.
func ReadSummary(path string) (*Summary, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, SummaryFile)
	}
	data, err := fileio.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &Summary{Dir: filepath.Dir(path)}
	if err := codec.ParseVersionedJSON(data, SummaryVersion, s); err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w. Run the batch again", path, err)
	}
	for _, stack := range s.Stacks {
		if err := stack.validate(); err != nil {
			return nil, fmt.Errorf("%s names the stack %q: %w", path, stack.Name, err)
		}
	}
	return s, nil
}

// ResolvePath returns the path of file, which is slash-separated and relative to s.Dir.
func (s *Summary) ResolvePath(file string) string {
	return filepath.Join(s.Dir, filepath.FromSlash(file))
}

// SelectConverted returns the stacks that match selection and have a checkpoint.
func (s *Summary) SelectConverted(selection Selection) ([]StackSummary, error) {
	var names []Name
	var stacks []StackSummary
	for _, stack := range s.Stacks {
		if stack.Checkpoint == "" {
			continue
		}
		names = append(names, stack.Name)
		if selection.Matches(stack.Name) {
			stacks = append(stacks, stack)
		}
	}
	if names == nil {
		return nil, errors.New("the batch has no checkpoint. Fix its errors, and run it again")
	}
	return stacks, selection.CheckPatterns(names)
}

// SelectFailed returns the stacks that match selection and failed to convert.
func (s *Summary) SelectFailed(selection Selection) []StackSummary {
	return slices.DeleteFunc(slices.Clone(s.Stacks), func(stack StackSummary) bool {
		return stack.Status != Failed || !selection.Matches(stack.Name)
	})
}

func (stack *StackSummary) applyReport(converted *report.Report) {
	stack.Source, stack.Config = converted.Source, converted.Source.Config
	stack.Instances, stack.Fingerprint = conversion.CountStatuses(converted), converted.Fingerprint
	stack.Status = map[report.Outcome]Status{
		report.OutcomeComplete: Converted, report.OutcomePartial: Partial, report.OutcomeFailed: Failed,
	}[converted.Outcome]
	for _, d := range converted.Diagnostics {
		switch {
		case d.Severity == report.SeverityWarning:
			stack.Warnings++
		case d.Severity == report.SeverityError && stack.Reason == "":
			stack.Reason, stack.reasonCode = strings.TrimPrefix(d.Address+": "+d.Message, ": "), report.Code(d.Code)
			if d.Is(report.CodeEmptyState, report.CodeBackendStub) {
				stack.Status = Skipped
			}
		}
	}
}

func buildSummary(results []rowResult) *Summary {
	s := &Summary{Version: SummaryVersion, Stacks: make([]StackSummary, len(results))}
	for i := range results {
		s.Stacks[i] = results[i].StackSummary
		for _, d := range results[i].estateWarnings {
			d.Address = results[i].String()
			s.Diagnostics = append(s.Diagnostics, d)
		}
	}
	s.rankBlockers(results)
	s.checkSharedResources(results)
	s.linkConsumers()
	return s
}

func (s *Summary) warnf(code report.Code, name Name, format string, args ...any) {
	address := strings.TrimSuffix(name.String(), "/")
	s.Diagnostics = append(s.Diagnostics, diag.New(report.SeverityWarning, code, address, format, args...))
}

func (s *Summary) rankBlockers(results []rowResult) {
	index := map[[3]string]int{}
	for i := range results {
		for _, b := range results[i].blockers {
			key := [3]string{b.Provider, b.Type, b.Code}
			if at, known := index[key]; known {
				s.Blockers[at].Stacks++
				s.Blockers[at].Instances += b.Instances
			} else {
				index[key], s.Blockers = len(s.Blockers), append(s.Blockers, b)
			}
		}
	}
	slices.SortStableFunc(s.Blockers, func(a, b Blocker) int { return cmp.Or(b.Stacks-a.Stacks, b.Instances-a.Instances) })
}

// checkSharedResources warns of cloud resources that two stacks would manage: a deletion in one stack would break the other.
func (s *Summary) checkSharedResources(results []rowResult) {
	type owner struct {
		stack   int
		address string
	}
	owners := map[string]owner{}
	for i := range results {
		var conflictingStacks []int
		shared := map[int][]string{}
		for _, c := range results[i].claims {
			first, claimed := owners[c.identity]
			if !claimed {
				owners[c.identity] = owner{i, c.address}
				continue
			}
			if first.stack != i && shared[first.stack] == nil {
				conflictingStacks = append(conflictingStacks, first.stack)
			}
			shared[first.stack] = append(shared[first.stack], c.address, first.address)
		}
		for _, duplicate := range conflictingStacks {
			pairs, more := shared[duplicate], ""
			if len(pairs) > 2 {
				more = fmt.Sprintf(", and %d more are shared too", len(pairs)/2-1)
			}
			s.warnf(report.CodeSharedResource, results[i].Name, "%s is the same cloud resource as %s of %s%s. "+
				"Either stack could delete it: import one of the two, or exclude the resource from one.",
				pairs[0], pairs[1], results[duplicate].Name, more)
		}
	}
}

func (s *Summary) checkUnusedSettings(settings []convert.Setting, results []rowResult) {
	for _, setting := range settings {
		if !slices.ContainsFunc(results, func(c rowResult) bool { return slices.Contains(c.providers, setting.Provider) }) {
			s.warnf(report.CodeProviderConfig, Name{}, "--provider-config specifies the provider %s, which no converted state uses.", setting.Provider)
		}
	}
}
