package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// builtinProvider is implemented by the engine. It compares only inputs, and so detects no change.
const builtinProvider = graph.ProviderTypePrefix + "pulumi"

// previewRequest is one resource to preview, with its provider's response.
type previewRequest struct {
	*graph.Resource
	// session is nil if the resource needs no request, or has no usable provider.
	session  *session
	response provider.PreviewResult
	err      error
}

// workload contains all requests, grouped by target and by provider session.
type workload struct {
	byTarget     [][]*previewRequest
	sessions     []*session
	requestCount int
}

// planWorkload assigns requests to sessions. Targets share a session wherever that cannot change a response.
func planWorkload(targets []Target) workload {
	w := workload{byTarget: make([][]*previewRequest, len(targets))}
	type settings struct{ providerType, inputs, dir string }
	sessions := map[settings]*session{}
	for i, target := range targets {
		paths := relativePaths{dir: target.Dir, exists: map[string]bool{}}
		for _, r := range listConvertedResources(target) {
			q := &previewRequest{Resource: r}
			w.byTarget[i] = append(w.byTarget[i], q)
			if r.Delete || r.Provider == nil || r.Provider.Type == builtinProvider || isEncrypted(target, r) {
				continue
			}
			key := settings{providerType: r.Provider.Type, inputs: string(r.Provider.Inputs)}
			if paths.isUsedByResource(r) {
				key.dir = target.Dir
			}
			if sessions[key] == nil {
				sessions[key] = &session{stored: newPreviewState(r.Provider), dir: key.dir}
				w.sessions = append(w.sessions, sessions[key])
			}
			q.session = sessions[key]
			q.session.requests = append(q.session.requests, q)
			w.requestCount++
		}
	}
	// The largest session starts first, so that the others finish while it runs.
	slices.SortStableFunc(w.sessions, func(a, b *session) int { return len(b.requests) - len(a.requests) })
	return w
}

// listConvertedResources returns the custom resources of target, except those from --base, which the stack already contains.
func listConvertedResources(target Target) []*graph.Resource {
	if target.Checkpoint == nil {
		return nil
	}
	fromBase := map[string]bool{}
	for _, urn := range target.Checkpoint.Notes.Base {
		fromBase[urn] = true
	}
	return slices.DeleteFunc(slices.Clone(target.Checkpoint.Resources), func(r *graph.Resource) bool {
		return r.Kind != graph.Custom || fromBase[r.URN]
	})
}

// isEncrypted reports whether r or its provider contains a secret that no passphrase can decrypt.
func isEncrypted(target Target, r *graph.Resource) bool {
	return target.Checkpoint.Encrypted && (r.HasCiphertext() || r.Provider != nil && r.Provider.HasCiphertext())
}

func newPreviewState(r *graph.Resource) *preview.State {
	state := &preview.State{URN: r.URN, Type: r.Type, ID: r.ID, Custom: true}
	state.Inputs.Node, state.Outputs.Node = r.Inputs.Parse(), r.Outputs.Parse()
	for _, path := range r.GetUnknownMember("ignoreChanges").Elements() {
		state.IgnoreChanges = append(state.IgnoreChanges, path.Text())
	}
	return state
}

// relativePaths detects values that are relative paths of existing files in dir. A provider that reads one must run in dir.
type relativePaths struct {
	dir    string
	exists map[string]bool
}

func (p relativePaths) isUsedByResource(r *graph.Resource) bool {
	settings := r.Provider.Inputs.Parse()
	// An invalid provider is reported when its session starts.
	pkg, _ := provider.ParsePackage(r.Provider.Type, settings)
	return p.isExistingPath(pkg.GetLocalProviderPath()) || p.containsPath(settings) || p.containsPath(r.Inputs.Parse())
}

func (p relativePaths) containsPath(values *jsontree.Node) bool {
	return values.ContainsFunc(func(n *jsontree.Node) bool {
		if opened := secretjson.UnwrapSecret(n); opened != n {
			return p.containsPath(opened)
		}
		if n.Kind != jsontree.String {
			return false
		}
		text := n.Text()
		// A provider's nested settings are JSON in a string.
		if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			nested, err := jsontree.Parse([]byte(text))
			return err == nil && p.containsPath(nested)
		}
		return p.isExistingPath(text)
	})
}

func (p relativePaths) isExistingPath(text string) bool {
	found, known := p.exists[text]
	if !known && text != "" && !filepath.IsAbs(text) {
		_, err := os.Stat(filepath.Join(p.dir, text))
		found, p.exists[text] = err == nil, err == nil
	}
	return found
}
