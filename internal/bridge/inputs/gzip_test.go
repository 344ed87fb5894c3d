package inputs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
)

func TestGzipValuesAreComparedByContent(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	compress := func(text string, level int) string {
		var compressed bytes.Buffer
		writer, levelErr := gzip.NewWriterLevel(&compressed, level)
		_, writeErr := writer.Write([]byte(text))
		if err := errors.Join(levelErr, writeErr, writer.Close()); err != nil {
			t.Fatal(err)
		}
		return encode(compressed.String())
	}
	script := strings.Repeat("echo hello\n", 9)
	fast, stored := compress(script, gzip.BestSpeed), compress(script, gzip.NoCompression)
	oversized := strings.Repeat("a", maxDecompressedBytes)
	for name, c := range map[string]struct {
		configured, stored string
		expected           bool
	}{
		"another level":           {fast, stored, true},
		"inside an encoded file":  {encode("content: " + fast + "\n"), encode("content: " + stored + "\n"), true},
		"other content":           {fast, compress(script+"exit", gzip.BestSpeed), false},
		"other surrounding text":  {"a: " + fast, "b: " + stored, false},
		"not compressed":          {fast, script, false},
		"truncated":               {fast, stored[:len(stored)-8], false},
		"a difference past limit": {compress(oversized+"b", gzip.BestSpeed), compress(oversized+"c", gzip.BestSpeed), false},
	} {
		if actual := isEqualAfterDecompression(c.configured, c.stored); actual != c.expected {
			t.Errorf("%s: got %v, expected %v", name, actual, c.expected)
		}
	}
}
