package tfplugin

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

const source = "example.com/test/shop"

// fakeProvider is a protocol 6 provider that implements only GetProviderSchema.
type fakeProvider struct{ tfprotov6.ProviderServer }

func (fakeProvider) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	pin := &tfprotov6.SchemaAttribute{Name: "pin", Type: tftypes.String, Optional: true, WriteOnly: true}
	lock := &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingModeList, Attributes: []*tfprotov6.SchemaAttribute{pin}}
	return &tfprotov6.GetProviderSchemaResponse{ResourceSchemas: map[string]*tfprotov6.Schema{"shop_till": {
		Version: 3, Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{{Name: "locks", NestedType: lock, Required: true}}},
	}}}, nil
}

func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(m.Run())
	}
	if tf6server.Serve(source, func() tfprotov6.ProviderServer { return fakeProvider{} }) != nil {
		os.Exit(1)
	}
}

// providerFixture is a data directory with a script installed as the provider. The script creates markerPath when it runs.
type providerFixture struct {
	dataDir, binaryPath, markerPath string
	lock                            []module.LockedProvider
}

func installProviderScript(t *testing.T, command string) providerFixture {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	f := providerFixture{dataDir: t.TempDir(), markerPath: filepath.Join(t.TempDir(), "ran")}
	dir := filepath.Join(f.dataDir, "providers", source, "1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
	f.binaryPath = filepath.Join(dir, "terraform-provider-shop_v1.0.0")
	requireNoError(t, os.MkdirAll(dir, 0o700))
	requireNoError(t, os.WriteFile(f.binaryPath, []byte("#!/bin/sh\n: >'"+f.markerPath+"'\n"+command+"\n"), 0o700))
	hash, err := InstalledProvider{dir: dir}.computeHash()
	requireNoError(t, err)
	f.lock = []module.LockedProvider{{Source: source, Version: "1.0.0", Hashes: []string{"zh:other", hash}}}
	return f
}

func (f providerFixture) loadSchema(t *testing.T) (string, error) {
	t.Helper()
	requested, err := addr.ParseProvider(source)
	requireNoError(t, err)
	provider, err := FindInstalledProvider(requested, f.lock, f.dataDir)
	if err != nil {
		return "", err
	}
	text, err := provider.LoadSchema(t.Context(), 0)
	return string(text), err
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestProtocol6SchemaIsCached(t *testing.T) {
	self, err := os.Executable()
	requireNoError(t, err)
	f := installProviderScript(t, "exec '"+self+"'")
	first, err := f.loadSchema(t)
	requireNoError(t, err)
	for _, expected := range []string{`"shop_till":{"version":3`, `"nesting_mode":"list"`, `"write_only":true`, `"provider_version":"1.0.0"`} {
		if !strings.Contains(first, expected) {
			t.Errorf("%s is not in %s", expected, first)
		}
	}
	requireNoError(t, os.RemoveAll(f.dataDir))
	if second, err := f.loadSchema(t); second != first {
		t.Errorf("expected the cached schema after deleting the binary, got %s, %v", second, err)
	}
}

func TestUnverifiedProviderIsNotExecuted(t *testing.T) {
	for expected, corruptFixture := range map[string]func(*providerFixture) error{
		"none of the lock file's hashes": func(f *providerFixture) error {
			return os.WriteFile(f.binaryPath, []byte("#!/bin/sh\n: >'"+f.markerPath+"'\n"), 0o700)
		},
		"is not installed":     func(f *providerFixture) error { return os.RemoveAll(f.dataDir) },
		"the lock file has no": func(f *providerFixture) error { f.lock = nil; return nil }, //nolint:unparam // the table's type
	} {
		t.Run(expected, func(t *testing.T) {
			f := installProviderScript(t, "exit 1")
			requireNoError(t, corruptFixture(&f))
			if _, err := f.loadSchema(t); err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), "tofu init") {
				t.Errorf("got %v", err)
			}
			if _, err := os.Stat(f.markerPath); err == nil {
				t.Error("the binary was run")
			}
		})
	}
}

func TestFailedHandshakeErrorOmitsOutput(t *testing.T) {
	_, err := installProviderScript(t, "echo hunter2; exit 1").loadSchema(t)
	if err == nil || !strings.Contains(err.Error(), "--mapping") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestUnresponsiveProviderTimesOut(t *testing.T) {
	f := installProviderScript(t, "sleep 20")
	address, err := addr.ParseProvider(source)
	requireNoError(t, err)
	provider, err := FindInstalledProvider(address, f.lock, f.dataDir)
	requireNoError(t, err)
	if _, err := provider.LoadSchema(t.Context(), 100*time.Millisecond); err == nil || !strings.Contains(err.Error(), "within 100ms") {
		t.Errorf("expected a timeout, got %v", err)
	}
}
