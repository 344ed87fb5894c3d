package source

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// Fetcher fetches states. It is safe for concurrent use.
type Fetcher struct {
	Stdin io.Reader
	// Terragrunt permits `terragrunt render`, which runs a repository's own commands.
	Terragrunt bool
	// The zero value of Clients is usable. Tests shorten its retry delay.
	Clients store.Clients

	renders         terragrunt.RenderCache
	credentialCache credentialCache
}

func (f *Fetcher) newResolver() Resolver {
	return Resolver{Units: terragrunt.Reader{MayRun: f.Terragrunt, Renders: &f.renders}, credentialCache: &f.credentialCache}
}

// Fetch returns one state.
func (f *Fetcher) Fetch(ctx context.Context, spec location.Spec) (*Snapshot, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if spec.Location == location.Stdin {
		return f.readStdin(ctx, spec)
	}
	p, dir, err := f.newResolver().ResolveSpec(ctx, spec)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Location: p.String(), Dir: dir, Workspace: p.Workspace}
	if dir != "" {
		snapshot.Warnings = f.newResolver().Units.ListWarnings(dir, p)
	} else if spec.Workspace == "" && !p.IsWorkspaceKnown() {
		snapshot.Workspace = ""
	}
	if p.Scheme == location.SchemeFile {
		snapshot.File = p.Path
		snapshot.Data, err = readLocalState(p, spec.Location, dir)
	} else {
		snapshot.Data, err = f.Clients.ReadState(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	return snapshot, nil
}

func (f *Fetcher) readStdin(ctx context.Context, spec location.Spec) (*Snapshot, error) {
	if f.Stdin == nil {
		return nil, errors.New("standard input cannot be read by this command. Specify a file, a directory or a URL")
	}
	snapshot := &Snapshot{Workspace: spec.Workspace}
	// A read from a terminal or a pipe cannot be interrupted, only abandoned.
	done := make(chan error, 1)
	go func() {
		var err error
		snapshot.Data, err = fileio.ReadAll(f.Stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("standard input cannot be read: %w", err)
		}
		return snapshot, nil
	}
}

// ReadLock reports whether the state is locked, and by whom. The HTTP backend's
// locks cannot be read, and a user's manual lock on an HCP workspace is ignored.
func (f *Fetcher) ReadLock(ctx context.Context, spec location.Spec) (holder string, locked bool, err error) {
	if spec.Location == location.Stdin {
		return "", false, nil
	}
	p, _, err := f.newResolver().ResolveSpec(ctx, spec)
	if err != nil {
		return "", false, err
	}
	return f.Clients.ReadLock(ctx, p)
}

// ReadHCPVariables reads the variables of the HCP workspace that spec resolves to. It returns nil for any other source.
// A failed request produces a warning.
func (f *Fetcher) ReadHCPVariables(ctx context.Context, spec location.Spec) (*store.HCPVariables, error) {
	if spec.Location == location.Stdin {
		return nil, nil
	}
	p, _, err := f.newResolver().ResolveSpec(ctx, spec)
	if err != nil || p.Scheme != location.SchemeTFE {
		return nil, err
	}
	return f.Clients.ReadVariables(ctx, p)
}

// Close releases idle connections.
func (f *Fetcher) Close() { f.Clients.Close() }

// LoadUnit renders the Terragrunt unit in dir, and caches the render. It returns nil if dir is not a unit.
func (f *Fetcher) LoadUnit(ctx context.Context, dir string) (*terragrunt.Unit, error) {
	return f.newResolver().Units.LoadUnit(ctx, dir)
}
