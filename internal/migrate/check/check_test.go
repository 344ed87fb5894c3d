//go:build unix

package check

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// installFakePlugin installs the fake plugin in a new Pulumi home, and returns a function that lists its calls so far.
// The test fails if a plugin process outlives it.
func installFakePlugin(t *testing.T) (calls func() []string) {
	t.Helper()
	home := t.TempDir()
	self, err := os.Executable()
	requireNoError(t, err)
	for _, name := range []string{"fake", "terraform-provider"} {
		dir := filepath.Join(home, "plugins", "resource-"+name+"-v1.0.0")
		requireNoError(t, os.MkdirAll(dir, 0o700))
		requireNoError(t, os.Symlink(self, filepath.Join(dir, "pulumi-resource-"+name)))
	}
	log := filepath.Join(home, "calls")
	t.Setenv("PULUMI_HOME", home)
	t.Setenv("PULUMI_IGNORE_AMBIENT_PLUGINS", "true")
	t.Setenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR", "")
	t.Setenv(callsFileVariable, log)
	requireNoError(t, syscall.Mkfifo(log+".pipe", 0o600))
	pipe, err := os.OpenFile(log+".pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	requireNoError(t, err)
	t.Cleanup(func() {
		defer pipe.Close()
		_ = pipe.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(pipe); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("the plugin's child is still running")
		}
	})
	return func() []string {
		text, _ := os.ReadFile(log)
		return strings.Fields(string(text))
	}
}

const urnPrefix = "urn:pulumi:dev::net::"

// newTarget returns a checkpoint with one provider. Each of resources is a name, a space, and JSON members.
func newTarget(t *testing.T, settings string, resources ...string) Target {
	t.Helper()
	const provider = urnPrefix + "pulumi:providers:fake::main"
	entries := []string{`{"urn": "` + provider + `", "type": "pulumi:providers:fake", "custom": true, "id": "p", "inputs": {` + settings + `}}`}
	for _, r := range resources {
		name, members, _ := strings.Cut(r, " ")
		token := "fake:index:" + strings.TrimRight(name, "0123456789")
		entries = append(entries, fmt.Sprintf(`{"urn": "%s%s::%s", "type": %[2]q, "custom": true, "id": "id-%[3]s", "provider": "%s::p", %s}`,
			urnPrefix, token, name, provider, members))
	}
	read, err := checkpoint.Read([]byte(`{"version": 3, "deployment": {"resources": [`+strings.Join(entries, ",")+`]}}`), nil)
	requireNoError(t, err)
	return Target{Name: batch.Name{Project: "net", Stack: "dev"}, Checkpoint: read, Dir: t.TempDir()}
}

const installedVersion = `"version": "1.0.0"`

func formatResource(name, act string) string { return name + ` "inputs": {"act": "` + act + `"}` }

func formatSecret(value string) string {
	return string(secretjson.AppendEnvelope(nil, "plaintext", []byte(value)))
}

func runChecker(t *testing.T, checker Checker, targets ...Target) *Summary {
	t.Helper()
	if checker.Timeout == 0 {
		checker.Timeout = time.Minute
	}
	checker.MaxProviders = 2
	summary, err := checker.Check(t.Context(), targets, func(int, int) {})
	requireNoError(t, err)
	return summary
}

// expectResult asserts the counts of r, and each finding's severity, code, resource and field.
func expectResult(t *testing.T, r Result, counts [3]int, expected ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		name := f.Address[strings.LastIndex(f.Address, ":")+1:]
		got = append(got, strings.TrimSpace(strings.Join([]string{string(f.Severity), string(f.Code), name, f.Field}, " ")))
	}
	passes := !slices.ContainsFunc(expected, func(line string) bool { return strings.HasPrefix(line, "error") })
	if !slices.Equal(got, expected) || counts != [3]int{r.Unchanged, r.Changed, r.Unchecked} || r.Passed != passes {
		t.Fatalf("got %q, expected %q and the counts %v\n%+v", got, expected, counts, r)
	}
}

func expectFindingText(t *testing.T, r Result, text string) {
	t.Helper()
	if all := fmt.Sprint(r.Findings); !strings.Contains(all, text) {
		t.Errorf("%q is not in %s", text, all)
	}
}

func countCalls(calls []string, name string) int {
	return len(slices.DeleteFunc(calls, func(call string) bool { return call != name }))
}

func TestCheckReportsAllFindingsInOneRun(t *testing.T) {
	calls := installFakePlugin(t)
	summary := runChecker(t, Checker{}, newTarget(t, installedVersion,
		`invalid "inputs": {"act": "reject", "diskName": `+formatSecret(`"hunter2-hunter2"`)+`}`,
		`same "inputs": {"size": `+formatSecret(`"big"`)+`}, "outputs": {"size": "big"}`,
		`updated "inputs": {"size": "big"}, "outputs": {"size": "small"}`,
		`ignored "inputs": {"size": "big"}, "outputs": {"size": "small"}, "ignoreChanges": ["size"]`,
		`replaced "inputs": {"act": "replace", "size": "big"}, "outputs": {"size": "small"}`,
		`defaulted "inputs": {"act": "no-opinion", "size": "big", "__defaults": ["size"]}`,
		formatResource("silent", "no-opinion"), formatResource("unplanned", "fail"), formatResource("old", "warn"),
		`tainted "taint": true`, `deposed "delete": true`, `forgotten "delete": true, "retainOnDelete": true`,
		`sealed "inputs": {"size": `+string(secretjson.AppendEnvelope(nil, "ciphertext", []byte("abc")))+`}`,
	))
	expectResult(t, summary.Stacks[0], [3]int{5, 6, 1},
		"error invalid-input invalid disk_name", "error invalid-input invalid size_gb", "error changed updated size",
		"error creation-only replaced size", "error invalid-input unplanned",
		"warning provider-warning old", "error tainted tainted", "error deposed deposed", "error unchecked sealed")
	expectFindingText(t, summary.Stacks[0], `Pulumi reported: "[value]" is too long.`)
	if summary.Passed {
		t.Error("Passed is true, expected false")
	}
	expected := []string{"Check", "CheckConfig", "Configure", "Diff", "DiffConfig", "start"}
	if got := slices.Compact(slices.Sorted(slices.Values(calls()))); !slices.Equal(got, expected) {
		t.Errorf("the calls were %q, expected %q", got, expected)
	}
}

func TestAllowAcceptsOnlyListedResources(t *testing.T) {
	installFakePlugin(t)
	target := newTarget(t, installedVersion, `tainted "taint": true`, `deposed "delete": true`, `updated "inputs": {"size": "big"}`, `unlisted "inputs": {"size": "big"}`)
	urn := func(name string) string { return urnPrefix + "fake:index:" + name + "::" + name }
	summary := runChecker(t, Checker{Allow: []string{urn("tainted"), urn("deposed") + "#deposed", urn("updated")}}, target)
	expectResult(t, summary.Stacks[0], [3]int{0, 4, 0},
		"allowed tainted tainted", "allowed deposed deposed", "allowed changed updated size", "error changed unlisted size")
	for _, misspelled := range []string{urn("other"), "fake_disk.other"} {
		if _, err := (&Checker{Allow: []string{misspelled}}).Check(t.Context(), []Target{target}, nil); err == nil {
			t.Errorf("--allow %s is accepted", misspelled)
		}
	}
}

func TestRemedyNeverSetsAnOutput(t *testing.T) {
	installFakePlugin(t)
	target := newTarget(t, installedVersion, `derived "inputs": {"act": "bump-version", "size": "a"}, "outputs": {"version": 2}, "ignoreChanges": ["size"]`)
	result := runChecker(t, Checker{}, target).Stacks[0]
	expectResult(t, result, [3]int{0, 1, 0}, "error changed derived version")
	if remedy := result.Findings[0].Remedy; strings.Contains(remedy, "version") || !strings.Contains(remedy, "ignored input (size)") {
		t.Errorf("remedy %q must name the ignored input, and not the output", remedy)
	}
}

func TestRemedyOmitsConversionAdviceWhenConfigWasRead(t *testing.T) {
	installFakePlugin(t)
	target := newTarget(t, installedVersion, formatResource("invalid", "reject"), `updated "inputs": {"size": "big"}, "outputs": {"size": "small"}`)
	expectFindingText(t, runChecker(t, Checker{}, target).Stacks[0], "Convert the Terraform directory")
	target.Report = &report.Report{Source: report.Source{Config: "terraform"}}
	result := runChecker(t, Checker{}, target).Stacks[0]
	expectFindingText(t, result, "Apply or undo that change in Terraform")
	if text := fmt.Sprint(result.Findings); strings.Contains(text, "Convert the Terraform directory") {
		t.Errorf("a remedy suggests converting the configuration, which was already converted: %s", text)
	}
}

func TestReadTargetRejectsAnotherStacksReport(t *testing.T) {
	var text bytes.Buffer
	requireNoError(t, newTarget(t, installedVersion).Checkpoint.Write(t.Context(), &text, nil))
	path := filepath.Join(t.TempDir(), "checkpoint.json")
	requireNoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	for name, isAccepted := range map[batch.Name]bool{
		{Project: "net", Stack: "dev"}: true, {Project: "net", Stack: "prod"}: false, {Project: "app", Stack: "dev"}: false,
	} {
		_, err := ReadTarget(path, &report.Report{Project: name.Project, Stack: name.Stack}, nil)
		if (err == nil) != isAccepted || err != nil && !strings.Contains(err.Error(), "its report is for "+name.String()) {
			t.Errorf("report of %s: error %v, expected acceptance: %t", name, err, isAccepted)
		}
	}
}

func TestProviderCrashAffectsOnlyCrashingResource(t *testing.T) {
	for _, act := range []string{"crash", "lose-child"} {
		t.Run(act, func(t *testing.T) {
			installFakePlugin(t)
			resources := []string{formatResource("bad", act)}
			for i := range 20 {
				resources = append(resources, formatResource(fmt.Sprint("good", i), ""))
			}
			result := runChecker(t, Checker{}, newTarget(t, installedVersion, resources...)).Stacks[0]
			expectResult(t, result, [3]int{20, 0, 1}, "error unchecked bad")
			expectFindingText(t, result, "crashed")
		})
	}
}

func TestCheckSkipsTypeAfterRepeatedTimeouts(t *testing.T) {
	calls := installFakePlugin(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	resources, expected := []string{formatResource("good1", "")}, []string{}
	for i := range 8 {
		resources, expected = append(resources, formatResource(fmt.Sprint("slow", i), "hang")), append(expected, fmt.Sprint("error unchecked slow", i))
	}
	result := runChecker(t, Checker{Timeout: 3 * time.Second}, newTarget(t, installedVersion, append(resources, formatResource("good2", ""))...)).Stacks[0]
	expectResult(t, result, [3]int{2, 0, 8}, expected...)
	expectFindingText(t, result, "timed out")
	if checkCount := countCalls(calls(), "Check"); checkCount >= len(resources) {
		t.Errorf("Check was called for %d resources, expected fewer", checkCount)
	}
}

func TestCheckStopsRestartingUnresponsiveProvider(t *testing.T) {
	calls := installFakePlugin(t)
	var resources []string
	for i := range 30 {
		resources = append(resources, formatResource(fmt.Sprint("bad", i), "crash"))
	}
	result := runChecker(t, Checker{}, newTarget(t, installedVersion, resources...)).Stacks[0]
	if starts := countCalls(calls(), "start"); result.Passed || result.Unchecked != 30 || starts != 1+maxInitialFailures {
		t.Errorf("after %d starts: %+v", starts, result)
	}
}

func formatDynamicSettings(parameter string) string {
	encoded := base64.StdEncoding.EncodeToString([]byte(parameter))
	return `"version": "2.0.0", "__internal": {"name": "terraform-provider", "version": "1.0.0", "parameterization": "` + encoded + `"}`
}

const remoteParameter = `{"remote": {"url": "example.com/acme/fake", "version": "2.0.0"}}`

func TestCheckReportsUnusableProviderOnce(t *testing.T) {
	for name, c := range map[string]struct {
		settings, finding, expectedText string
		starts                          int
	}{
		"plugin":     {`"version": "1.2.3"`, "plugin-missing main", "`pulumi plugin install resource fake 1.2.3`", 0},
		"download":   {formatDynamicSettings(remoteParameter), "plugin-missing main", "copy of example.com/acme/fake 2.0.0 is not installed", 0},
		"local":      {formatDynamicSettings(`{"local": {"path": "./bin/fake"}}`), "plugin-missing main", "./bin/fake is not installed", 0},
		"damaged":    {`"version": "one"`, "plugin-missing main", `version "one" is not a semantic version`, 0},
		"setting":    {installedVersion + `, "act": "reject"`, "provider-unusable main zone", "no such zone", 1},
		"credential": {installedVersion + `, "act": "log-in", "user": "alice"`, "provider-unusable main", "FAKE_TOKEN is not set for [value]", 1},
		"crash":      {installedVersion + `, "act": "crash"`, "unchecked main", "crashed", 1},
		"hang":       {installedVersion + `, "act": "hang"`, "unchecked main", "timed out", 1},
	} {
		t.Run(name, func(t *testing.T) {
			calls := installFakePlugin(t)
			var checker Checker
			if name == "hang" {
				checker.Timeout = 3 * time.Second
			}
			result := runChecker(t, checker, newTarget(t, c.settings, formatResource("a", ""), formatResource("b", ""))).Stacks[0]
			expectResult(t, result, [3]int{0, 0, 2}, "error "+c.finding)
			expectFindingText(t, result, c.expectedText)
			if starts := countCalls(calls(), "start"); starts != c.starts {
				t.Errorf("the plugin was started %d times, expected %d", starts, c.starts)
			}
		})
	}
}

func TestDynamicBridgeUsesCachedProvider(t *testing.T) {
	calls := installFakePlugin(t)
	cached := filepath.Join(os.Getenv("PULUMI_HOME"), "dynamic_tf_plugins/example.com/acme/fake/2.0.0", runtime.GOOS+"_"+runtime.GOARCH)
	requireNoError(t, os.MkdirAll(cached, 0o700))
	expectResult(t, runChecker(t, Checker{}, newTarget(t, formatDynamicSettings(remoteParameter), formatResource("a", ""))).Stacks[0], [3]int{1, 0, 0})
	if countCalls(calls(), "Parameterize") != 1 {
		t.Errorf("the calls were %q", calls())
	}
}

func TestCheckReportsSettingAddedByProvider(t *testing.T) {
	installFakePlugin(t)
	result := runChecker(t, Checker{}, newTarget(t, installedVersion+`, "act": "complete"`, formatResource("a", ""))).Stacks[0]
	expectResult(t, result, [3]int{1, 0, 0}, "error provider-mismatch main")
	expectFindingText(t, result, "in its zone")
}

func TestStacksShareProviderUnlessSettingsOrPathsDiffer(t *testing.T) {
	calls := installFakePlugin(t)
	const chart = `release "inputs": {"act": "read", "chart": "./chart"}`
	withChart, withoutChart := newTarget(t, installedVersion, chart, formatResource("a", "")), newTarget(t, installedVersion, chart)
	requireNoError(t, os.Mkdir(filepath.Join(withChart.Dir, "chart"), 0o700))
	summary := runChecker(t, Checker{},
		withChart, withoutChart, newTarget(t, installedVersion, formatResource("a", "")), newTarget(t, installedVersion+`, "zone": "b"`, formatResource("a", "")), Target{})
	expectResult(t, summary.Stacks[0], [3]int{2, 0, 0})
	expectResult(t, summary.Stacks[1], [3]int{0, 1, 0}, "error invalid-input release")
	expectResult(t, summary.Stacks[4], [3]int{}, "error not-converted")
	if starts := countCalls(calls(), "start"); starts != 3 {
		t.Errorf("%d providers were started, expected one for the chart and one for each set of settings", starts)
	}
}

func TestCheckSkipsBaseResources(t *testing.T) {
	installFakePlugin(t)
	target := newTarget(t, installedVersion, formatResource("theirs", "reject"), formatResource("ours", ""))
	target.Checkpoint.Notes.Base = []string{target.Checkpoint.Resources[1].URN}
	expectResult(t, runChecker(t, Checker{}, target).Stacks[0], [3]int{1, 0, 0})
}

func TestCancellationTerminatesPlugin(t *testing.T) {
	installFakePlugin(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	checker := Checker{Timeout: time.Hour, MaxProviders: 1}
	_, err := checker.Check(ctx, []Target{newTarget(t, installedVersion, formatResource("slow", "hang"), formatResource("quick", ""))}, func(done, _ int) {
		if done > 0 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRedactMessageRemovesResourceValues(t *testing.T) {
	r := newTarget(t, installedVersion+`, "profile": "payments"`, `disk "inputs": {
		"name": "my disk", "port": 70000, "index": 0, "tier": "a", "note": "line\none", "policy": "{\"Sid\": \"AllowAlice\"}",
		"password": `+formatSecret(`"Tr0ub4dor&horse"`)+`, "pin": `+formatSecret(`"8642"`)+`}`).Checkpoint.Resources[1]
	for message, expected := range map[string]string{
		`expected port to be in the range (1 - 65535), got 70000`: `expected port to be in the range (1 - 65535), got [value]`,
		`"rule.0.name": conflicts, got 0.`:                        `"rule.0.name": conflicts, got [value].`,
		`"name" cannot be my disk in id-disk`:                     `"name" cannot be [value] in [value]`,
		`tier (a) is invalid`:                                     `tier ([value]) is invalid`,
		`got "line\none"`:                                         `got "[value]"`,
		`duplicate Sid AllowAlice`:                                `duplicate Sid [value]`,
		`bad start 'ALLOW'`:                                       `bad start '[value]'`,
		`only letters, not tr0ub4dor...`:                          `only letters, not [value]...`,
		`code x8642x failed`:                                      `code [value] failed`,
		`no profile payments`:                                     `no profile [value]`,
	} {
		if got := redactMessage(message, r); got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}
