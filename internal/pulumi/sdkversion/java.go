package sdkversion

import (
	"cmp"
	"path/filepath"
	"regexp"
)

var (
	// A Gradle script is a program, so only literal coordinates can be parsed.
	gradleDependency = regexp.MustCompile(`(?m)^\s*\w+[\s(]+["']com\.pulumi(?:verse)?:([\w-]+):([^"']+)["']`)
	gradleLocked     = regexp.MustCompile(`(?m)^com\.pulumi(?:verse)?:([\w-]+):([^=\s]+)=`)
)

func (e *versionSources) readJava(dir string) {
	e.readMaven(filepath.Join(dir, "pom.xml"))
	for _, module := range []string{dir, filepath.Join(dir, "app")} {
		for _, script := range globDirectory(module, "build.gradle*") {
			data, _ := e.readFile(script)
			for _, match := range gradleDependency.FindAllStringSubmatch(string(data), -1) {
				e.addRequirement(match[1], script, match[2], parseInterval(match[2]))
			}
		}
		l := lockedVersions{filepath.Join(module, "gradle.lockfile"), map[string]string{}}
		data, _ := e.readFile(l.file)
		for _, match := range gradleLocked.FindAllStringSubmatch(string(data), -1) {
			l.versions[match[1]] = match[2]
		}
		e.locks = append(e.locks, l)
	}
}

func (e *versionSources) readMaven(file string) {
	type dependency struct {
		Group    string `xml:"groupId"`
		Artifact string `xml:"artifactId"`
		Version  string `xml:"version"`
	}
	var pom struct {
		Properties   []properties `xml:"properties"`
		Dependencies []dependency `xml:"dependencies>dependency"`
		Managed      []dependency `xml:"dependencyManagement>dependencies>dependency"`
	}
	e.decodeFile(file, unmarshalXML, &pom)
	managed := map[string]string{}
	for _, d := range pom.Managed {
		managed[d.Group+":"+d.Artifact] = d.Version
	}
	for _, d := range pom.Dependencies {
		id := d.Group + ":" + d.Artifact
		text := expandProperties(cmp.Or(d.Version, managed[id]), pom.Properties)
		e.addRequirement(cutAnyPrefix(id, "com.pulumi:", "com.pulumiverse:"), file, text, parseInterval(text))
	}
}
