package workspace

import (
	"cmp"
	"os"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
)

// Backend is a backend URL in the format of `pulumi login`. For Pulumi Cloud it is the API URL, not the console URL.
type Backend string

// PulumiCloud is the default backend.
const PulumiCloud Backend = "https://api.pulumi.com"

// IsService reports whether the backend is Pulumi Cloud, hosted or self-hosted, rather than a directory, a bucket or a database.
func (b Backend) IsService() bool {
	return strings.HasPrefix(string(b), "https://") || strings.HasPrefix(string(b), "http://")
}

func (b Backend) equalsURL(other string) bool {
	return strings.TrimSuffix(string(b), "/") == strings.TrimSuffix(other, "/")
}

// ResolveBackend returns the backend that Pulumi would use in the project, or "" if none is configured. p may be nil.
func (p *Project) ResolveBackend() Backend {
	if url := os.Getenv("PULUMI_BACKEND_URL"); url != "" {
		return Backend(url)
	}
	if p != nil && p.project.Backend != nil && p.project.Backend.URL != "" {
		return Backend(p.project.Backend.URL)
	}
	return getLoginBackend()
}

// StackLocation is a stack's backend and name.
type StackLocation struct {
	Backend Backend
	// Name includes the Pulumi Cloud organization, if it is known.
	Name
}

// NewServiceManager returns the stack's Pulumi Cloud secrets manager.
// Since 3.217, `pulumi stack import` binds it to the target stack, regardless of the owner that it specifies.
func (p StackLocation) NewServiceManager() *checkpoint.SecretsManager {
	// Strings always encode.
	state, _ := json.Marshal(struct {
		URL     Backend `json:"url"`
		Owner   string  `json:"owner"`
		Project string  `json:"project"`
		Stack   string  `json:"stack"`
	}{cmp.Or(p.Backend, PulumiCloud), p.Org, p.Project, p.Stack})
	return &checkpoint.SecretsManager{Type: checkpoint.ServiceManagerType, State: state}
}
