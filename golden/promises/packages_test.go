package promises

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	module = "github.com/tfstate2pulumi/tfstate2pulumi/"
	root   = "../.."
)

// listedPackage is a package as `go list` describes it.
type listedPackage struct {
	ImportPath string
	Export     string
	Imports    []string
}

// listPackages runs `go list` in a checkout.
func listPackages(t *testing.T, checkout string, args ...string) []listedPackage {
	t.Helper()
	trackSourceDirectories(t, checkout)
	var stderr bytes.Buffer
	command := exec.Command("go", append([]string{"list", "-json=ImportPath,Export,Imports"}, args...)...)
	command.Dir, command.Stderr = checkout, &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

// trackSourceDirectories opens every source directory, because the `go test` cache does not track the files that a child process reads.
func trackSourceDirectories(t *testing.T, checkout string) {
	t.Helper()
	for _, top := range []string{"cmd", "convert", "internal", "providers"} {
		if err := filepath.WalkDir(filepath.Join(checkout, top), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}

// isWithin reports whether path is one of directories or a subdirectory of one.
func isWithin(path string, directories ...string) bool {
	for _, directory := range directories {
		if strings.HasPrefix(path+"/", directory+"/") {
			return true
		}
	}
	return false
}
