package sdkversion

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func parseDotnetPackageName(id string) string {
	return cutAnyPrefix(strings.ToLower(id), "pulumi.", "pulumiverse.")
}

// unmarshalXML ignores the encoding that a file declares, since the text is UTF-8 once it has been read.
func unmarshalXML(data []byte, target any) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder.Decode(target)
}

// properties is an MSBuild or Maven element whose children each define a property.
type properties struct {
	Values []struct {
		XMLName xml.Name
		Text    string `xml:",chardata"`
	} `xml:",any"`
}

var propertyReference = regexp.MustCompile(`\$[({][\w.-]+[)}]`)

// expandProperties replaces each $(NAME) or ${NAME} with its last definition.
func expandProperties(text string, groups []properties) string {
	return propertyReference.ReplaceAllStringFunc(text, func(reference string) string {
		value := reference
		for _, group := range groups {
			for _, property := range group.Values {
				if property.XMLName.Local == reference[2:len(reference)-1] {
					value = strings.TrimSpace(property.Text)
				}
			}
		}
		return value
	})
}

type nugetItem struct {
	Include  string `xml:",attr"`
	Version  string `xml:",attr"`
	Override string `xml:"VersionOverride,attr"`
	Element  string `xml:"Version"`
}

func (i nugetItem) getVersion() string { return cmp.Or(i.Override, i.Version, i.Element) }

// msbuild is a project with the files that it inherits. Each file that is decoded adds to the lists.
type msbuild struct {
	Properties []properties `xml:"PropertyGroup"`
	References []nugetItem  `xml:"ItemGroup>PackageReference"`
	Central    []nugetItem  `xml:"ItemGroup>PackageVersion"`
}

func (e *versionSources) readDotnet(dir string) {
	e.remedy = "Run `dotnet restore` in the project"
	for _, file := range globDirectory(dir, "*.[cfv][sb]proj") {
		var project msbuild
		for _, inherited := range []string{"Directory.Build.props", "Directory.Packages.props"} {
			e.decodeFile(filepath.Join(findNearestDirectory(dir, inherited), inherited), unmarshalXML, &project)
		}
		e.decodeFile(file, unmarshalXML, &project)
		central := map[string]string{}
		for _, item := range project.Central {
			central[parseDotnetPackageName(item.Include)] = item.getVersion()
		}
		for _, item := range project.References {
			name := parseDotnetPackageName(item.Include)
			text := expandProperties(cmp.Or(item.getVersion(), central[name]), project.Properties)
			e.addRequirement(name, file, text, parseInterval(text))
		}
	}
	e.readNugetLock(filepath.Join(dir, "packages.lock.json"))

	var restored struct{ Libraries map[string]struct{} }
	e.decodeFile(filepath.Join(dir, "obj", "project.assets.json"), json.Unmarshal, &restored)
	for library := range restored.Libraries {
		id, version, _ := strings.Cut(library, "/")
		e.installed[parseDotnetPackageName(id)] = version
	}
}

func (e *versionSources) readNugetLock(file string) {
	var locked struct {
		Dependencies map[string]map[string]struct{ Resolved string }
	}
	e.decodeFile(file, json.Unmarshal, &locked)
	for _, framework := range slices.Sorted(maps.Keys(locked.Dependencies)) {
		l := lockedVersions{file, map[string]string{}}
		for id, entry := range locked.Dependencies[framework] {
			l.versions[parseDotnetPackageName(id)] = entry.Resolved
		}
		e.locks = append(e.locks, l)
	}
}
