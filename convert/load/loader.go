package load

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfplugin"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// statePassphraseVariable is the environment variable for encrypted state. A flag would be visible in the process list.
const statePassphraseVariable = "TFSTATE2PULUMI_STATE_PASSPHRASE" //nolint:gosec // a variable's name

// Loader shares connections, keys and mappings among many loads. The zero Loader is ready, and has no passphrases.
// Set its fields before its first use. It is then safe for concurrent use.
type Loader struct {
	// Passphrase encrypts Pulumi secrets, and StatePassphrase decrypts OpenTofu's encrypted state.
	Passphrase      *convert.Passphrase
	StatePassphrase string
	// Stdin is read for the location "-".
	Stdin io.Reader
	// Terragrunt permits `terragrunt render`, which runs a repository's own commands.
	Terragrunt bool
	// PluginTimeout limits each request for a mapping or a schema. If it is 0, each has a default of minutes.
	PluginTimeout time.Duration

	fetcherOnce  sync.Once
	fetcher      *source.Fetcher
	mappings     parallel.OnceMap[mappingSource, []*providers.Mapping]
	repositories gitStatusCache
	schemas      parallel.OnceMap[tfplugin.Release, []*providers.Mapping]
}

// NewLoader returns a Loader with the passphrases of the environment: PULUMI_CONFIG_PASSPHRASE
// or PULUMI_CONFIG_PASSPHRASE_FILE, and TFSTATE2PULUMI_STATE_PASSPHRASE.
func NewLoader() (*Loader, error) {
	text, found, err := workspace.LookupPassphrase()
	if err != nil {
		return nil, err
	}
	loader := &Loader{StatePassphrase: os.Getenv(statePassphraseVariable)}
	if found {
		loader.Passphrase = convert.NewPassphrase(text)
	}
	return loader, nil
}

// Close releases idle connections.
func (l *Loader) Close() { l.getFetcher().Close() }

func (l *Loader) getFetcher() *source.Fetcher {
	l.fetcherOnce.Do(func() { l.fetcher = &source.Fetcher{Stdin: l.Stdin, Terragrunt: l.Terragrunt} })
	return l.fetcher
}

// ReadState returns the content of the state at from, and reads no other file.
func (l *Loader) ReadState(ctx context.Context, from Source) ([]byte, error) {
	snapshot, err := l.getFetcher().Fetch(ctx, location.Spec(from))
	if err != nil {
		return nil, err
	}
	return snapshot.Data, nil
}

// Query specifies where Discover searches for states.
type Query struct {
	// Location is a directory, a bucket's prefix, or tfe://HOST/ORGANIZATION.
	Location string
	// Profile and Role are as in a Source.
	Profile, Role string
	// WorkspacePrefix is an S3 bucket's workspace_key_prefix, if that is not "env:".
	WorkspacePrefix string
	// Project, Name and Tags select an organization's workspaces. Name is a glob, and a tag is NAME or KEY=VALUE.
	Project, Name string
	Tags          []string
}

// Found is a discovered state or, if Err is set, a directory whose backend could not be resolved.
type Found struct {
	// Source and Config are for a Request to the same Loader, which caches the credentials that Source omits.
	Source Source
	Config string
	// Folder is a slash-separated relative path, and Workspace defaults to "default". They are suitable as project and stack names.
	Folder, Workspace string
	Warnings          []report.Diagnostic
	Err               error
}

// Discover lists the states under query.Location, sorted by directory and workspace. skipped explains each location that it omitted.
func (l *Loader) Discover(ctx context.Context, query Query) (found []Found, skipped []report.Diagnostic, err error) {
	states, skipped, err := l.getFetcher().Discover(ctx, source.DiscoveryQuery(query))
	for _, s := range states {
		found = append(found, Found{
			Source: Source(s.Spec), Config: s.Config, Folder: s.RelativeDir, Workspace: s.Workspace, Warnings: s.Warnings, Err: s.Err,
		})
	}
	return found, skipped, err
}
