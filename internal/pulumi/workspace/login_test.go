//go:build unix

package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installFakeCLI puts a pulumi on the PATH that prints outputs[SUBCOMMAND], or fails. It returns the path of its log of subcommands.
func installFakeCLI(t *testing.T, outputs map[string]string) string {
	t.Helper()
	directory := t.TempDir()
	logPath := filepath.Join(directory, "log")
	script := fmt.Sprintf("#!/bin/sh\necho \"$2\" >>'%s'\ncase $2 in\n", logPath)
	for subcommand, output := range outputs {
		script += fmt.Sprintf("%s) echo '%s';;\n", subcommand, output)
	}
	err := errors.Join(os.WriteFile(filepath.Join(directory, "pulumi"), []byte(script+"*) exit 1;;\nesac\n"), 0o700), os.WriteFile(logPath, nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", directory)
	return logPath
}

func TestResolveBackendReadsPlaintextAndEncryptedLogins(t *testing.T) {
	for name, c := range map[string]struct {
		plaintext     string
		outputs       map[string]string
		expected      Backend
		expectedCalls string
	}{
		"plaintext":         {plaintext: `{"current": "s3://stacks"}`, expected: "s3://stacks"},
		"logged out":        {plaintext: `{"accounts": {}}`},
		"encrypted, bucket": {outputs: map[string]string{"whoami": `{"url": "s3://stacks"}`}, expected: "s3://stacks", expectedCalls: "whoami"},
		"encrypted, Pulumi Cloud": {
			outputs:  map[string]string{"whoami": `{"url": "https://app.pulumi.com"}`, "about": `{"backend": {"name": "pulumi.com"}}`},
			expected: PulumiCloud, expectedCalls: "whoami about",
		},
		"encrypted, self-hosted": {
			outputs:  map[string]string{"whoami": `{"url": ""}`, "about": `{"backend": {"name": "https://pulumi.example.test"}}`},
			expected: "https://pulumi.example.test", expectedCalls: "whoami about",
		},
		"encrypted, store locked": {expectedCalls: "whoami"},
	} {
		t.Run(name, func(t *testing.T) {
			home, credentials := t.TempDir(), c.plaintext
			if credentials == "" {
				credentials = fmt.Sprintf(`{"$pulumiSecureStore": 1, "backend": "secret-service", "data": %q}`, home)
			}
			if err := os.WriteFile(filepath.Join(home, "credentials.json"), []byte(credentials), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PULUMI_HOME", home)
			t.Setenv("PULUMI_CREDENTIALS_PATH", "")
			t.Setenv("PULUMI_BACKEND_URL", "")
			logPath := installFakeCLI(t, c.outputs)
			for range 2 {
				if actual := (*Project)(nil).ResolveBackend(); actual != c.expected {
					t.Errorf("backend is %q, expected %q", actual, c.expected)
				}
			}
			log, err := os.ReadFile(logPath)
			if calls := strings.Join(strings.Fields(string(log)), " "); err != nil || calls != c.expectedCalls {
				t.Errorf("CLI calls are %q (%v), expected %q", calls, err, c.expectedCalls)
			}
		})
	}
}
