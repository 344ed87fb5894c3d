package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

// sanitizeRelativeDir removes the empty segments of relativePath, and replaces dot-only segments with "_".
// It also removes terragrunt.StackDir, which does not help to identify a state.
func sanitizeRelativeDir(relativePath string) string {
	segments := strings.FieldsFunc(relativePath, func(r rune) bool { return r == '/' || r == '\\' })
	segments = slices.DeleteFunc(segments, func(segment string) bool { return segment == terragrunt.StackDir })
	for i, segment := range segments {
		if strings.Trim(segment, ".") == "" {
			segments[i] = "_"
		}
	}
	return cmp.Or(strings.Join(segments, "/"), "root")
}

// buildRelativeDir joins relativeDir, or rootName if that is empty, with the stem of file, unless file has the default name.
func buildRelativeDir(rootName, relativeDir, file string) string {
	relativePath := strings.Trim(relativeDir, "/")
	if relativePath == "" || relativePath == "." {
		relativePath = rootName
	}
	if stem := strings.TrimSuffix(file, location.StateSuffix); file != location.StateFile && stem != "" {
		relativePath += "/" + stem
	}
	return relativePath
}

// getBackupReason returns the reason why the name file indicates a backup, or "".
func getBackupReason(file string) string {
	file = strings.ToLower(file)
	_, after, isState := strings.Cut(file, location.StateSuffix)
	switch {
	case file == "errored.tfstate":
		return "The file is the copy that Terraform saves when it cannot write to the backend. " +
			"If the copy is newer than the state, run `tofu state push` first."
	case isState && (strings.Contains(after, "backup") || slices.Contains([]string{".bak", ".old", ".orig", "~"}, after)),
		strings.HasSuffix(file, ".backup"+location.StateSuffix), strings.HasSuffix(file, ".bak"+location.StateSuffix):
		return "The file is a backup."
	}
	return ""
}
