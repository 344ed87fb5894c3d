//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

// markedModule writes its workspace and its input into the state. While a file
// named "hold" exists, an apply blocks in its provisioner with the state locked.
const markedModule = `
variable "mark" { default = "" }

resource "terraform_data" "mark" {
  input            = "${terraform.workspace}${var.mark}"
  triggers_replace = var.mark
  provisioner "local-exec" {
    command = "while [ -f hold ]; do touch held; sleep 0.1; done"
  }
}

output "mark" { value = terraform_data.mark.output }
`

// newSandboxedFetcher replaces this process's environment with the sandbox's, and returns
// a fetcher. The calling test cannot run in parallel.
func newSandboxedFetcher(t *testing.T, sandbox *harness.Sandbox) *source.Fetcher {
	t.Helper()
	// The default lab path depends on HOME, which is replaced below.
	t.Setenv("TFSTATE2PULUMI_LAB", harness.GetLabPath(t, "."))
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "TFSTATE2PULUMI_LAB" && name != "TMPDIR" {
			t.Setenv(name, "")
			expectNoError(t, os.Unsetenv(name))
		}
	}
	for _, variable := range sandbox.NewCommand(t.Context(), "", "").Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	fetcher := new(source.Fetcher)
	t.Cleanup(fetcher.Close)
	return fetcher
}

func expectNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// applyMarkedEstate initializes markedModule under a backend block, and applies it in each workspace.
func applyMarkedEstate(t *testing.T, sandbox *harness.Sandbox, backend string, workspaces ...string) *harness.Estate {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "net")
	harness.WriteFile(t, filepath.Join(dir, "main.tf"), "terraform {\n"+backend+"\n}\n"+markedModule)
	estate := sandbox.InitEstate(t, dir)
	for _, workspace := range workspaces {
		if workspace != "default" {
			estate.RunTofu(t, "workspace", "new", workspace).ExpectExitCode(t, 0)
		}
		estate.RunTofu(t, "apply", "-auto-approve").ExpectExitCode(t, 0)
	}
	return estate
}

func fetchMark(t *testing.T, fetcher *source.Fetcher, spec location.Spec) string {
	t.Helper()
	snapshot, err := fetcher.Fetch(t.Context(), spec)
	expectNoError(t, err)
	type state struct {
		Outputs struct{ Mark struct{ Value string } }
	}
	return harness.DecodeJSON[state](t, string(snapshot.Data)).Outputs.Mark.Value
}

func expectMark(t *testing.T, fetcher *source.Fetcher, spec location.Spec, expected string) {
	t.Helper()
	if got := fetchMark(t, fetcher, spec); got != expected {
		t.Errorf("%+v has the mark %q, expected %q", spec, got, expected)
	}
}

// expectStates checks the discovered states, each formatted as "DIRECTORY WORKSPACE MARK". A second
// fetcher reads the marks, as a later run would from a manifest.
func expectStates(t *testing.T, fetcher *source.Fetcher, query source.DiscoveryQuery, expected ...string) []source.DiscoveredState {
	t.Helper()
	found, _, err := fetcher.Discover(t.Context(), query)
	expectNoError(t, err)
	later := new(source.Fetcher)
	defer later.Close()
	var got []string
	for _, one := range found {
		expectNoError(t, one.Err)
		got = append(got, one.RelativeDir+" "+one.Workspace+" "+fetchMark(t, later, one.Spec))
	}
	if !slices.Equal(got, expected) {
		t.Fatalf("%s contains %q, expected %q", query.Location, got, expected)
	}
	return found
}

// expectLockDuringApply checks that fetcher reports a lock during an apply, and none afterwards.
func expectLockDuringApply(t *testing.T, sandbox *harness.Sandbox, fetcher *source.Fetcher, estate *harness.Estate) {
	t.Helper()
	hold, spec := filepath.Join(estate.Dir, "hold"), location.Spec{Location: estate.Dir}
	harness.WriteFile(t, hold, "")
	apply := sandbox.NewCommand(t.Context(), estate.Dir, harness.GetLabPath(t, "conda/main/bin/tofu"), "apply", "-auto-approve", "-var=mark=!")
	expectNoError(t, apply.Start())
	done := make(chan error, 1)
	go func() { done <- apply.Wait() }()
	for {
		if _, err := os.Stat(filepath.Join(estate.Dir, "held")); err == nil {
			break
		}
		select {
		case err := <-done:
			t.Fatalf("the apply ended early: %v", err)
		case <-time.After(50 * time.Millisecond):
		}
	}
	holder, locked, err := fetcher.ReadLock(t.Context(), spec)
	expectNoError(t, errors.Join(err, os.Remove(hold), <-done))
	if !locked || !strings.Contains(holder, "(apply, since ") {
		t.Errorf("during an apply: locked is %v, by %q", locked, holder)
	}
	if holder, locked, err = fetcher.ReadLock(t.Context(), spec); locked || err != nil {
		t.Errorf("after the apply: locked by %q, error %v", holder, err)
	}
}

func TestSourceReadsLocalDirectory(t *testing.T) {
	sandbox := harness.NewSandbox(t)
	estate := applyMarkedEstate(t, sandbox, "", "default", "prod")
	fetcher := newSandboxedFetcher(t, sandbox)
	expectMark(t, fetcher, location.Spec{Location: estate.Dir}, "prod")
	expectMark(t, fetcher, location.Spec{Location: estate.Dir, Workspace: "default"}, "default")
	expectStates(t, fetcher, source.DiscoveryQuery{Location: estate.Dir}, "net default default", "net prod prod")
	expectLockDuringApply(t, sandbox, fetcher, estate)
}

func TestSourceReadsHTTPBackend(t *testing.T) {
	const password = "only-in-the-record"
	var mu sync.Mutex
	var stored []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch _, given, _ := r.BasicAuth(); {
		case given != password:
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			stored, _ = io.ReadAll(r.Body)
		default:
			_, _ = w.Write(stored)
		}
	}))
	defer server.Close()
	sandbox := harness.NewSandbox(t)
	backend := fmt.Sprintf("backend \"http\" {\n address = %q\n username = \"ada\"\n password = %q\n}", server.URL+"/net", password)
	estate := applyMarkedEstate(t, sandbox, backend, "default")
	found := expectStates(t, newSandboxedFetcher(t, sandbox), source.DiscoveryQuery{Location: estate.Dir}, "net default default")
	if location := found[0].Spec.Location; strings.Contains(location, password) {
		t.Errorf("the location contains the password: %s", location)
	}
}
