package terragrunt

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
)

// parseTerragruntFile returns the parsable part of the file at path, which may be empty.
func parseTerragruntFile(path string) *hclsyntax.Body {
	text, _ := fileio.ReadFile(path)
	file, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if body, ok := file.Body.(*hclsyntax.Body); ok && body != nil {
		return body
	}
	return new(hclsyntax.Body)
}

// HasBlock reports whether a Terragrunt file has a top-level block or attribute of the given name.
func HasBlock(path, name string) bool {
	if filepath.Ext(path) == ".json" {
		var members map[string]json.RawMessage
		text, err := fileio.ReadFile(path)
		return err == nil && json.Unmarshal(text, &members) == nil && members[name] != nil
	}
	body := parseTerragruntFile(path)
	return body.Attributes[name] != nil || slices.ContainsFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == name })
}

// hasSource reports whether the terraform block in a unit's own file has a source.
func hasSource(dir string) bool {
	return slices.ContainsFunc(parseTerragruntFile(FindUnitFile(dir)).Blocks, func(b *hclsyntax.Block) bool {
		return b.Type == "terraform" && b.Body.Attributes["source"] != nil
	})
}

// UnitFiles are the names that a unit's configuration may have.
var UnitFiles = []string{"terragrunt.hcl", "terragrunt.hcl.json"}

// FindUnitFile returns the path of dir's Terragrunt configuration, or "".
func FindUnitFile(dir string) string {
	for _, name := range UnitFiles {
		if path := filepath.Join(dir, name); fileio.IsFile(path) {
			return path
		}
	}
	return ""
}

// IsUnit reports whether dir contains a Terragrunt configuration.
func IsUnit(dir string) bool { return FindUnitFile(dir) != "" }

// readUnitText returns the space-separated tokens of the unit file in dir, without comments.
func readUnitText(dir string) string {
	// An unreadable file is treated as empty.
	text, _ := fileio.ReadFile(FindUnitFile(dir))
	tokenTexts := slices.DeleteFunc(module.Tokenize(text), func(word string) bool { return word == "," })
	return strings.Join(tokenTexts, " ")
}

// extractLiterals returns the constant arguments of body, and whether all its arguments are constant.
func extractLiterals(body hcl.Body) (literals location.Settings, complete bool) {
	literals, complete = location.Settings{}, true
	// JustAttributes reports an error for nested blocks, but still returns the attributes.
	attributes, _ := body.JustAttributes()
	for name, attribute := range attributes {
		var decoded any
		value, diags := attribute.Expr.Value(nil)
		if diags.HasErrors() {
			complete = false
			continue
		}
		text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		if err != nil || json.Unmarshal(text, &decoded) != nil {
			complete = false
			continue
		}
		literals[name] = decoded
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			nested, all := extractLiterals(block.Body)
			literals[block.Type], complete = map[string]any(nested), complete && all
		}
	}
	return literals, complete
}

// readConfigurationFiles returns the contents of dir's configuration files, keyed by name.
func readConfigurationFiles(dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); module.IsSource(entry.Name()) && fileio.IsFile(path) {
			text, err := fileio.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files[entry.Name()] = string(text)
		}
	}
	return files, nil
}
