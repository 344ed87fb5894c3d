package main

import (
	"regexp"
	"strings"
)

var (
	enumFile        = regexp.MustCompile(`^types/(enums/.*?)index\.d\.ts$`)
	enumDeclaration = regexp.MustCompile(`(?s)export declare const (\w+): \{(.*?)\n\};`)
	enumMember      = regexp.MustCompile(`readonly \w+: "([^"]*)";`)
)

// readEnums returns the members of each enumeration of strings, by its qualified name.
func readEnums(files map[string]string) map[string][]string {
	enums := map[string][]string{}
	for name, source := range files {
		file := enumFile.FindStringSubmatch(name)
		if file == nil {
			continue
		}
		for _, declaration := range enumDeclaration.FindAllStringSubmatch(source, -1) {
			qualified := strings.ReplaceAll(file[1], "/", ".") + declaration[1]
			for _, member := range enumMember.FindAllStringSubmatch(declaration[2], -1) {
				enums[qualified] = append(enums[qualified], member[1])
			}
		}
	}
	return enums
}
