package sdkversion

import (
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"
)

var goModule = regexp.MustCompile(`^github\.com/pulumi(?:verse)?/pulumi-([\w-]+)/sdk(?:/v\d+)?$`)

func (e *versionSources) readGo(dir string) {
	e.remedy = "Require only one major version of the SDK in go.mod"
	path := filepath.Join(findNearestDirectory(dir, "go.mod"), "go.mod")
	data, _ := e.readFile(path)
	file, err := modfile.Parse(path, data, nil)
	if err != nil {
		e.recordParseError(path)
		return
	}
	// Each major version is a separate module, and a dependency may require a different one than the program imports.
	var direct []string
	for _, indirect := range []bool{false, true} {
		for _, r := range file.Require {
			match := goModule.FindStringSubmatch(r.Mod.Path)
			if match == nil || r.Indirect != indirect || indirect && slices.Contains(direct, match[1]) {
				continue
			}
			if !indirect {
				direct = append(direct, match[1])
			}
			if version := resolveReplacedVersion(file, r); version != "" {
				e.addRequirement(match[1], path, version, parseConstraint("", version, pythonDialect))
			}
		}
	}
}

// resolveReplacedVersion returns the version of r after the replace directives, or "" if r is replaced by a directory.
func resolveReplacedVersion(file *modfile.File, r *modfile.Require) string {
	version := r.Mod.Version
	for _, replace := range file.Replace {
		switch {
		case replace.Old == r.Mod:
			return replace.New.Version
		case replace.Old.Path == r.Mod.Path && replace.Old.Version == "":
			version = replace.New.Version
		}
	}
	return version
}
