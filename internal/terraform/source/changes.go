package source

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// ChangeChecker compares converted states with their current versions. It is safe for concurrent use.
type ChangeChecker struct {
	Fetcher *Fetcher
	// Passphrase decrypts OpenTofu's encrypted state.
	Passphrase string
}

// ErrUncheckable is wrapped by the error for a conversion whose source cannot be checked for later changes.
var ErrUncheckable = errors.New("whether the Terraform state has changed cannot be checked")

// IsChangeWarning reports whether err, from Check, means that the check was inconclusive. Such an error is not fatal.
func IsChangeWarning(err error) bool {
	return errors.Is(err, ErrUncheckable) || errors.Is(err, store.ErrLockUnknown)
}

// Check returns an error if the state has changed since its conversion, is locked, or cannot be read.
// A copy is checked against the backend of its Terraform directory.
func (c ChangeChecker) Check(ctx context.Context, converted report.Source) error {
	if converted.Lineage == "" && converted.Serial == 0 {
		return fmt.Errorf("%w: the source was the output of `show -json`, or there is no report", ErrUncheckable)
	}
	if !converted.Copy && converted.Location != "" {
		return c.checkLocation(ctx, converted.Location, converted)
	}
	original, err := c.findOriginal(ctx, converted)
	if err == nil {
		return c.checkLocation(ctx, original, converted)
	}
	// The copy itself changes if it is pulled again.
	if converted.Location != "" {
		if changed := c.checkLocation(ctx, converted.Location, converted); changed != nil {
			return changed
		}
	}
	//nolint:errorlint // errors.Is must not match the cause, which is not a failed check
	return fmt.Errorf("%w: a copy was converted, and %v", ErrUncheckable, err)
}

// GetConfigDirectory returns the Terraform directory of converted, or "" if it is unknown.
func GetConfigDirectory(converted report.Source) string {
	if converted.Config == "" && filepath.IsAbs(converted.Location) {
		return findTerraformDirectory(converted.Location)
	}
	return converted.Config
}

// findOriginal returns the location of the state that converted was copied from.
func (c ChangeChecker) findOriginal(ctx context.Context, converted report.Source) (string, error) {
	dir := GetConfigDirectory(converted)
	if dir == "" {
		return "", errors.New("the Terraform directory was not specified with --config")
	}
	states, err := c.ReadDirectoryStates(ctx, dir)
	if state := states.FindBestMatch(converted); state != nil {
		return state.Location, nil
	}
	if err != nil {
		return "", fmt.Errorf("the backend of %s cannot be read: %w", dir, err)
	}
	return "", fmt.Errorf("the backend of %s has no state with the same lineage", dir)
}

func (c ChangeChecker) checkLocation(ctx context.Context, stateLocation string, converted report.Source) error {
	// The lock is read first, so that an apply that ends between the two reads is detected by one of them.
	holder, locked, lockErr := c.Fetcher.ReadLock(ctx, location.Spec{Location: stateLocation})
	if locked {
		return fmt.Errorf("the Terraform state %s is locked (%s), and may be changing. Wait for that run to finish, and convert again", stateLocation, holder)
	}
	current, err := c.readState(ctx, stateLocation)
	if lockErr != nil && !errors.Is(lockErr, store.ErrLockUnknown) {
		err = lockErr
	}
	switch {
	case err != nil:
		return fmt.Errorf("the Terraform state cannot be checked for changes: %w", err)
	case current.Lineage != converted.Lineage:
		return fmt.Errorf("the Terraform state %s has been replaced by one of another lineage. Convert again", stateLocation)
	case current.Serial != converted.Serial:
		return fmt.Errorf("the Terraform state %s has changed from serial %d to %d. Freeze Terraform, and convert again",
			stateLocation, converted.Serial, current.Serial)
	default:
		return lockErr
	}
}

// LiveState is the current version of a state in its backend.
type LiveState struct {
	Workspace
	Lineage string
	Serial  uint64

	data       []byte
	passphrase string
}

// ParseObjects parses the complete state and returns its objects.
func (s *LiveState) ParseObjects() ([]tfstate.Object, error) {
	state, diags := tfstate.Read(s.data, s.passphrase)
	if first := diags.FirstError(); first != nil {
		return nil, errors.New(first.Message)
	}
	return state.Objects, nil
}

func (c ChangeChecker) readState(ctx context.Context, stateLocation string) (*LiveState, error) {
	snapshot, err := c.Fetcher.Fetch(ctx, location.Spec{Location: stateLocation})
	if err != nil {
		return nil, err
	}
	state := &LiveState{Workspace: Workspace{Location: stateLocation}, data: snapshot.Data, passphrase: c.Passphrase}
	state.Lineage, state.Serial, err = tfstate.ReadLineageAndSerial(snapshot.Data, c.Passphrase)
	return state, err
}

// ReadCurrentState reads the current version of converted. For a copy, it reads the original if that can be found.
func (c ChangeChecker) ReadCurrentState(ctx context.Context, converted report.Source) (*LiveState, error) {
	stateLocation := converted.Location
	if converted.Copy || stateLocation == "" {
		if original, err := c.findOriginal(ctx, converted); err == nil {
			stateLocation = original
		} else if stateLocation == "" {
			return nil, err
		}
	}
	return c.readState(ctx, stateLocation)
}

// LiveStates are the workspaces of one Terraform directory.
type LiveStates []*LiveState

// ReadDirectoryStates returns the readable workspaces of dir, and an error if the list may be incomplete.
func (c ChangeChecker) ReadDirectoryStates(ctx context.Context, dir string) (LiveStates, error) {
	workspaces, err := c.Fetcher.ListWorkspaces(ctx, dir)
	var states LiveStates
	for _, workspace := range workspaces {
		state, readErr := c.readState(ctx, workspace.Location)
		switch {
		case readErr == nil:
			state.Workspace = workspace
			states = append(states, state)
		case err == nil && !errors.Is(readErr, store.ErrNoState):
			err = fmt.Errorf("the workspace %q: %w", workspace.Name, readErr)
		}
	}
	return states, err
}

// FindBestMatch returns the workspace that best matches converted, or nil. Workspaces created as copies share a lineage.
func (states LiveStates) FindBestMatch(converted report.Source) *LiveState {
	rank := func(s *LiveState) int {
		switch {
		case s == nil || s.Lineage != converted.Lineage:
			return 0
		case s.Location == converted.Location:
			return 5
		case s.Name == converted.Workspace:
			return 4
		case s.Serial == converted.Serial:
			return 3
		case s.Selected:
			return 2
		}
		return 1
	}
	var best *LiveState
	for _, state := range states {
		if rank(state) > rank(best) {
			best = state
		}
	}
	return best
}
