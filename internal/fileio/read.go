package fileio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// maxChunkSize is the maximum size of one read buffer.
const maxChunkSize = 16 << 20

// ReadAll reads r until EOF. The limit is codec.MaxDocumentSize bytes, or fewer if the address space is too small to concatenate them.
func ReadAll(r io.Reader) ([]byte, error) {
	limit := int(min(codec.MaxDocumentSize, max(maxChunkSize, getFreeAddressSpace()/2)))
	// The chunks are concatenated only at EOF, so an infinite stream allocates limit bytes instead of twice as many.
	var chunks [][]byte
	for size := 0; size <= limit; {
		var chunk bytes.Buffer
		capacity := min(max(size, 1<<12), maxChunkSize) - bytes.MinRead
		chunk.Grow(capacity + bytes.MinRead)
		n, err := chunk.ReadFrom(io.LimitReader(r, int64(capacity)))
		chunks, size = append(chunks, chunk.Bytes()), size+int(n)
		if err != nil || int(n) < capacity && size <= limit {
			return bytes.Join(chunks, nil), err
		}
	}
	if limit < codec.MaxDocumentSize {
		return nil, fmt.Errorf("%w, or than the %d MiB that `ulimit -v` allows", codec.ErrTooLarge, limit>>20)
	}
	return nil, codec.ErrTooLarge
}

// ReadFile reads a file of at most codec.MaxDocumentSize bytes. Its errors include path.
func ReadFile(path string) ([]byte, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return data, nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.Size() > codec.MaxDocumentSize:
		return nil, codec.ErrTooLarge
	case info.Mode().IsRegular():
		return os.ReadFile(path)
	}
	stream, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return ReadAll(stream)
}
