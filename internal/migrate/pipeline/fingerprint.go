package pipeline

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// dependencyDirs are the project subdirectories that `pulumi install` populates.
var dependencyDirs = []string{"node_modules", "venv", "sdks"}

// computeInstallFingerprint returns a digest that changes when the program of s requires different packages, or one of dependencyDirs is deleted.
func computeInstallFingerprint(s *StackPlan) string {
	present := slices.DeleteFunc(slices.Clone(dependencyDirs), func(name string) bool { return !fileio.IsDir(filepath.Join(s.To, name)) })
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.To, s.Language, s.Converted.Packages, present)))
}
