package pulumicli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

// accountQuery is a command whose output depends only on the backend.
type accountQuery struct {
	backend workspace.Backend
	command string
}

func (s *StackClient) runCachedQuery(ctx context.Context, command string) (string, error) {
	return s.cli.accountQueries.GetRetryable(ctx, accountQuery{s.location.Backend, command}, func() (string, error) {
		return s.runWithoutProgram(ctx, nil, strings.Fields(command)...)
	})
}

// Locate queries the CLI for the stack's backend and organization. On Pulumi Cloud, it also qualifies s.Name with the organization.
func (s *StackClient) Locate(ctx context.Context) (workspace.StackLocation, error) {
	var account struct {
		User string `json:"user"`
		// URL is the console URL for Pulumi Cloud. It is empty if the CLI cannot derive it from the API URL.
		URL string `json:"url"`
	}
	out, err := s.runCachedQuery(ctx, "whoami --json")
	if err == nil && json.Unmarshal([]byte(out), &account) != nil {
		err = errors.New("`pulumi whoami` printed no account")
	}
	if err != nil {
		return workspace.StackLocation{}, fmt.Errorf("no Pulumi backend is available: %w. Run `pulumi login`, or pass --backend", err)
	}
	if reported := workspace.Backend(account.URL); reported != "" && !reported.IsService() {
		s.location.Backend, s.location.Org = reported, ""
		return s.location, nil
	}
	// whoami has logged in a user who had only an access token, so the backend is resolved again.
	s.location.Backend = cmp.Or(s.location.Backend, (*workspace.Project)(nil).ResolveBackend(), workspace.PulumiCloud)
	if s.location.Org == "" || s.isOrgInferred {
		err = s.resolveOrganization(ctx, account.User)
	}
	return s.location, err
}

// resolveOrganization assigns the default organization to the stack, or validates the one that was inferred from another stack.
func (s *StackClient) resolveOrganization(ctx context.Context, user string) error {
	out, err := s.runCachedQuery(ctx, "org get-default")
	if err != nil {
		return fmt.Errorf("%w. Specify the organization with --org", err)
	}
	defaultName := s.location.Name
	defaultName.Org = user
	// Without a default organization, Pulumi prints a sentence instead of a name.
	if words := strings.Fields(out); len(words) == 1 {
		defaultName.Org = words[0]
	}
	if s.location.Org == "" || s.location.Org == defaultName.Org {
		s.setOrg(defaultName.Org)
		return nil
	}
	// A selected personal stack is often an experiment, and does not imply the organization of other stacks.
	if s.location.Org != user {
		other := &StackClient{Name: defaultName.String(), cli: s.cli, dir: s.dir, project: s.project, location: s.location}
		if _, err := other.Export(ctx); errors.Is(err, ErrNoStack) {
			return nil
		}
	}
	return fmt.Errorf("the stack could be %s, as the selected stack suggests, or %s, by your default organization. "+
		"Specify the organization with --org, or in --stack", s.Name, defaultName)
}
