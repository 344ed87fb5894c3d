package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStubOfLargeProjectHasSameSettingsAndStackFiles(t *testing.T) {
	dir, stubDir := t.TempDir(), t.TempDir()
	resources := "resources:\r\n" + strings.Repeat("  r: {type: 'null:Resource'}\r\n# name: other\r\n\r\n", 10_000)
	for name, text := range map[string]string{
		"Pulumi.yaml":     "name: net\r\n" + resources + "runtime: yaml\r\nstackConfigDir: .\r\noptions:\r\n  refresh: always",
		"Pulumi.dev.yaml": "config: {net:size: large}",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	large, err := LoadProject(dir)
	if err != nil || !large.IsLarge() || large.WriteStub(stubDir) != nil {
		t.Fatalf("got %+v, %v", large, err)
	}
	small, err := LoadProject(stubDir)
	if err != nil {
		t.Fatal(err)
	}
	if file, err := small.LoadStack("dev"); err != nil || small.IsLarge() || small.Name != "net" || !small.AlwaysRefreshes || file.Config["net:size"] != "large" {
		t.Errorf("the stub project is %+v, with %+v: %v", small, file, err)
	}
}
