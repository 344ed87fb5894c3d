// Package sdkversion finds which versions of Pulumi's provider SDKs a program uses.
// Type tokens and property types change between major versions.
//
// A manifest, such as package.json, specifies a range for each SDK. A lock file or the installed package resolves it to one version.
package sdkversion

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// SDK contains the versions of one Pulumi package that a program's files allow.
type SDK struct {
	// Name is the Pulumi package name, such as "aws".
	Name     string
	Versions Range
	// Ambiguity is a clause that explains why Versions contains more than one version. It is empty for an exact version.
	Ambiguity string
	// Remedy is the action that would resolve the ambiguity.
	Remedy string
}

// requirement is an SDK's entry in a manifest.
type requirement struct {
	file, text string
	versions   Range
	// isLocal marks an SDK that `pulumi package add` generated, and that Pulumi.yaml describes.
	isLocal bool
}

// lockedVersions is the versions that one file records, by Pulumi package.
type lockedVersions struct {
	file     string
	versions map[string]string
}

// versionSources collects the manifest requirements, locked versions and installed versions of one program.
type versionSources struct {
	required  map[string]requirement
	locks     []lockedVersions
	installed map[string]string
	remedy    string
	// err is the first read or parse error.
	err error
}

// Program is the location and runtime of a Pulumi project's code.
type Program struct {
	Dir, Runtime string
	// Virtualenv is the Python virtual environment directory that Pulumi.yaml specifies, if any.
	Virtualenv string
}

// Find returns the SDKs of p, sorted by name. If a file cannot be read, it returns the error and the result from the other files.
func Find(p Program) ([]SDK, error) {
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return nil, err
	}
	e := &versionSources{required: map[string]requirement{}, installed: map[string]string{}, remedy: "Pin the SDK to an exact version"}
	switch p.Runtime {
	case "nodejs", "bun":
		e.readNode(dir)
	case "python":
		e.readPython(dir, p.Virtualenv)
	case "go":
		e.readGo(dir)
	case "dotnet":
		e.readDotnet(dir)
	case "java":
		e.readJava(dir)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(e.required)), maps.Keys(e.installed))
	for _, l := range e.locks {
		names = slices.AppendSeq(names, maps.Keys(l.versions))
	}
	slices.Sort(names)
	var sdks []SDK
	for _, name := range slices.Compact(names) {
		if name == "" || name == "pulumi" || e.required[name].isLocal {
			continue
		}
		if sdk := e.resolveVersion(name); len(sdk.Versions) > 0 {
			sdks = append(sdks, sdk)
		}
	}
	return sdks, e.err
}

// resolveVersion prefers a locked version to the installed one. It ignores versions that the manifest excludes, which the next install replaces.
func (e *versionSources) resolveVersion(name string) SDK {
	required, isRequired := e.required[name]
	allowed := func(text string) (semver.Version, bool) {
		version, parts := parseVersion(text)
		return version, parts > 0 && (!isRequired || required.versions.containsVersion(version))
	}
	sdk := SDK{Name: name}
	var lockDescriptions []string
	for _, l := range e.locks {
		if version, ok := allowed(l.versions[name]); ok && !sdk.Versions.containsVersion(version) {
			sdk.Versions = append(sdk.Versions, newExactRange(version)...)
			lockDescriptions = append(lockDescriptions, fmt.Sprintf("%s has %s", l.file, version))
		}
	}
	installed, isInstalled := allowed(e.installed[name])
	switch {
	case isInstalled && (lockDescriptions == nil || sdk.Versions.containsVersion(installed)):
		sdk.Versions = newExactRange(installed)
	case len(lockDescriptions) > 1:
		sdk.Ambiguity, sdk.Remedy = strings.Join(lockDescriptions, ", but "), "Delete the lock file that is not in use"
	case lockDescriptions == nil && isRequired:
		sdk.Versions = required.versions
		if !sdk.Versions.isExact() {
			sdk.Ambiguity = fmt.Sprintf("%s specifies only the range %.60q, and no lock file has a version in it", required.file, required.text)
			sdk.Remedy = e.remedy
		}
	}
	return sdk
}

// addRequirement records a manifest entry. The ranges of several entries for one SDK are intersected.
func (e *versionSources) addRequirement(name, file, text string, versions Range) {
	if text = strings.TrimSpace(text); text == "" {
		text = "*"
	}
	earlier, isRequired := e.required[name]
	switch both := earlier.versions.intersect(versions); {
	case !isRequired:
	case len(both) > 0:
		text, versions = earlier.text+", "+text, both
	default:
		// They are for different platforms, or the files contradict each other.
		text, versions = earlier.text+" or "+text, slices.Concat(earlier.versions, versions)
	}
	e.required[name] = requirement{file: file, text: text, versions: versions, isLocal: earlier.isLocal}
}

// decodeFile parses the file at path into target, and reports whether it exists and is well-formed.
func (e *versionSources) decodeFile(path string, unmarshal func([]byte, any) error, target any) bool {
	data, found := e.readFile(path)
	if found && unmarshal(data, target) != nil {
		e.recordParseError(path)
		return false
	}
	return found
}

// recordParseError omits the parser's message, which could quote a registry token.
func (e *versionSources) recordParseError(path string) {
	if e.err == nil {
		e.err = fmt.Errorf("%s is not well-formed", path)
	}
}

func (e *versionSources) readFile(path string) ([]byte, bool) {
	data, err := fileio.ReadFile(path)
	data = codec.DecodeText(data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && e.err == nil {
		e.err = err
	}
	return data, err == nil
}

// walkAncestors yields dir and its ancestors, up to the repository root.
func walkAncestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for current := dir; yield(current) && current != filepath.Dir(current) && !pathExists(filepath.Join(current, ".git")); {
			current = filepath.Dir(current)
		}
	}
}

// findNearestDirectory returns the nearest of dir and its ancestors that contains one of files, or else dir.
func findNearestDirectory(dir string, files ...string) string {
	for current := range walkAncestors(dir) {
		if slices.ContainsFunc(files, func(file string) bool { return pathExists(filepath.Join(current, file)) }) {
			return current
		}
	}
	return dir
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// globDirectory returns the paths below dir that match pattern. Metacharacters in dir are not expanded.
func globDirectory(dir, pattern string) []string {
	// The patterns are constants, and well-formed.
	names, _ := fs.Glob(os.DirFS(dir), pattern)
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// getMemberPath returns dir relative to the workspace root, slash-separated as in lock files.
func getMemberPath(root, dir string) string {
	// Both are absolute.
	relative, _ := filepath.Rel(root, dir)
	return filepath.ToSlash(relative)
}

// cutAnyPrefix returns text without the first matching prefix, or "" if none of prefixes matches.
func cutAnyPrefix(text string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest
		}
	}
	return ""
}
