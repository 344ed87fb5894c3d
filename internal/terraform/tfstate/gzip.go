package tfstate

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// errBadGzip reports a compressed state that cannot be decompressed.
var errBadGzip = errors.New("the gzip data is corrupt or truncated")

// IsCompressed reports whether data is gzip, as the state of the Consul and Kubernetes backends is.
func IsCompressed(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

// gunzip measures the decompressed size before it allocates, so that data that exceeds codec.MaxDocumentSize uses no memory.
func gunzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(io.Discard, io.LimitReader(r, codec.MaxDocumentSize+1))
	if err != nil {
		return nil, err
	}
	if size > codec.MaxDocumentSize {
		return nil, codec.ErrTooLarge
	}
	if err := r.Reset(bytes.NewReader(data)); err != nil {
		return nil, err
	}
	plaintext := make([]byte, size)
	_, err = io.ReadFull(r, plaintext)
	return plaintext, err
}
