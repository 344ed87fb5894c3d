// Package load reads the inputs of a conversion from disk and network: the state, its Terraform files, the Pulumi project,
// and mappings. The command uses it too, so [convert.Convert] returns the same result. It never writes or locks a state.
package load

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// Source is the location of one state.
type Source struct {
	// Location is a state file, a Terraform directory, "-" for Loader.Stdin, or a
	// URL whose scheme is s3, gs, azblob, http, https or tfe.
	Location string
	// Workspace selects among the states of a directory or a bucket key. For a state file, it specifies the file's workspace.
	Workspace string
	// Profile and Role are the AWS profile and role that read an S3 location.
	Profile, Role string
}

// Request specifies what to load. Its fields correspond to the flags of `tfstate2pulumi convert`.
// It needs Source, and either To or the project and the stack in Options.
type Request struct {
	Source Source
	// Config is the Terraform directory, if Source is not that directory. VarFiles set its variables.
	Config   string
	VarFiles []string
	// To is the Pulumi project directory.
	To string
	// Base, NameMap and Match are the files to read into Options.Base, Options.NameMap and Options.Preview.
	Base, NameMap, Match string
	// Mappings are files. Plugins are installed Pulumi plugins to query for their mapping, as NAME or NAME@VERSION.
	Mappings, Plugins []string
	// InstalledProviders permits running the providers that `init` installed, to request their schemas.
	InstalledProviders bool
	// Options are completed from the files. Their Stack may be ORG/STACK or ORG/PROJECT/STACK.
	Options convert.Options
	// ShowSecrets writes secrets in plaintext. AllowPlaintext does so only if they cannot be encrypted.
	ShowSecrets, AllowPlaintext bool
}

// Input contains the arguments for [convert.Convert] and for the methods of its result.
type Input struct {
	State   []byte
	Options convert.Options
	// Secrets come from the project files and the Loader. [Input.SecretsFor] completes them for Pulumi Cloud.
	Secrets convert.Secrets

	// StateFile is the path of the state if it is a local file.
	StateFile string
	// Declared are the packages that the Pulumi project already declares.
	Declared []report.Package

	project      *workspace.Project
	dependencies []string
}

// Load loads one request with a new [Loader].
func Load(ctx context.Context, request Request) (*Input, error) {
	loader, err := NewLoader()
	if err != nil {
		return nil, err
	}
	defer loader.Close()
	return loader.Load(ctx, request)
}

// Load loads request. The Input is never nil, and its Options.Diagnostics contain every error, so
// converting it also reports a failure. The error wraps [convert.ErrFailed], or is ctx.Err().
func (l *Loader) Load(ctx context.Context, request Request) (*Input, error) {
	in := &Input{
		Options: request.Options,
		Secrets: convert.Secrets{Passphrase: l.Passphrase, Plaintext: request.ShowSecrets, AllowPlaintext: request.AllowPlaintext},
	}
	opts := &in.Options
	if l.StatePassphrase != "" {
		opts.StatePassphrase = l.StatePassphrase
	}
	diags := diag.List(slices.Clone(opts.Diagnostics))

	snapshot, err := l.getFetcher().Fetch(ctx, location.Spec(request.Source))
	var directory terraformDirectory
	if diags.CheckError(report.CodeSource, err) {
		var more diag.List
		directory, more = l.findTerraformDirectory(ctx, request, snapshot)
		diags = slices.Concat(diags, more, snapshot.Warnings)
		in.State, in.StateFile, in.dependencies = snapshot.Data, snapshot.File, directory.dependencies
		opts.Configuration = &directory.configuration
		opts.Configuration.Producers = func(ctx context.Context, remotes []config.RemoteState) config.Upstream {
			return l.readLocalProducers(ctx, in, remotes)
		}
		opts.Source = report.Source{Location: snapshot.Location, Workspace: snapshot.Workspace, Config: directory.dir}
	}
	opts.Base = readFile(request.Base, opts.Base, report.CodeInvalidBase, &diags)
	opts.NameMap = readFile(request.NameMap, opts.NameMap, report.CodeNameMap, &diags)
	opts.Preview = readFile(request.Match, opts.Preview, report.CodeMatch, &diags)

	project, more := readProject(request)
	diags = append(diags, more...)
	project.addToInput(in)

	found, more := l.loadRequestMappings(ctx, request, *opts)
	diags = append(diags, more...)
	found.addToOptions(opts)

	if diags.FirstError() == nil {
		// Listing the providers parses the state, and few requests need the list.
		inUse := sync.OnceValue(func() []addr.Provider { return listProvidersInUse(in.State, in.Options) })
		l.queryNewerPlugins(ctx, in, inUse).addToOptions(opts)
		if request.InstalledProviders {
			found, more = l.queryInstalledProviders(ctx, directory, *opts, inUse())
			found.addToOptions(opts)
			diags = append(diags, more...)
		}
		found, more = l.queryDynamicBridge(ctx, request.Plugins, *opts, inUse)
		found.addToOptions(opts)
		diags = slices.Concat(diags, more, project.checkPackages(*opts, inUse))

		opts.Source.Copy = l.getFetcher().IsCopy(ctx, snapshot, opts.Source.Config)
		diags = append(diags, warnOfSource(ctx, l.getFetcher(), request.Source, snapshot, *opts)...)
	}
	opts.Diagnostics = diags
	return in, newLoadError(ctx, diags)
}

// readFile returns the content of path, or fallback if path is empty.
func readFile(path string, fallback []byte, code report.Code, diags *diag.List) []byte {
	if path == "" {
		return fallback
	}
	data, err := fileio.ReadFile(path)
	diags.CheckError(code, err)
	return data
}

func newLoadError(ctx context.Context, diags diag.List) error {
	if first := diags.FirstError(); first != nil && ctx.Err() == nil {
		return fmt.Errorf("%w: %s", convert.ErrFailed, first.Message)
	}
	return ctx.Err()
}
