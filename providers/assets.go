package providers

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/translate"
)

// archiveExtensions are those of the files that Pulumi reads as archives.
var archiveExtensions = []string{".zip", ".jar", ".tar", ".tgz", ".gz"}

// storeAsset stores a path that a static package types as an asset or an archive. The bridge passes the provider a
// temporary copy that is named after the content, so only an asset with that content's hash previews as unchanged.
// terraformPath is the path that Terraform uses, and programPath the program's.
func (f fileArgument) storeAsset(in *translate.Instance, terraformPath, programPath string) {
	kind, stored := in.Plan.Schema.Attribute(f.name).Pulumi.Asset, in.Attribute(f.name).Text()
	// For an ignored path the engine sends the stored string. For another path Terraform plans an upload too.
	if kind == "" || !in.Provider.Static || in.IsIgnored(f.name) || stored != programPath {
		return
	}
	if f.ignoresContent(in) {
		in.RequireIgnoreChanges(f.name, "Terraform ignores this file's hash, so new content does not replace what is deployed. Pulumi's package compares the content.")
		return
	}
	if kind == schema.Archive && !slices.Contains(archiveExtensions, strings.ToLower(path.Ext(programPath))) {
		in.Failf(report.CodePackageLimit, "Pulumi's package treats %s as an archive, and reads only files that end in .zip, .jar or .tar. "+
			"Rename the file in Terraform and apply, or pass --bridge dynamic.", f.name)
		return
	}
	switch hash := f.findContentHash(in, terraformPath); {
	case hash != "":
		in.SetAsset(f.name, outputs.Asset{Path: programPath, Hash: hash})
	case in.ProgramIsGenerated:
		in.Failf(report.CodePackageLimit, "Pulumi's package compares %s by content, and that file cannot be read. "+
			"Convert the Terraform directory with the file in it, or pass --bridge dynamic, which compares the path.", f.name)
	default:
		in.RequireIgnoreChanges(f.name, "Pulumi's package compares this file by content, and the file cannot be read. "+
			"While the property is ignored, a new file does not deploy: convert the Terraform directory with the file in it to avoid that.")
	}
}

// ignoresContent reports whether ignore_changes names one of the file's hashes, and the configuration sets no other.
// Another tool then deploys the content.
func (f fileArgument) ignoresContent(in *translate.Instance) bool {
	isCompared := func(hash string) bool { return !in.IsIgnored(hash) && !in.IsUnset(hash) }
	return slices.ContainsFunc(f.hashes, in.IsIgnored) && !slices.ContainsFunc(f.hashes, isCompared)
}

// findContentHash returns the SHA-256 of the file in hexadecimal. Without the file it returns that of the deployed content, or "".
func (f fileArgument) findContentHash(in *translate.Instance, terraformPath string) string {
	encoded := ""
	if in.Files != nil {
		encoded = in.Files.HashFile(terraformPath)
	}
	if encoded == "" && f.deployedHash != "" {
		encoded = in.GetPublicText(f.deployedHash)
	}
	hash, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(hash) != sha256.Size {
		return ""
	}
	return hex.EncodeToString(hash)
}
