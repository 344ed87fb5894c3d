// Package storetest contains fake state backends on loopback (buckets and HCP Terraform), and fixtures for the tests that read state.
package storetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Secret must not appear in any message. LockInfo is a stored lock, and LockHolder is its formatted form.
const (
	Secret     = "s3cr3t-0123456789"
	LockInfo   = `{"ID":"4f1c","Operation":"OperationTypeApply","Who":"ada@build","Created":"2026-01-02T03:04:05Z"}`
	LockHolder = "ada@build (apply, since 2026-01-02T03:04:05Z, lock 4f1c)"
)

// IsolateCredentials replaces the developer's credentials with synthetic ones for every cloud, so that no SDK runs its default chain.
func IsolateCredentials(t *testing.T) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{
			"TF_", "TFE_", "TG_", "TERRAFORM_", "AWS_", "GOOGLE_", "STORAGE_", "ARM_", "AZURE_", "XDG_", "APPDATA",
		} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	home := t.TempDir()
	Setenv(t, map[string]string{
		"HOME": home, "USERPROFILE": home,
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "ENVKEY", "AWS_SECRET_ACCESS_KEY": Secret,
		"GOOGLE_OAUTH_ACCESS_TOKEN": Secret, "ARM_SAS_TOKEN": "sv=1&sig=" + Secret,
	})
}

// Setenv sets environment variables until the test ends.
func Setenv(t *testing.T, variables map[string]string) {
	t.Helper()
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

// BuildState returns an empty state that is identified by lineage.
func BuildState(lineage string) string {
	return fmt.Sprintf(`{"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": %q, "resources": []}`, lineage)
}

// BuildBackendRecord returns the record that `init` writes for the backend type kind with the JSON settings config.
func BuildBackendRecord(kind, config string) string {
	return fmt.Sprintf(`{"version": 3, "backend": {"type": %q, "config": %s, "hash": 1}, "modules": [{"resources": {}}]}`, kind, config)
}

// WriteTree writes files into a new directory named "estate".
func WriteTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "estate")
	RequireNoError(t, os.Mkdir(root, 0o700))
	for name, text := range files {
		WriteFile(t, filepath.Join(root, name), text)
	}
	return root
}

// WriteFile writes text to path, and creates the parent directories.
func WriteFile(t *testing.T, path, text string) {
	t.Helper()
	RequireNoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	RequireNoError(t, os.WriteFile(path, []byte(text), 0o600))
}

// RequireNoError fails the test immediately if err is not nil.
func RequireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// AssertErrorContains checks that err's message contains each of expectedFragments, and does not contain Secret.
func AssertErrorContains(t *testing.T, err error, expectedFragments ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, expected one with %q", expectedFragments)
	}
	for _, expected := range expectedFragments {
		if !strings.Contains(err.Error(), expected) {
			t.Errorf("the error does not contain %q: %v", expected, err)
		}
	}
	if strings.Contains(err.Error(), Secret) {
		t.Errorf("the error contains a credential: %v", err)
	}
}

// StartServer starts a loopback server that runs until the test ends.
func StartServer(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// WriteInitializedDir returns a new directory that contains the backend record.
func WriteInitializedDir(t *testing.T, record string) string {
	t.Helper()
	return WriteTree(t, map[string]string{".terraform/terraform.tfstate": record})
}

// AssertUserFacingError calls AssertErrorContains, and also checks that err mentions no Go type or library call.
func AssertUserFacingError(t *testing.T, err error, expectedFragments ...string) {
	t.Helper()
	AssertErrorContains(t, err, expectedFragments...)
	if goInternalsPattern.MatchString(err.Error()) {
		t.Errorf("the error contains Go internals: %v", err)
	}
}

var goInternalsPattern = regexp.MustCompile(`(?i)unmarshal|deserializ|jsonapi|operation error|struct|\*\w+\.|interface|invalid character`)
