package module

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
)

// InstalledModule is an entry of modules.json, the manifest that `init` writes.
type InstalledModule struct {
	// Key is the labels of the calls that lead to the module, joined by dots.
	Key     string `json:"Key"`
	Source  string `json:"Source"`
	Version string `json:"Version"`
	// Dir is absolute, or relative to the root module's directory.
	Dir string `json:"Dir"`
}

// ReadManifest returns the modules that `init` installed in dataDir, by Key. It returns nil if modules.json does not exist.
func (r *Reader) ReadManifest(dataDir string) (map[string]InstalledModule, error) {
	text, err := r.readText(path.Join(dataDir, "modules", "modules.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var manifest struct {
		Modules []InstalledModule `json:"Modules"`
	}
	if err != nil || json.Unmarshal(text, &manifest) != nil {
		return nil, errors.New("modules.json cannot be read")
	}
	installed := make(map[string]InstalledModule, len(manifest.Modules))
	for _, entry := range manifest.Modules {
		installed[entry.Key] = entry
	}
	return installed, nil
}

// MatchesSource compares only the version and the Git reference, since `init` rewrites the rest of source.
func (m InstalledModule) MatchesSource(source, constraint string) bool {
	if parseGitRef(m.Source) != parseGitRef(source) {
		return false
	}
	if constraint == "" {
		return true
	}
	allowed, err := version.NewConstraint(constraint)
	if err != nil {
		return false
	}
	installedVersion, err := version.NewVersion(m.Version)
	return err == nil && allowed.Check(installedVersion)
}

func parseGitRef(source string) string {
	_, query, _ := strings.Cut(source, "?")
	// ParseQuery skips a malformed parameter, and still returns the others.
	values, _ := url.ParseQuery(query)
	return values.Get("ref")
}

// LockedProvider is an entry of a lock file.
type LockedProvider struct {
	Source  string   `hcl:"source,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	Rest    hcl.Body `hcl:",remain"`
}

// ReadLock returns the providers in the lock file of dir, or nil if there is no lock file.
func ReadLock(files fs.FS, dir string) ([]LockedProvider, error) {
	const name = ".terraform.lock.hcl"
	text, err := NewReader(files, dir, nil).readText(path.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var lock struct {
		Providers []LockedProvider `hcl:"provider,block"`
		Rest      hcl.Body         `hcl:",remain"`
	}
	file, diags := Parse(name, text)
	if !diags.HasErrors() {
		diags = gohcl.DecodeBody(file.Body, nil, &lock)
	}
	if diags.HasErrors() {
		return nil, fmt.Errorf("%s is invalid: %s", name, diags[0].Summary)
	}
	return lock.Providers, nil
}
