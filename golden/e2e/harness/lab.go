//go:build e2e

// Package harness drives the real tools for the end-to-end tests: OpenTofu,
// Terraform providers, moto, the Pulumi CLI and the product's own binary.
//
// The lab is the directory into which lab/install.sh installs the tools. A [Sandbox] isolates one test:
// it has a home directory, a Pulumi backend and an environment that reaches only servers
// which the test started. A missing tool fails the test.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The versions of the Pulumi plugins in the lab.
const (
	BridgeVersion = "1.1.4"
	DepotVersion  = "3.1.0"
)

const productName = "tfstate2pulumi"

// productDir contains the binary that RunTests builds.
var productDir string

// RunTests builds the product, runs the tests and returns their exit code.
func RunTests(m *testing.M) int {
	var err error
	if productDir, err = os.MkdirTemp("", productName); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(productDir)

	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", productDir,
		"github.com/tfstate2pulumi/tfstate2pulumi/cmd/"+productName)
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building %s: %v\n%s", productName, err, output)
		return 1
	}
	return m.Run()
}

// GetLabPath returns the path of a file or directory in the lab, which must exist.
func GetLabPath(t *testing.T, name string) string {
	t.Helper()
	root := os.Getenv("TFSTATE2PULUMI_LAB")
	if root == "" {
		home, err := os.UserHomeDir()
		requireNoError(t, err)
		root = filepath.Join(home, ".cache", productName, "lab")
	}
	path, err := filepath.Abs(filepath.Join(root, name))
	requireNoError(t, err)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("the lab is incomplete; run `make lab`: %v", err)
	}
	return path
}

// GetProductPath returns the path of the product's binary.
func GetProductPath() string { return filepath.Join(productDir, productName) }
