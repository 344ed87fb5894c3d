package tfstate

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

var (
	errNotObject      = errors.New("the input is not a JSON object")
	errSecondDocument = errors.New("a second JSON document follows the first")
)

// document is the top-level object of a JSON input, whose members determine its format.
type document struct {
	text    []byte
	members map[string]span
}

// span is the byte range of a JSON value in a document. Decoding into a span validates the value's syntax and copies nothing.
type span struct{ start, end int64 }

func (s *span) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	value, err := dec.ReadValue()
	s.end = dec.InputOffset()
	s.start = s.end - int64(len(value))
	return err
}

func (s span) sliceText(text []byte) jsontext.Value { return text[s.start:s.end:s.end] }

// scanDocument parses text in a single pass. It decodes version 4 resources during
// that pass, because nearly every input has that format. The document is never nil.
func (b *builder) scanDocument(text []byte) (*document, error) {
	doc := &document{text: text, members: map[string]span{}}
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	if dec.PeekKind() != '{' {
		return doc, errNotObject
	}
	if _, err := dec.ReadToken(); err != nil {
		return doc, err
	}
	stopAtHeader := b.headerOnly && !mayRepeatHeader(text)
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return doc, err
		}
		name := token.String()
		var value span
		if name == "resources" && !b.headerOnly && (doc.getVersion() == 4 || !doc.hasAnyMember("version", "manifest")) {
			err = b.readResources(dec, text)
		} else {
			err = value.UnmarshalJSONFrom(dec)
		}
		if err != nil {
			return doc, err
		}
		doc.members[name] = value
		if stopAtHeader && doc.getVersion() == 4 && doc.hasAnyMember("lineage") && doc.hasAnyMember("serial") {
			return doc, nil
		}
	}
	if _, err := dec.ReadToken(); err != nil {
		return doc, err
	}
	if dec.PeekKind() == '{' {
		return doc, errSecondDocument
	}
	end := dec.InputOffset()
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return doc, &jsontext.SyntacticError{ByteOffset: end + int64(len(text[end:])-len(bytes.TrimLeft(text[end:], " \t\r\n")))}
	}
	return doc, nil
}

// mayRepeatHeader reports whether a later lineage or serial could replace the first.
func mayRepeatHeader(text []byte) bool {
	return bytes.Count(text, []byte(`"lineage"`)) > 1 || bytes.Count(text, []byte(`"serial"`)) > 1
}

// hasAnyMember reports whether any member in names is present and not null.
func (d *document) hasAnyMember(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		value, found := d.members[name]
		return found && value.sliceText(d.text).Kind() != 'n'
	})
}

// getVersion returns the state format's version, or 0 if there is none.
func (d *document) getVersion() int {
	version, err := strconv.Atoi(string(d.members["version"].sliceText(d.text)))
	if err != nil {
		return 0
	}
	return max(version, 0)
}

// unmarshalMember decodes the member name into target, if it is present. Its error quotes no input.
func unmarshalMember[T any](d *document, name string, target *T) error {
	if !d.hasAnyMember(name) {
		return nil
	}
	value := d.members[name]
	err := json.Unmarshal(value.sliceText(d.text), target)
	if errors.Is(err, errTooManyInstances) {
		return errTooManyInstances
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		semantic.ByteOffset += value.start
	}
	if err != nil {
		return codec.DescribeJSONError(d.text, err)
	}
	return nil
}

// forEachElement calls read with dec positioned at each element of an array. It treats null as an empty array.
func forEachElement(dec *jsontext.Decoder, read func(index int) error) error {
	if dec.PeekKind() != '[' {
		// The decoder accepts null, and returns a type error for any other value.
		return json.UnmarshalDecode(dec, new([]span))
	}
	if _, err := dec.ReadToken(); err != nil {
		return err
	}
	for i := 0; dec.PeekKind() != ']'; i++ {
		if i == MaxObjects {
			return errTooManyInstances
		}
		if err := read(i); err != nil {
			return err
		}
	}
	_, err := dec.ReadToken()
	return err
}

// boundedList is a list whose decoding stops at MaxObjects elements, to limit memory use.
type boundedList[T any] []T

func (l *boundedList[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	return forEachElement(dec, func(i int) error {
		var element T
		*l = append((*l)[:i], element)
		return json.UnmarshalDecode(dec, &(*l)[i])
	})
}
