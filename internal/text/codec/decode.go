// Package codec decodes users' files as UTF-8, encodes and parses versioned JSON files, and locates JSON errors.
package codec

import (
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxDocumentSize limits the size of a document, compressed or not. The largest real states are a few hundred MiB.
const MaxDocumentSize = 1 << 30

// ErrTooLarge reports a document of more than MaxDocumentSize bytes.
var ErrTooLarge = fmt.Errorf("the input is larger than the limit of %d MiB", MaxDocumentSize>>20)

// DecodeText converts data to UTF-8 according to its byte order mark. Line endings are preserved, since JSON and HCL accept CRLF.
func DecodeText(data []byte) []byte {
	// Neither decoder fails: invalid UTF-16 becomes U+FFFD.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}
