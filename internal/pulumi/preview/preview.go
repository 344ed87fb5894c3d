// Package preview parses the output of `pulumi preview`, and compares the property values in it.
package preview

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Op is a kind of step.
type Op string

// The operations that this program distinguishes.
const (
	Same              Op = "same"
	Create            Op = "create"
	Update            Op = "update"
	Replace           Op = "replace"
	Delete            Op = "delete"
	DeleteReplaced    Op = "delete-replaced"
	Import            Op = "import"
	CreateReplacement Op = "create-replacement"
	Read              Op = "read"
	ReadReplacement   Op = "read-replacement"
	Refresh           Op = "refresh"
)

// Log is one run of the engine.
type Log struct {
	// Steps are the steps at their start, and Results at their completion. Only an event log has Results.
	Steps, Results   []Step
	Errors, Warnings []Diagnostic
	// Stderr is the standard error of the program and its plugins.
	Stderr []string
}

// Diagnostic is an error or a warning that the engine reported.
type Diagnostic struct {
	URN      string `json:"urn"`
	Message  string `json:"message"`
	Severity string `json:"severity"`
}

// Step is one operation on one resource.
type Step struct {
	Op  Op     `json:"op"`
	URN string `json:"urn"`
	Old *State `json:"old"`
	New *State `json:"new"`
	// Diffs are the properties that differ, and Keys those that force a replacement.
	Diffs []string `json:"diffs"`
	Keys  []string `json:"keys"`
}

// State is a resource before or after a step. Only `preview --json` has its last three fields.
type State struct {
	URN            string `json:"urn"`
	Type           string `json:"type"`
	ID             string `json:"id"`
	Parent         string `json:"parent"`
	Provider       string `json:"provider"`
	Custom         bool   `json:"custom"`
	Protect        bool   `json:"protect"`
	Delete         bool   `json:"delete"`
	RetainOnDelete bool   `json:"retainOnDelete"`
	Inputs         Value  `json:"inputs"`
	Outputs        Value  `json:"outputs"`

	Dependencies         []string            `json:"dependencies"`
	PropertyDependencies map[string][]string `json:"propertyDependencies"`
	IgnoreChanges        []string            `json:"ignoreChanges"`
}

// Value is a resource's properties.
type Value struct{ *jsontree.Node }

// UnmarshalJSON indexes the properties.
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	v.Node, err = jsontree.Parse(slices.Clone(text))
	return err
}

// IsProvider reports whether the resource is a provider.
func (s *State) IsProvider() bool { return strings.HasPrefix(s.Type, graph.ProviderTypePrefix) }

// ProviderURN returns the URN in the resource's reference to its provider.
func (s *State) ProviderURN() string {
	return s.Provider[:max(0, strings.LastIndex(s.Provider, "::"))]
}

// ParseURNName returns the name segment of urn, which may itself contain "::".
func ParseURNName(urn string) string {
	parts := strings.SplitN(urn, "::", 4)
	return parts[len(parts)-1]
}

// IsDefaultProvider reports whether the engine treats the provider with this urn as a default provider.
func IsDefaultProvider(urn string) bool { return strings.HasPrefix(ParseURNName(urn), "default") }

// document is a line of an event log, or the whole output of `preview --json`.
type document struct {
	Sequence *int `json:"sequence"`
	Pre      *struct {
		Metadata Step `json:"metadata"`
	} `json:"resourcePreEvent"`
	Done *struct {
		Metadata Step `json:"metadata"`
	} `json:"resOutputsEvent"`
	Diagnostic *Diagnostic `json:"diagnosticEvent"`

	Steps []struct {
		Op  Op     `json:"op"`
		URN string `json:"urn"`
		Old *State `json:"oldState"`
		New *State `json:"newState"`
	} `json:"steps"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// ParseLog reads the output of `pulumi preview --json`, or an event log.
func ParseLog(data []byte) (*Log, error) {
	text := codec.DecodeText(data)
	log := new(Log)
	for decoder := jsontext.NewDecoder(bytes.NewReader(text)); ; {
		var doc document
		switch err := json.UnmarshalDecode(decoder, &doc); {
		case errors.Is(err, io.EOF):
			return log, nil
		case err != nil:
			return nil, codec.DescribeJSONError(text, err)
		case doc.Sequence == nil && doc.Steps == nil && doc.Diagnostics == nil:
			return nil, errors.New("the input is neither the output of `pulumi preview --json` nor an event log")
		}
		log.addDocument(&doc)
	}
}

func (log *Log) addDocument(doc *document) {
	switch {
	case doc.Pre != nil:
		log.Steps = append(log.Steps, doc.Pre.Metadata)
	case doc.Done != nil:
		log.Results = append(log.Results, doc.Done.Metadata)
	case doc.Diagnostic != nil:
		doc.Diagnostics = append(doc.Diagnostics, *doc.Diagnostic)
	}
	for _, step := range doc.Steps {
		log.Steps = append(log.Steps, Step{Op: step.Op, URN: step.URN, Old: step.Old, New: step.New})
	}
	for _, problem := range doc.Diagnostics {
		switch problem.Severity {
		case "error":
			log.Errors = append(log.Errors, problem)
		case "warning":
			log.Warnings = append(log.Warnings, problem)
		case "info#err":
			log.Stderr = append(log.Stderr, problem.Message)
		}
	}
}

// Goal contains the options that a program specified for one resource, as recorded in a saved plan.
type Goal struct {
	DeleteBeforeReplace bool     `json:"deleteBeforeReplace"`
	IgnoreChanges       []string `json:"ignoreChanges"`
}

// ParseGoals reads the file of `pulumi preview --save-plan`, and returns its goals by URN.
func ParseGoals(data []byte) (map[string]Goal, error) {
	var plan struct {
		Resources map[string]struct {
			Goal *Goal `json:"goal"`
		} `json:"resourcePlans"`
	}
	if err := json.Unmarshal(data, &plan); err != nil {
		return nil, codec.DescribeJSONError(data, err)
	}
	goals := map[string]Goal{}
	for urn, resource := range plan.Resources {
		if resource.Goal != nil {
			goals[urn] = *resource.Goal
		}
	}
	return goals, nil
}
