package workspace

import (
	"fmt"
	"regexp"
	"strings"
)

// newInvalidProjectError reformats the loader's untyped error. Syntax and validation messages are preserved.
// Decoder messages are replaced, since they cite Go types and the line numbers of a rewritten copy of file.
func newInvalidProjectError(file string, err error) error {
	preamble := regexp.MustCompile(`^(could not \w+ '` + regexp.QuoteMeta(file) + `': )?` +
		`(invalid YAML file: )?(yaml: )?(unmarshal errors:\s*)?`)
	decoders := regexp.MustCompile(`cannot (unmarshal|decode)|to be an object, was|only string keys|invalid (jsonType|map key)`)
	cause := preamble.ReplaceAllString(err.Error(), "")
	if decoders.MatchString(cause) {
		cause = "a key or a value has the wrong type, such as a list or a date where a string is expected"
	}
	return fmt.Errorf("the Pulumi project cannot be read: %s: %s. Fix that file", file, strings.TrimSpace(cause))
}
