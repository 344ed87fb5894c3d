package load

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-git/go-git/v5"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t *testing.T, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		requireNoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		requireNoError(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
}

// initRepository creates a repository in root whose index contains files.
func initRepository(t *testing.T, root string, files map[string]string) {
	t.Helper()
	repository, err := git.PlainInit(root, false)
	requireNoError(t, err)
	worktree, err := repository.Worktree()
	requireNoError(t, err)
	writeFiles(t, root, files)
	for name := range files {
		_, err = worktree.Add(name)
		requireNoError(t, err)
	}
}

func expectStatuses(t *testing.T, baseDir string, expected map[config.FileStatus][]string) {
	t.Helper()
	var cache gitStatusCache
	for status, names := range expected {
		for _, name := range names {
			if actual := cache.getStatus(filepath.Join(baseDir, name), baseDir); actual != status {
				t.Errorf("the status of %s is %d, expected %d", name, actual, status)
			}
		}
	}
}

func TestStatusInRepository(t *testing.T) {
	parent := t.TempDir()
	root := filepath.Join(parent, "repo")
	initRepository(t, root, map[string]string{
		"app/main.tf": "", "app/tracked.key": "a", "app/edited.txt": "a", "app/crlf.txt": "a\n", "shared/policy.json": "{}",
	})
	writeFiles(t, root, map[string]string{
		".gitignore": "# keys\r\n*.key\r\nprivate/\r\n.terraform\r\n", "app/.gitignore": "/nested.txt\n!public.key\n!private/kept.txt\n",
		".git/info/exclude": "excluded.txt\n", "../outside.txt": "", "app/edited.txt": "b", "app/crlf.txt": "a\r\n",
		"app/server.key": "", "app/public.key": "", "app/nested.txt": "", "app/excluded.txt": "", "app/new.txt": "", "app/private/kept.txt": "",
		"app/.terraform/modules/vpc/template.sh": "", "app/.terraform/modules/other.txt": "",
	})
	requireNoError(t, os.Symlink(filepath.Join(parent, "outside.txt"), filepath.Join(root, "app/link.txt")))
	expectStatuses(t, filepath.Join(root, "app"), map[config.FileStatus][]string{
		config.FileCommitted:   {"main.tf", "tracked.key", "crlf.txt", "../shared/policy.json"},
		config.FileUncommitted: {"edited.txt", "new.txt", "public.key"},
		config.FileExternal:    {"server.key", "nested.txt", "excluded.txt", "private/kept.txt", "../../outside.txt", "link.txt", "missing.txt"},
	})
	expectStatuses(t, filepath.Join(root, "app/.terraform/modules/vpc"), map[config.FileStatus][]string{
		config.FileCommitted: {"template.sh"}, config.FileExternal: {"../other.txt"},
	})
}

func TestStatusWithoutRepository(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, root, map[string]string{
		".gitignore": "*.key\n", "app/.gitignore": "*.tfvars\n", "sibling.txt": "",
		"app/a.key": "", "app/a.tfvars": "", "app/files/a.txt": "",
	})
	expectStatuses(t, filepath.Join(root, "app"), map[config.FileStatus][]string{
		config.FileCommitted: {"files/a.txt"}, config.FileExternal: {"a.key", "a.tfvars", "../sibling.txt"},
	})
}

func TestIgnoreRulesApplyWithUnreadableIndex(t *testing.T) {
	root := t.TempDir()
	initRepository(t, root, map[string]string{"main.tf": "", "a.key": ""})
	writeFiles(t, root, map[string]string{".git/index": "corrupt index data", ".git/info/exclude": "*.key"})
	expectStatuses(t, root, map[config.FileStatus][]string{config.FileCommitted: {"main.tf"}, config.FileExternal: {"a.key"}})
}

func TestLinkedWorkingTreeUsesCommonExcludes(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, root, map[string]string{
		"main/.git/info/exclude": "*.key", "main/.git/worktrees/linked/commondir": "../..\n",
		"linked/.git": "gitdir: ../main/.git/worktrees/linked\n", "linked/a.key": "", "linked/main.tf": "",
	})
	expectStatuses(t, filepath.Join(root, "linked"), map[config.FileStatus][]string{config.FileCommitted: {"main.tf"}, config.FileExternal: {"a.key"}})
}
