package testkit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
)

// Conversion is a decoded conversion result. Resources is empty if the conversion failed.
type Conversion struct {
	Report     report.Report
	Checkpoint []byte
	Resources  []apitype.ResourceV3
}

// TB is the subset of testing.TB that Convert uses, which rapid.T also implements.
type TB interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// Convert converts state with secrets in plaintext. opts.Project defaults to "p", and opts.Stack to "dev".
func Convert(t TB, state []byte, opts convert.Options) *Conversion {
	t.Helper()
	opts.Project, opts.Stack = cmp.Or(opts.Project, "p"), cmp.Or(opts.Stack, "dev")
	result, err := convert.Convert(t.Context(), state, opts)
	c := &Conversion{Report: result.Report()}
	if (err != nil) != (c.Report.Outcome == report.OutcomeFailed) {
		t.Fatalf("the outcome is %s, but the error is %v", c.Report.Outcome, err)
	}
	if err != nil {
		return c
	}
	var out bytes.Buffer
	if err := result.WriteCheckpoint(t.Context(), &out, convert.Secrets{Plaintext: true}); err != nil {
		t.Fatalf("writing the checkpoint: %v", err)
	}
	var file struct{ Deployment apitype.DeploymentV3 }
	if err := json.Unmarshal(out.Bytes(), &file); err != nil {
		t.Fatalf("the checkpoint is not a deployment: %v\n%s", err, &out)
	}
	c.Checkpoint, c.Resources = out.Bytes(), file.Deployment.Resources
	return c
}

// GetEntry returns the report's entry of an instance's current object.
func (c *Conversion) GetEntry(t TB, address string) report.Resource {
	t.Helper()
	for _, entry := range c.Report.Resources {
		if entry.Address == address && entry.Deposed == "" {
			return entry
		}
	}
	t.Fatalf("the report is missing %s: %+v", address, c.Report.Diagnostics)
	return report.Resource{}
}

// GetResource returns the checkpoint's entry of an instance, or of a provider configuration.
func (c *Conversion) GetResource(t TB, address string) apitype.ResourceV3 {
	t.Helper()
	i := slices.IndexFunc(c.Report.Providers, func(p report.Provider) bool { return p.Address == address })
	var urn string
	if i >= 0 {
		urn = c.Report.Providers[i].URN
	} else {
		urn = c.GetEntry(t, address).URN
	}
	for _, r := range c.Resources {
		if string(r.URN) == urn && !r.Delete {
			return r
		}
	}
	t.Fatalf("the checkpoint is missing %s: %+v", address, c.Report.Diagnostics)
	return apitype.ResourceV3{}
}

// ListDiagnostics returns the diagnostics with the given code.
func (c *Conversion) ListDiagnostics(code string) []report.Diagnostic {
	return slices.DeleteFunc(slices.Clone(c.Report.Diagnostics), func(d report.Diagnostic) bool { return d.Code != code })
}

// ListAddresses returns the addresses of the diagnostics with the given code.
func (c *Conversion) ListAddresses(code string) []string {
	var addresses []string
	for _, d := range c.ListDiagnostics(code) {
		addresses = append(addresses, d.Address)
	}
	return addresses
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// GetSharedDir returns the directory name under TFSTATE2PULUMI_SHARED, which contains uncommitted third-party data.
// If that variable is unset, the test is skipped, or fails in CI.
func GetSharedDir(t testing.TB, name string) string {
	t.Helper()
	shared := os.Getenv("TFSTATE2PULUMI_SHARED")
	if shared == "" {
		problem := "TFSTATE2PULUMI_SHARED is unset; set it to the directory that contains " + name
		if os.Getenv("CI") == "true" {
			t.Fatal(problem)
		}
		t.Skip(problem)
	}
	return filepath.Join(shared, name)
}

// ExpectEqual fails the test if two values differ.
func ExpectEqual[T any](t testing.TB, label string, got, expected T) {
	t.Helper()
	if diff := gocmp.Diff(expected, got); diff != "" {
		t.Errorf("%s (-expected +got):\n%s", label, diff)
	}
}
