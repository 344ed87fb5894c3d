package fileio_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

func TestReadFileErrorsNameTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state")
	if _, err := fileio.ReadFile(path); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("missing: got %v", err)
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, codec.MaxDocumentSize+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := fileio.ReadFile(path); !errors.Is(err, codec.ErrTooLarge) || !strings.Contains(err.Error(), path) {
		t.Errorf("too large: got %v", err)
	}
}
