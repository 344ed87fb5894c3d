package store_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func newOrganizationServer(t *testing.T, workspaces ...storetest.HCPWorkspace) (*source.Fetcher, *storetest.HCPServer) {
	t.Helper()
	f, server := sourcetest.NewFetcher(t), storetest.NewHCPServer(t, "acme", workspaces...)
	storetest.Setenv(t, server.GetEnvironment())
	return f, server
}

func newWorkspaceWithState(name string) storetest.HCPWorkspace {
	return storetest.HCPWorkspace{Name: name, State: []byte(storetest.BuildState(name))}
}

// The fake server fails the test if its download host receives the token.
func TestHCPSupportsEachDownloadMode(t *testing.T) {
	f, server := newOrganizationServer(t, newWorkspaceWithState("net"))
	for _, mode := range []storetest.HCPDownloadMode{storetest.HCPDownloadRedirect, storetest.HCPDownloadOtherHost, storetest.HCPDownloadSameHost} {
		server.SetDownloadMode(mode)
		testkit.ExpectEqual(t, "the workspace", sourcetest.AssertFetch(t, f, location.Spec{Location: server.FormatLocation() + "/net"}, "net").Workspace,
			"net")
	}
	testkit.ExpectEqual(t, "downloads from the other host", server.CountRequests(storetest.HCPDownloadSignature), 4)
}

func TestHCPErrorsReportCause(t *testing.T) {
	hidden := newWorkspaceWithState("hidden")
	hidden.Hidden = true
	f, server := newOrganizationServer(t, newWorkspaceWithState("net"), hidden, storetest.HCPWorkspace{Name: "new"})
	for path, expected := range map[string]string{
		"":        "specifies an organization",
		"/gone":   `no workspace "gone"`,
		"/hidden": "may not read the workspace's state",
		"/new":    "has no state yet",
		"/a b":    "Check the spelling",
	} {
		err := sourcetest.GetFetchError(t, f, location.Spec{Location: server.FormatLocation() + path})
		storetest.AssertErrorContains(t, err, expected)
		testkit.ExpectEqual(t, "ErrNoState for "+path, errors.Is(err, store.ErrNoState), path == "/new")
	}
	net := location.Spec{Location: server.FormatLocation() + "/net"}

	server.InjectFault(storetest.HCPDownloadSignature, http.StatusBadGateway, store.FailureAttempts)
	err := sourcetest.GetFetchError(t, f, net)
	storetest.AssertErrorContains(t, err, "502")
	testkit.ExpectEqual(t, "whether the error contains the signed URL", strings.Contains(err.Error(), storetest.HCPDownloadSignature), false)
	server.InjectFault("hosted_state", http.StatusUnauthorized, 1)
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, net), "the download failed", "401")

	before := server.CountRequests("workspaces/net")
	server.InjectFault("workspaces/net", http.StatusTooManyRequests, store.ThrottleAttempts)
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, net), "429")
	testkit.ExpectEqual(t, "attempts", server.CountRequests("workspaces/net")-before, store.ThrottleAttempts)

	t.Setenv("TFE_TOKEN", storetest.Secret)
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, new(source.Fetcher), net), "rejected the token (401)", "tofu login "+server.Host)
	t.Setenv("TFE_HOSTNAME", "")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, new(source.Fetcher), net), "there is no token for "+server.Host)
}

func TestHCPRejectsCrossOriginAPIHost(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	other := storetest.StartServer(t, func(http.ResponseWriter, *http.Request) { t.Error("another host received a request") })
	originServer := storetest.StartServer(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"tfe.v2": "%s/api/v2/"}`, other.URL) })
	storetest.Setenv(t, map[string]string{"TFE_ADDRESS": originServer.URL, "TFE_TOKEN": storetest.Secret})
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{
		Location: strings.Replace(originServer.URL, "http", "tfe", 1) + "/acme/net",
	}), "which is not the token's host")
}

func TestHCPReportsOnlyRunLocks(t *testing.T) {
	f, server := newOrganizationServer(t, newWorkspaceWithState("net"))
	net := server.FormatLocation() + "/net"
	lock := func(user, reason, run string) {
		server.UpdateWorkspace("net", func(w *storetest.HCPWorkspace) { w.LockedBy, w.LockReason, w.LockedByRun = user, reason, run })
	}
	for _, c := range []struct{ user, reason, run, expected string }{
		{"", "", "", ""},
		{"ada", "Moving to Pulumi", "", ""},
		{"", "", "run-7", "the run run-7"},
		{"ada", "Locked by Terraform", "", "a local run of the user ada"},
		{"ada", "Locked by OpenTofu", "", "a local run of the user ada"},
	} {
		lock(c.user, c.reason, c.run)
		testkit.ExpectEqual(t, "the holder", sourcetest.GetLockHolder(t, f, net), c.expected)
	}
	lock("", "The holder is hidden", "")
	_, _, err := f.ReadLock(t.Context(), location.Spec{Location: net})
	testkit.ExpectEqual(t, "ErrLockUnknown", errors.Is(err, store.ErrLockUnknown), true)
}

func TestHCPHostBlockReplacesServiceDiscovery(t *testing.T) {
	f, server := newOrganizationServer(t, newWorkspaceWithState("net"))
	config := fmt.Sprintf("host %q {\n  services = {\n    \"tfe.v2\" = \"/api/v2/\"\n  }\n}\n", server.Host)
	storetest.WriteFile(t, filepath.Join(os.Getenv("HOME"), ".terraformrc"), config)
	sourcetest.AssertFetch(t, f, location.Spec{Location: server.FormatLocation() + "/net"}, "net")
	testkit.ExpectEqual(t, "requests for the discovery document", server.CountRequests(".well-known"), 0)
}

func TestDiscoverPaginatesHCPWorkspaces(t *testing.T) {
	var workspaces []storetest.HCPWorkspace
	var expected []string
	for i := range 250 {
		name := fmt.Sprintf("ws-%03d", i)
		workspaces, expected = append(workspaces, newWorkspaceWithState(name)), append(expected, "Default Project "+name+" "+name)
	}
	f, server := newOrganizationServer(t, workspaces...)
	server.InjectFault("page[number]=2", http.StatusTooManyRequests, 1)
	server.InjectFault("page[number]=3", http.StatusInternalServerError, 1)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: server.FormatLocation()}, expected...)
	testkit.ExpectEqual(t, "requests for pages", server.CountRequests("page[number]"), 5)
	testkit.ExpectEqual(t, "clients", server.CountRequests("/ping"), 1)
}

func TestDiscoverFiltersHCPWorkspaces(t *testing.T) {
	app, db, net := newWorkspaceWithState("app-prod"), newWorkspaceWithState("db-prod"), newWorkspaceWithState("net-test")
	app.Project, app.Tags, app.AutoApply = "Shop", []string{"aws", "env=prod"}, true
	db.Project, db.Tags, db.AutoDestroyAt = "Shop", []string{"env=prod"}, "2030-01-02T03:04:05Z"
	net.Project, net.Tags, net.AutoDestroyAfter = "Core", []string{"aws"}, "14d"
	f, server := newOrganizationServer(t, app, db, net, storetest.HCPWorkspace{Name: "new"})
	const foundApp, foundDB, foundNet = "Shop app-prod app-prod auto-apply", "Shop db-prod db-prod auto-destroy", "Core net-test net-test auto-destroy"

	at := server.FormatLocation()
	_, skipped := sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at}, foundNet, foundApp, foundDB)
	sourcetest.AssertSkipped(t, skipped, at, "no-state new")
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at, Project: "shop"}, foundApp, foundDB)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at, Name: "*-test"}, foundNet)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at, Tags: []string{"aws"}}, foundNet, foundApp)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at, Tags: []string{"aws", "env=prod"}}, foundApp)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: at + "/db-prod"}, foundDB)

	_, _, err := f.Discover(t.Context(), source.DiscoveryQuery{Location: at + "-other"})
	storetest.AssertErrorContains(t, err, `no organization "acme-other"`)
}

func TestDirectoryBackendSelectsHCPWorkspaces(t *testing.T) {
	tagged := newWorkspaceWithState("web")
	tagged.Tags = []string{"site", "env=prod"}
	f := sourcetest.NewFetcher(t)
	server := storetest.NewHCPServer(t, "acme", newWorkspaceWithState("db"), newWorkspaceWithState("net-prod"), newWorkspaceWithState("net-test"), newWorkspaceWithState("old-net-test"), tagged)
	record := func(kind, workspaces string) string {
		return storetest.BuildBackendRecord(kind, fmt.Sprintf(`{"hostname": %q, "organization": "acme", "token": %q, "workspaces": %s}`, server.Host,
			storetest.HCPToken, workspaces))
	}
	root := storetest.WriteTree(t, map[string]string{
		"named/.terraform/terraform.tfstate":    record("cloud", `{"name": "db", "tags": null}`),
		"prefixed/.terraform/terraform.tfstate": record("remote", `{"name": null, "prefix": "net-"}`),
		"prefixed/.terraform/environment":       "test",
	})
	sourcetest.AssertFetch(t, f, location.Spec{Location: root + "/named"}, "db")
	sourcetest.AssertFetch(t, f, location.Spec{Location: root + "/prefixed"}, "net-test")
	storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: root + "/named", Workspace: "web"}), `the only workspace`)
	sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: root}, "named db db", "prefixed prod net-prod", "prefixed test net-test")

	for _, tags := range []string{
		`["site"]`, `{"value": ["site"], "type": ["tuple", ["string"]]}`, `{"value": {"env": "prod"}, "type": ["map", "string"]}`,
	} {
		dir := storetest.WriteTree(t, map[string]string{".terraform/terraform.tfstate": record("cloud", `{"tags": `+tags+`}`)})
		sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate web web")
		storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir}), "no workspace selected")
	}
}
