package tfstate

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// lastWinsPattern matches the JSON pointers at which OpenTofu uses the last duplicate member, regardless of its value.
var lastWinsPattern = sync.OnceValue(func() *regexp.Regexp {
	const instance = `resources/\d+/instances/\d+/(attributes|identity|sensitive_attributes|dependencies|depends_on)`
	const showValues = `values/.*`
	return regexp.MustCompile(`(?s)^/((` + instance + `|outputs/[^/]*/(value|type)|check_results)(/.*)?|outputs/[^/]*|` + showValues + `)$`)
})

// eraseOverriddenMembers returns a copy of text in which each member that a later duplicate
// overrides in OpenTofu is replaced by spaces, which preserves line and column numbers.
//
// Other duplicates remain, and are rejected: OpenTofu merges two lists of resources or
// instances element by element, which loses some objects and assigns their fields to others.
func eraseOverriddenMembers(text []byte) []byte {
	e := duplicateEraser{
		decoder: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)),
		source:  text,
		result:  bytes.Clone(text),
	}
	// The next scanDocument encounters the same error, and reports it.
	_, _ = e.scanValue()
	return e.result
}

type duplicateEraser struct {
	decoder        *jsontext.Decoder
	source, result []byte
}

// storedMember is a member of an object. Its extent ends at the next member's name.
type storedMember struct {
	extent span
	value  jsontext.Value
}

func (e *duplicateEraser) scanValue() (jsontext.Value, error) {
	kind := e.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		var scalar span
		err := scalar.UnmarshalJSONFrom(e.decoder)
		return scalar.sliceText(e.source), err
	}
	if _, err := e.decoder.ReadToken(); err != nil {
		return nil, err
	}
	start, readContent := e.decoder.InputOffset()-1, e.scanElements
	if kind == '{' {
		readContent = e.scanMembers
	}
	if err := readContent(); err != nil {
		return nil, err
	}
	_, err := e.decoder.ReadToken()
	return e.source[start:e.decoder.InputOffset()], err
}

func (e *duplicateEraser) scanElements() error {
	for e.decoder.PeekKind() != ']' {
		if _, err := e.scanValue(); err != nil {
			return err
		}
	}
	return nil
}

func (e *duplicateEraser) scanMembers() error {
	byName := map[string]*storedMember{}
	previous := new(storedMember)
	for e.decoder.PeekKind() != '}' {
		member := new(storedMember)
		if err := member.extent.UnmarshalJSONFrom(e.decoder); err != nil {
			return err
		}
		name, err := jsontext.AppendUnquote(nil, member.extent.sliceText(e.source))
		if err != nil {
			return err
		}
		previous.extent.end = member.extent.start
		if member.value, err = e.scanValue(); err != nil {
			return err
		}
		if earlier := byName[string(name)]; earlier != nil && e.isFullOverride(member.value, earlier.value) {
			e.eraseSpan(earlier.extent)
		}
		byName[string(name)], previous = member, member
	}
	return nil
}

// isFullOverride reports whether OpenTofu discards earlier entirely in favour of later. For the
// state format's own fields, a later null preserves the earlier value, and collections are merged.
func (e *duplicateEraser) isFullOverride(later, earlier jsontext.Value) bool {
	kind := later.Kind()
	isScalar := kind != '{' && kind != '[' && kind != 'n'
	isEarlierEmpty := string(earlier) == "null" || string(earlier) == "[]" || string(earlier) == "{}"
	return isScalar || isEarlierEmpty || bytes.Equal(later, earlier) || lastWinsPattern().MatchString(string(e.decoder.StackPointer()))
}

func (e *duplicateEraser) eraseSpan(extent span) {
	for i := extent.start; i < extent.end; i++ {
		if e.result[i] != '\n' {
			e.result[i] = ' '
		}
	}
}
