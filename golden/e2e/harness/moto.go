//go:build e2e

package harness

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"testing"
)

var motoListening = regexp.MustCompile(`Running on http://127\.0\.0\.1:(\d+)`)

// WithMoto starts an empty AWS emulator that stops when the test ends, and returns a sandbox that uses its endpoint.
func (s *Sandbox) WithMoto(t *testing.T) *Sandbox {
	t.Helper()
	// With port 0 the kernel assigns a free port, which moto logs.
	cmd := s.NewCommand(t.Context(), t.TempDir(), GetLabPath(t, "conda/main/bin/moto_server"), "-H", "127.0.0.1", "-p", "0")
	cmd.Cancel = func() error { return cmd.Process.Kill() }
	log, err := cmd.StderrPipe()
	requireNoError(t, err)
	requireNoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })

	var startup strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &startup)); lines.Scan(); {
		if match := motoListening.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			port := match[1]
			return s.WithEnv("AWS_ENDPOINT_URL", "http://127.0.0.1:"+port).
				// S3 Control puts the account ID into the host name, so those requests reach moto as an HTTP proxy.
				WithEnv("AWS_ENDPOINT_URL_S3_CONTROL", "http://s3-control.localhost:"+port).
				WithEnv("HTTP_PROXY", "http://127.0.0.1:"+port)
		}
	}
	t.Fatalf("moto did not start:\n%s", startup.String())
	return nil
}
