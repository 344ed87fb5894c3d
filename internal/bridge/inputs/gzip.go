package inputs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"strings"
	"sync"
)

// gzipPrefix is the start of a gzip header in base64.
const gzipPrefix = "H4sI"

// Limits on decoding one value: the decompressed size, and the nesting depth of encodings.
const (
	maxDecompressedBytes = 64 << 20
	maxEncodingDepth     = 4
)

var gzipPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(gzipPrefix + `[A-Za-z0-9+/]+=*`) })

// isEqualAfterDecompression reports whether two different strings differ only in the output of base64gzip, which depends on the
// Go release that built Terraform. That output may be part of a document, which may be encoded itself.
func isEqualAfterDecompression(configured, stored string) bool {
	first, second := gzipDecoder{remainingBytes: maxDecompressedBytes}, gzipDecoder{remainingBytes: maxDecompressedBytes}
	expanded := first.decodeText(configured, maxEncodingDepth)
	return first.remainingBytes < maxDecompressedBytes && expanded == second.decodeText(stored, maxEncodingDepth) && first.remainingBytes > 0 && second.remainingBytes > 0
}

// gzipDecoder decompresses at most remainingBytes bytes.
type gzipDecoder struct{ remainingBytes int64 }

// decodeText returns text with its base64 and gzip encodings decoded. A marker records each one.
func (e *gzipDecoder) decodeText(text string, depth int) string {
	if depth == 0 {
		return text
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && !strings.HasPrefix(text, gzipPrefix) {
		return "\x00base64:" + e.decodeText(string(decoded), depth-1)
	}
	return gzipPattern().ReplaceAllStringFunc(text, func(encoded string) string {
		compressed, _ := base64.StdEncoding.DecodeString(encoded)
		reader, err := gzip.NewReader(bytes.NewReader(compressed))
		if err != nil {
			return encoded
		}
		content, err := io.ReadAll(io.LimitReader(reader, e.remainingBytes))
		e.remainingBytes -= int64(len(content))
		if err != nil {
			return encoded
		}
		return "\x00gzip:" + e.decodeText(string(content), depth-1) + "\x00"
	})
}
