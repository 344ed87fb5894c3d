//go:build e2e

package harness

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/blang/semver"
)

// The versions with which the test provider simulates an AWS provider that is newer than the catalog, and its static package.
const (
	NewerAWSProviderVersion = "6.75.0"
	NewerAWSPackageVersion  = "7.58.0"
)

// WithNewerAWS returns a sandbox with the simulated provider as OpenTofu's aws provider. Its static plugin is not
// installed, and `pulumi plugin install` downloads it from a loopback server.
func (s *Sandbox) WithNewerAWS(t *testing.T) *Sandbox {
	t.Helper()
	mirror, platform := t.TempDir(), runtime.GOOS+"_"+runtime.GOARCH
	link := filepath.Join(mirror, "registry.terraform.io/hashicorp/aws", NewerAWSProviderVersion, platform, "terraform-provider-aws")
	requireNoError(t, os.MkdirAll(filepath.Dir(link), 0o700))
	requireNoError(t, os.Symlink(GetLabPath(t, filepath.Join(TestProviders, "example.com/lab/depot/2.0.0", platform, "terraform-provider-depot_v2.0.0")), link))
	config := WriteTempFile(t, "tofurc", fmt.Sprintf("provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror))

	executable := ReadFile(t, GetLabPath(t, "pulumi-plugins/resource-depot-v"+DepotVersion+"/pulumi-resource-depot"))
	var tarball bytes.Buffer
	compressor, err := gzip.NewWriterLevel(&tarball, gzip.NoCompression)
	requireNoError(t, err)
	archive := tar.NewWriter(compressor)
	requireNoError(t, archive.WriteHeader(&tar.Header{Name: "pulumi-resource-aws", Mode: 0o700, Size: int64(len(executable))}))
	_, err = archive.Write([]byte(executable))
	requireNoError(t, errors.Join(err, archive.Close(), compressor.Close()))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "pulumi-resource-aws-v"+NewerAWSPackageVersion) {
			http.NotFound(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(tarball.Bytes()))
	}))
	t.Cleanup(server.Close)
	return s.WithEnv("TF_CLI_CONFIG_FILE", config).WithEnv("PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES", ".*="+server.URL)
}

// LinkStaticPlugin installs the versions of a static plugin that are in pluginDir, and returns the newest.
// It skips the test if pluginDir is empty or has none.
func (s *Sandbox) LinkStaticPlugin(t *testing.T, pluginDir, name string) (version string) {
	t.Helper()
	executables, _ := filepath.Glob(filepath.Join(pluginDir, "resource-"+name+"-v*", "pulumi-resource-"+name))
	if pluginDir == "" || executables == nil {
		t.Skipf("no plugin %s is in the directory that -plugins names", name)
	}
	var newest semver.Version
	for _, executable := range executables {
		directory := filepath.Base(filepath.Dir(executable))
		link := filepath.Join(s.env["PULUMI_HOME"], "plugins", directory, filepath.Base(executable))
		requireNoError(t, os.MkdirAll(filepath.Dir(link), 0o700))
		requireNoError(t, os.Symlink(executable, link))
		if parsed, err := semver.Parse(strings.TrimPrefix(directory, "resource-"+name+"-v")); err == nil && parsed.GT(newest) {
			newest = parsed
		}
	}
	return newest.String()
}
