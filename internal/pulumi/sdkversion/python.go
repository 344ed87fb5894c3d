package sdkversion

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

var pythonSeparators = regexp.MustCompile(`[-_.]+`)

// parsePythonPackageName returns the Pulumi package of a Python distribution, or "".
func parsePythonPackageName(distribution string) string {
	return cutAnyPrefix(pythonSeparators.ReplaceAllString(strings.ToLower(distribution), "-"), "pulumi-", "pulumiverse-")
}

func (e *versionSources) readPython(program, virtualenv string) {
	e.remedy = "Run `pulumi install` in the project"
	dir := findNearestDirectory(program, "pyproject.toml", "requirements.txt", "Pipfile", "uv.lock", "poetry.lock", "Pipfile.lock")
	e.readPyproject(filepath.Join(dir, "pyproject.toml"))
	e.readRequirements(filepath.Join(dir, "requirements.txt"), map[string]bool{})
	e.readPipenv(dir)
	e.readPythonLock(filepath.Join(dir, "poetry.lock"), ".")
	e.readPythonLock(filepath.Join(dir, "pdm.lock"), ".")
	root := findNearestDirectory(dir, "uv.lock")
	e.readPythonLock(filepath.Join(root, "uv.lock"), getMemberPath(root, dir))

	environments := []string{filepath.Join(dir, ".venv"), filepath.Join(dir, "venv")}
	if virtualenv != "" {
		environments = []string{virtualenv}
	}
	for _, environment := range environments {
		e.readVirtualenv(environment)
	}
}

func (e *versionSources) readVirtualenv(dir string) {
	for _, info := range slices.Concat(globDirectory(dir, "lib/*/site-packages/pulumi*.dist-info"), globDirectory(dir, "Lib/site-packages/pulumi*.dist-info")) {
		distribution, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(info), ".dist-info"), "-")
		if name := parsePythonPackageName(distribution); e.installed[name] == "" {
			e.installed[name] = version
		}
	}
}

// pythonRequirement matches NAME[EXTRAS] (RANGE), up to a marker, a URL or an option.
var pythonRequirement = regexp.MustCompile(`^\s*([\w.-]+)\s*(?:\[[^\]]*\])?\s*\(?([^;@()]*?)\s*(?:$|[;@)]|\s--)`)

func (e *versionSources) addPythonRequirement(file, text string) {
	match := pythonRequirement.FindStringSubmatch(text)
	if match != nil && parsePythonPackageName(match[1]) != "" {
		e.addRequirement(parsePythonPackageName(match[1]), file, match[2], parseRange(match[2], pythonDialect))
	}
}

var (
	lineContinuation   = regexp.MustCompile(`\\\r?\n`)
	requirementComment = regexp.MustCompile(`(^|\s)#.*`)
	includedFile       = regexp.MustCompile(`^(?:-r|-c|--requirement|--constraint)[\s=]*(\S.*)`)
)

func (e *versionSources) readRequirements(file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	data, _ := e.readFile(file)
	for line := range strings.Lines(lineContinuation.ReplaceAllString(string(data), " ")) {
		line = strings.TrimSpace(requirementComment.ReplaceAllString(line, ""))
		if match := includedFile.FindStringSubmatch(line); match != nil {
			included := filepath.Clean(match[1])
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(file), included)
			}
			e.readRequirements(included, seen)
		} else {
			e.addPythonRequirement(file, line)
		}
	}
}

// tableRange is a dependency of Poetry or Pipenv: a range, a table that may contain one, or a list of alternatives.
type tableRange []string

func (r *tableRange) UnmarshalTOML(value any) error {
	switch v := value.(type) {
	case string:
		*r = append(*r, v)
	case map[string]any:
		return r.UnmarshalTOML(v["version"])
	case []any:
		for _, alternative := range v {
			if err := r.UnmarshalTOML(alternative); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *versionSources) addTableRequirements(file string, table map[string]tableRange) {
	for _, distribution := range slices.Sorted(maps.Keys(table)) {
		// A dependency without a version is a directory or a repository.
		text := strings.Join(table[distribution], " || ")
		if name := parsePythonPackageName(distribution); name != "" && text != "" {
			e.addRequirement(name, file, text, parseRange(text, pythonDialect))
		}
	}
}

func (e *versionSources) readPyproject(file string) {
	var manifest struct {
		Project struct{ Dependencies []string }
		Tool    struct {
			Poetry struct{ Dependencies map[string]tableRange }
		}
	}
	e.decodeFile(file, toml.Unmarshal, &manifest)
	for _, text := range manifest.Project.Dependencies {
		e.addPythonRequirement(file, text)
	}
	e.addTableRequirements(file, manifest.Tool.Poetry.Dependencies)
}

func (e *versionSources) readPipenv(dir string) {
	var manifest struct{ Packages map[string]tableRange }
	e.decodeFile(filepath.Join(dir, "Pipfile"), toml.Unmarshal, &manifest)
	e.addTableRequirements(filepath.Join(dir, "Pipfile"), manifest.Packages)

	var locked struct {
		Default map[string]struct{ Version string }
	}
	l := lockedVersions{filepath.Join(dir, "Pipfile.lock"), map[string]string{}}
	e.decodeFile(l.file, json.Unmarshal, &locked)
	for distribution, entry := range locked.Default {
		l.versions[parsePythonPackageName(distribution)] = strings.TrimLeft(entry.Version, "=")
	}
	e.locks = append(e.locks, l)
}

// readPythonLock reads the list of packages that uv, Poetry and PDM have in common.
// member is the project's path relative to file.
func (e *versionSources) readPythonLock(file, member string) {
	var locked struct {
		Package []struct {
			Name, Version string
			Source        struct{ Editable, Virtual, Directory, Type string }
		}
	}
	e.decodeFile(file, toml.Unmarshal, &locked)
	isMember := member == "."
	for _, p := range locked.Package {
		isMember = isMember || p.Source.Editable == member || p.Source.Virtual == member
	}
	for _, p := range locked.Package {
		switch name, source := parsePythonPackageName(p.Name), p.Source; {
		case name == "" || !isMember:
		case source.Editable != "" || source.Virtual != "" || source.Directory != "" || source.Type == "directory":
			e.required[name] = requirement{isLocal: true}
		default:
			// A package has one entry for each platform that resolves to a different version.
			e.locks = append(e.locks, lockedVersions{file, map[string]string{name: p.Version}})
		}
	}
}
