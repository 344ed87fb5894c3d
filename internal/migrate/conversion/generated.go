package conversion

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// GeneratedFiles records the files that a previous run wrote to a program directory, to detect a user's edits.
type GeneratedFiles struct {
	// Hashes maps each file name to the SHA-256 of its generated content.
	Hashes map[string]string
	// MayReplace permits overwriting unedited files.
	MayReplace bool
}

func computeHash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// matchesHash reports whether the previous run generated the file name with exactly this content.
func (g GeneratedFiles) matchesHash(name string, content []byte) bool {
	return g.Hashes[name] == computeHash(content)
}

// UpdateHashes records the files of program, which was just written to dir. If MayReplace is set,
// it deletes the previous program's obsolete, unedited files, except stack files.
func (g GeneratedFiles) UpdateHashes(dir string, program map[string][]byte) {
	for name := range g.Hashes {
		if !g.MayReplace || program[name] != nil || strings.HasPrefix(name, "Pulumi.") || !filepath.IsLocal(name) {
			continue
		}
		path := filepath.Join(dir, filepath.FromSlash(name))
		if existing, err := os.ReadFile(path); err == nil && g.matchesHash(name, existing) && os.Remove(path) == nil {
			delete(g.Hashes, name)
		}
	}
	for name, content := range program {
		// An equivalent stack file was not overwritten, and still has its original ciphertexts.
		existing, _ := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
		if !g.matchesHash(name, existing) || string(existing) == string(content) {
			g.Hashes[name] = computeHash(content)
		}
	}
}
