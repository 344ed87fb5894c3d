package convert

import (
	"crypto/sha256"
	"encoding/base64"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// localFiles resolves the file paths in arguments. Its directories are paths in files.
type localFiles struct {
	files fs.FS
	// root and program are the working directories of providers under Terraform and under Pulumi. program is "" if unknown.
	root, program string
}

// newLocalFiles returns nil if source has no file system.
func newLocalFiles(source *config.Source, programDir string) translate.Files {
	if source == nil || source.Files == nil {
		return nil
	}
	f := localFiles{files: source.Files, root: source.Dir}
	if programDir != "" {
		f.program = toSourcePath(programDir)
	}
	return f
}

// toSourcePath converts an absolute path to a path in config.Source.Files.
func toSourcePath(absolute string) string { return path.Join(".", path.Clean("/"+absolute)) }

func isDrive(step string) bool { return len(step) == 2 && step[1] == ':' }

func splitPath(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "/"), func(step string) bool { return step == "" || step == "." })
}

func (f localFiles) RebasePath(name string) (string, bool) {
	if f.program == "" {
		return "", false
	}
	// A Terragrunt unit's file may be in another directory than its module.
	if overlay, isOverlay := f.files.(*module.Overlay); isOverlay {
		if actual := overlay.ResolvePath(f.resolvePath(name)); actual != f.resolvePath(name) {
			name = module.GetRelativePath(f.root, actual) + name[len(strings.TrimSuffix(name, "/")):]
		}
	}
	if f.program == f.root {
		return name, true
	}
	from, to, rest := splitPath(f.program), splitPath(f.root), splitPath(name)
	// f.root has no symbolic links, so a leading ".." is its parent. A later ".." may follow a link, and is preserved.
	for len(rest) > 0 && rest[0] == ".." && len(to) > 0 {
		to, rest = to[:len(to)-1], rest[1:]
	}
	to = append(to, rest...)
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	if shared == 0 && len(from) > 0 && isDrive(from[0]) {
		return "", false
	}
	start := slices.Repeat([]string{".."}, len(from)-shared)
	if len(start) == 0 {
		// Helm distinguishes a path from a chart name by the "./" prefix.
		start = []string{"."}
	}
	rebased := strings.Join(append(start, to[shared:]...), "/")
	if strings.HasSuffix(name, "/") {
		rebased += "/"
	}
	return rebased, true
}

func (f localFiles) resolvePath(name string) string {
	if first, _, _ := strings.Cut(name, "/"); first == "" || isDrive(first) {
		return toSourcePath(name)
	}
	return toSourcePath(f.root + "/" + name)
}

func (f localFiles) Exists(name string) bool {
	_, err := fs.Stat(f.files, f.resolvePath(name))
	return err == nil
}

func (f localFiles) HashFile(name string) string {
	// Opening a pipe or reading a device could block indefinitely.
	if info, err := fs.Stat(f.files, f.resolvePath(name)); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := f.files.Open(f.resolvePath(name))
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return base64.StdEncoding.EncodeToString(hash.Sum(nil))
}
