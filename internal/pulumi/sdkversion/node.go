package sdkversion

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

var nodeScopes = []string{"@pulumi/", "@pulumiverse/"}

// nodeProject is a package.json that may be a member of a workspace.
type nodeProject struct {
	name string
	// specs are the ranges as written, by npm package.
	specs map[string]string
}

// nodeLocks lists the lock file parsers. Each returns versions by npm package, or nil if the lock file's workspace
// does not include member, which is the project's path relative to the lock file.
var nodeLocks = []struct {
	file string
	read func(data []byte, p nodeProject, member string) (map[string]string, error)
}{
	{"pnpm-lock.yaml", readPnpmLock}, {"yarn.lock", readYarnLock}, {"bun.lock", readBunLock},
	{"npm-shrinkwrap.json", readNpmLock}, {"package-lock.json", readNpmLock},
}

func (e *versionSources) readNode(dir string) {
	e.remedy = "Run `pulumi install` in the project"
	dir = findNearestDirectory(dir, "package.json")
	project := e.readPackageJSON(filepath.Join(dir, "package.json"))
	for root := range walkAncestors(dir) {
		if e.locks == nil {
			e.readNodeLocks(root, getMemberPath(root, dir), project)
		}
		e.readNodeModules(root, root == dir, project)
	}
}

func (e *versionSources) readPackageJSON(file string) nodeProject {
	var manifest struct {
		Name                                                string
		Dependencies, DevDependencies, OptionalDependencies map[string]string
	}
	e.decodeFile(file, json.Unmarshal, &manifest)
	project := nodeProject{name: manifest.Name, specs: map[string]string{}}
	for _, group := range []map[string]string{manifest.DevDependencies, manifest.Dependencies, manifest.OptionalDependencies} {
		maps.Copy(project.specs, group)
	}
	for npmName, spec := range project.specs {
		name := cutAnyPrefix(npmName, nodeScopes...)
		if cutAnyPrefix(spec, "file:", "link:", "portal:", "workspace:", ".") != "" {
			e.required[name] = requirement{isLocal: true}
		} else if name != "" {
			e.addRequirement(name, file, spec, parseRange(strings.TrimPrefix(spec, "npm:"+npmName+"@"), npmDialect))
		}
	}
	return project
}

func (e *versionSources) readNodeLocks(root, member string, project nodeProject) {
	for _, format := range nodeLocks {
		file := filepath.Join(root, format.file)
		data, found := e.readFile(file)
		if !found {
			continue
		}
		versions, err := format.read(data, project, member)
		if err != nil {
			e.recordParseError(file)
		}
		if versions == nil {
			continue
		}
		l := lockedVersions{file, map[string]string{}}
		for npmName, version := range versions {
			l.versions[cutAnyPrefix(npmName, nodeScopes...)] = version
		}
		e.locks = append(e.locks, l)
		if format.file == "npm-shrinkwrap.json" {
			// It makes npm ignore package-lock.json.
			return
		}
	}
}

// readNodeModules resolves packages as Node.js does: the nearest takes precedence. In ancestor directories, only declared dependencies count.
func (e *versionSources) readNodeModules(dir string, isOwn bool, project nodeProject) {
	for _, scope := range nodeScopes {
		for _, file := range globDirectory(dir, "node_modules/"+scope+"*/package.json") {
			name := filepath.Base(filepath.Dir(file))
			_, isNamed := project.specs[scope+name]
			var installed struct{ Version string }
			if (isOwn || isNamed) && e.installed[name] == "" && e.decodeFile(file, json.Unmarshal, &installed) {
				e.installed[name] = installed.Version
			}
		}
	}
}

func readNpmLock(data []byte, _ nodeProject, member string) (map[string]string, error) {
	type entry struct{ Version string }
	// Version 1 of the format has only dependencies.
	var file struct{ Packages, Dependencies map[string]entry }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if _, isMember := file.Packages[member]; !isMember && member != "." {
		return nil, nil
	}
	versions := map[string]string{}
	for current := member; ; current = path.Dir(current) {
		for key, installed := range file.Packages {
			if name := cutAnyPrefix(key, path.Join(current, "node_modules")+"/"); name != "" && !strings.Contains(name, "/node_modules/") {
				versions[name] = cmp.Or(versions[name], installed.Version)
			}
		}
		if current == "." {
			break
		}
	}
	for name, installed := range file.Dependencies {
		versions[name] = cmp.Or(versions[name], installed.Version)
	}
	return versions, nil
}

// pnpmVersion is a bare version up to version 5 of the format, and an object from version 6 on.
type pnpmVersion string

func (v *pnpmVersion) UnmarshalYAML(node *yaml.Node) error {
	entry := struct{ Version string }{node.Value}
	if node.Kind == yaml.MappingNode {
		if err := node.Decode(&entry); err != nil {
			return err
		}
	}
	// Peer dependencies follow the version, as in 7.1.0(typescript@5.9.3) or 7.1.0_typescript@5.9.3.
	version, _, _ := strings.Cut(strings.ReplaceAll(entry.Version, "_", "("), "(")
	*v = pnpmVersion(version)
	return nil
}

func readPnpmLock(data []byte, _ nodeProject, member string) (versions map[string]string, err error) {
	type importer struct {
		Dependencies map[string]pnpmVersion
		Dev          map[string]pnpmVersion `yaml:"devDependencies"`
		Optional     map[string]pnpmVersion `yaml:"optionalDependencies"`
	}
	// A file may contain several documents, of which the last is the project's.
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var file struct {
			Root      importer `yaml:",inline"`
			Importers map[string]importer
		}
		if err := decoder.Decode(&file); errors.Is(err, io.EOF) {
			return versions, nil
		} else if err != nil {
			return nil, err
		}
		own, isMember := file.Importers[member]
		if !isMember && member != "." {
			continue
		}
		if !isMember {
			own = file.Root
		}
		versions = map[string]string{}
		for _, group := range []map[string]pnpmVersion{own.Dev, own.Dependencies, own.Optional} {
			for name, version := range group {
				versions[name] = string(version)
			}
		}
	}
}

// readBunLock reads JSON with trailing commas, which is YAML.
func readBunLock(data []byte, p nodeProject, member string) (map[string]string, error) {
	var file struct {
		Workspaces map[string]struct{}
		Packages   map[string][]yaml.Node
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if _, isMember := file.Workspaces[member]; !isMember && member != "." {
		return nil, nil
	}
	versions := map[string]string{}
	for key, entry := range file.Packages {
		if len(entry) == 0 {
			continue
		}
		// A member's private copy is keyed by the member's name, and shadows the shared copy.
		name, version := splitDescriptor(entry[0].Value)
		if key == p.name+"/"+name || key == name && versions[name] == "" {
			versions[name] = version
		}
	}
	return versions, nil
}

// splitDescriptor splits NAME@SPEC, where a scoped NAME starts with "@".
func splitDescriptor(descriptor string) (name, spec string) {
	rest, isScoped := strings.CutPrefix(descriptor, "@")
	name, spec, _ = strings.Cut(rest, "@")
	if isScoped {
		name = "@" + name
	}
	return name, spec
}

func readYarnLock(data []byte, p nodeProject, member string) (map[string]string, error) {
	entries, err := parseYarnEntries(data)
	if err != nil {
		return nil, err
	}
	// The file has an entry for each range that any package requires.
	versions, candidates := map[string]string{}, map[string][]string{}
	for descriptors, version := range entries {
		for descriptor := range strings.SplitSeq(descriptors, ",") {
			name, spec := splitDescriptor(strings.Trim(descriptor, `" `))
			if !slices.Contains(candidates[name], version) {
				candidates[name] = append(candidates[name], version)
			}
			if own, isNamed := p.specs[name]; isNamed && (spec == own || spec == "npm:"+own) {
				versions[name] = version
			}
		}
	}
	// Yarn 1 does not list workspace members, so membership is inferred from matching ranges.
	if member != "." && len(versions) == 0 {
		return nil, nil
	}
	for name, all := range candidates {
		if len(all) == 1 {
			versions[name] = all[0]
		}
	}
	return versions, nil
}

// parseYarnEntries returns the version of each entry, by its list of descriptors.
func parseYarnEntries(data []byte) (map[string]string, error) {
	entries := map[string]string{}
	if bytes.Contains(data, []byte("__metadata:")) {
		var file map[string]struct{ Version string }
		err := yaml.Unmarshal(data, &file)
		for descriptors, entry := range file {
			entries[descriptors] = entry.Version
		}
		return entries, err
	}
	// Yarn 1 has a custom format: an unindented header, then indented key-value pairs.
	var descriptors string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimRight(line, " \r\n")
		switch {
		case strings.HasPrefix(line, "  version "):
			entries[descriptors] = strings.Trim(strings.TrimPrefix(line, "  version "), `"`)
		case line == "" || line[0] == '#' || line[0] == ' ':
		case strings.HasSuffix(line, ":"):
			descriptors = strings.TrimSuffix(line, ":")
		default:
			return nil, errors.New("a yarn.lock line is neither an entry header nor a key-value pair")
		}
	}
	return entries, nil
}
