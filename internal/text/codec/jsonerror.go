package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxJSONDepth is the JSON decoder's own limit.
const maxJSONDepth = 10000

// ErrJSONTooDeep reports JSON that nests deeper than maxJSONDepth.
var ErrJSONTooDeep = fmt.Errorf("the JSON nests deeper than the limit of %d levels", maxJSONDepth)

// DescribeJSONError returns the cause and position of the decoding error err. It omits the decoder's message, which may quote secret data.
func DescribeJSONError(data []byte, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the JSON is truncated after %d bytes", len(data))
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, json.ErrUnknownName) {
			return fmt.Errorf("the JSON has the unknown field %.100q at %s", semantic.JSONPointer.LastToken(), formatPosition(data, semantic.ByteOffset))
		}
		return errors.New("the JSON has a value of the wrong type at " + formatPosition(data, semantic.ByteOffset))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return errors.New("the JSON has a duplicate member name at " + formatPosition(data, syntax.ByteOffset))
		}
		if strings.Count(string(syntax.JSONPointer), "/") >= maxJSONDepth {
			return ErrJSONTooDeep
		}
		if r, size := utf8.DecodeRune(data[min(int(syntax.ByteOffset), len(data)):]); r == utf8.RuneError && size == 1 {
			return errors.New("the input is not UTF-8 at " + formatPosition(data, syntax.ByteOffset))
		}
		return errors.New("the input is not valid JSON at " + formatPosition(data, syntax.ByteOffset))
	}
	return errors.New("the input is not valid JSON")
}

// formatPosition returns the line and column of offset in data. Columns count characters, not bytes.
func formatPosition(data []byte, offset int64) string {
	before := data[:min(int(offset), len(data))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte{'\n'})+1, utf8.RuneCount(line)+1)
}
