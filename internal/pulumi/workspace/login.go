package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
)

// loginQueryTimeout includes the time that a user needs to unlock the operating system's credential store.
const loginQueryTimeout = time.Minute

// encryptedLogins caches the result of queryLoginBackend by the content of credentials.json.
var encryptedLogins parallel.OnceMap[string, Backend]

// getLoginBackend returns the backend of `pulumi login`. It returns "" if there is no login or it is unreadable,
// which every command that needs a login reports with the CLI's own error.
func getLoginBackend() Backend {
	home, _ := sdk.GetPulumiHomeDir()
	content, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv(sdk.PulumiCredentialsPathEnvVar), home), "credentials.json"))
	var credentials struct {
		Current Backend `json:"current"`
		// EnvelopeVersion is set if the file is encrypted. It stays so after PULUMI_CREDENTIAL_STORE is unset.
		EnvelopeVersion *int `json:"$pulumiSecureStore"`
	}
	if err != nil || json.Unmarshal(content, &credentials) != nil || credentials.EnvelopeVersion == nil {
		return credentials.Current
	}
	backend, _ := encryptedLogins.Get(string(content), queryLoginBackend)
	return backend
}

// queryLoginBackend gets the backend from the CLI, which has access to the key of credentials.json.
func queryLoginBackend() (Backend, error) {
	var account struct {
		URL Backend `json:"url"`
	}
	if err := queryCLI("whoami", &account); err != nil || account.URL != "" && !account.URL.IsService() {
		return account.URL, err
	}
	// For Pulumi Cloud, whoami prints the console's URL or none, and about prints the API's URL as the backend's name.
	// whoami runs first since, without a valid login, about can create an account.
	var about struct {
		Backend struct {
			Name Backend `json:"name"`
		} `json:"backend"`
	}
	err := queryCLI("about", &about)
	if about.Backend.Name == "pulumi.com" {
		return PulumiCloud, err
	}
	return about.Backend.Name, err
}

// queryCLI decodes the output of `pulumi SUBCOMMAND --json` into result. It runs in an empty directory, so that no project overrides the login.
func queryCLI[T any](subcommand string, result *T) error {
	directory, err := os.MkdirTemp("", "tfstate2pulumi-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	ctx, cancel := context.WithTimeout(context.Background(), loginQueryTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "pulumi", "--non-interactive", subcommand, "--json")
	command.Dir, command.Env, command.WaitDelay = directory, append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true"), time.Second
	output, err := command.Output()
	return errors.Join(err, json.Unmarshal(output, result))
}
