package codec

import (
	"bytes"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ParseVersionedJSON decodes a JSON file whose "version" member must equal version.
func ParseVersionedJSON[T any](data []byte, version int, target *T, options ...json.Options) error {
	text := DecodeText(data)
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(text, &header); err != nil {
		return DescribeJSONError(text, err)
	}
	switch {
	case header.Version > version:
		return fmt.Errorf(`the file's "version" is %d, and this release reads version %d. Use a newer release of tfstate2pulumi`, header.Version, version)
	case header.Version < version:
		return fmt.Errorf(`the file's "version" is %d, and this release reads version %d`, header.Version, version)
	}
	if err := json.Unmarshal(text, target, options...); err != nil {
		return DescribeJSONError(text, err)
	}
	return nil
}

// NewJSONWriter returns a function that writes value as indented JSON.
func NewJSONWriter[T any](value T) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
		return json.MarshalEncode(encoder, value, json.Deterministic(true))
	}
}

// EncodeJSON returns a value as indented JSON.
func EncodeJSON[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	err := NewJSONWriter(value)(&out)
	return out.Bytes(), err
}
