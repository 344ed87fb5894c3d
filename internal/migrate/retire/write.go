package retire

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// Write atomically writes the plan's files to dir, and sets each file's Name to its path.
func (p *Plan) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot create the output directory: %w", err)
	}
	var files fileio.AtomicGroup
	defer files.Discard()
	for _, file := range p.ListFiles() {
		path, err := findAvailablePath(dir, file)
		if err != nil {
			return err
		}
		file.Name = path
		if err := files.Add(path, fileio.NewBytesWriter(file.Text)); err != nil {
			return err
		}
	}
	return files.Commit()
}

// findAvailablePath returns a path in dir that does not exist or already contains file.Text, so that an earlier wave's file is preserved.
func findAvailablePath(dir string, file *File) (string, error) {
	extension := filepath.Ext(file.Name)
	for n := 1; ; n++ {
		path := filepath.Join(dir, file.Name)
		if n > 1 {
			path = fmt.Sprintf("%s_%d%s", strings.TrimSuffix(path, extension), n, extension)
		}
		existing, err := os.ReadFile(path)
		if os.IsNotExist(err) || bytes.Equal(existing, file.Text) {
			return path, nil
		}
		if err != nil {
			return "", err
		}
	}
}
