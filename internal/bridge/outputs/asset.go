package outputs

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// Asset is the file of an attribute that a static package types as an asset or an archive.
type Asset struct {
	// Path is relative to the program's directory, or absolute.
	Path string
	// Hash is the SHA-256 of the content, in hexadecimal.
	Hash string
}

var (
	assetSignatures = map[schema.AssetKind]string{schema.Asset: secretjson.AssetSignature, schema.Archive: secretjson.ArchiveSignature}
	// assetDeltas make the bridge recover the path of its temporary copy, which it names after the hash.
	assetDeltas = map[schema.AssetKind]string{schema.Asset: `{"asset":{"kind":0}}`, schema.Archive: `{"asset":{"kind":2}}`}
)

// Encode returns the asset as a checkpoint stores it. Without its path, the bridge does not read the file.
func (a Asset) Encode(f *schema.Field, includesPath bool) secretjson.Text {
	var object secretjson.Object
	object.AddString(secretjson.SignatureKey, assetSignatures[f.Pulumi.Asset])
	object.AddString("hash", a.Hash)
	if includesPath {
		object.AddString("path", a.Path)
	}
	return object.Text()
}
