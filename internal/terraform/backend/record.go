package backend

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// record contains the fields of .terraform/terraform.tfstate that this package reads.
type record struct {
	Backend recordedBackend
	// Terraform 0.8 and earlier recorded "remote" instead, and cached a copy of the state.
	Remote    recordedBackend
	Resources []json.RawMessage
	Modules   []struct{ Resources map[string]json.RawMessage }
}

type recordedBackend struct {
	Type   string
	Config location.Settings
	Hash   json.Number
}

// ReadRecord reads from path the backend that `init` recorded for dir.
func ReadRecord(path, dir string) (b Backend, found bool, err error) {
	data, err := fileio.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(data) == 0) {
		return b, false, nil
	}
	if err != nil {
		return b, false, err
	}
	var r record
	// The decoder's own message could quote a credential.
	if json.Unmarshal(data, &r) != nil {
		return b, false, fmt.Errorf("%s is corrupt, so the backend is not known. Remove the file and run `tofu init`", path)
	}
	if r.Backend.Type == "" {
		r.Backend = r.Remote
	}
	b = Backend{Kind: r.Backend.Type, Config: location.Settings{}, Dir: dir, Record: path, hash: r.Backend.Hash.String()}
	if r.Backend.Config != nil {
		b.Config = r.Backend.Config
	}
	return b, b.Kind != "", nil
}

// IsRecord reports whether path is a backend record. It checks the content, because TF_DATA_DIR can be any directory.
func IsRecord(path string) bool {
	const maxRecordSize = 64 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxRecordSize {
		return false
	}
	var r record
	data, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(data), `"backend"`) || json.Unmarshal(data, &r) != nil {
		return false
	}
	for _, stored := range r.Modules {
		if len(stored.Resources) > 0 {
			return false
		}
	}
	return r.Backend.Type != "" && len(r.Resources) == 0
}

// locatingSettings are the settings, of all backend types, that determine the state's location.
var locatingSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix",
	"storage_account_name", "container_name", "address", "hostname", "organization",
}

// findChangedSetting returns a locating setting that differs between declared and the recorded backend, or "".
func (b Backend) findChangedSetting(declared Declaration) string {
	findChanged := func(recorded, literals location.Settings, names ...string) string {
		for _, name := range names {
			if text := literals.GetString(name); text != "" && text != recorded.GetString(name) {
				return name
			}
		}
		return ""
	}
	name := findChanged(b.Config, declared.Literals, locatingSettings...)
	if findChanged(b.Config.GetBlock("workspaces"), location.Settings(declared.Literals).GetBlock("workspaces"), "name", "prefix") != "" {
		name = "workspaces"
	}
	// -backend-config can override a literal. The hash covers only the block, so it still matches in that case.
	if name == "" || b.hash == b.hashDeclaration(declared) {
		return ""
	}
	return name
}

// hashDeclaration returns the hash that `init` records for a backend block.
func (b Backend) hashDeclaration(declared Declaration) string {
	block := convertToRecordedType(map[string]any(b.Config), declared.Literals)
	return strconv.Itoa(cty.TupleVal([]cty.Value{cty.StringVal(b.Kind), block}).Hash())
}

// convertToRecordedType converts declared to the backend's schema type, which it infers from recorded.
// If the inferred type is wrong, the hashes differ and the directory is rejected.
func convertToRecordedType(recorded, declared any) cty.Value {
	switch declared := declared.(type) {
	case string:
		return cty.StringVal(declared)
	case bool:
		return cty.BoolVal(declared)
	case float64:
		return cty.NumberFloatVal(declared)
	case map[string]any:
		attributes := map[string]cty.Value{}
		members, _ := recorded.(map[string]any)
		for name, member := range members {
			attributes[name] = convertToRecordedType(member, declared[name])
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// FormatInitCommand returns the command that initializes dir, for use in a message.
func FormatInitCommand(dir string) string { return phrase.FormatCommand("tofu", "-chdir="+dir, "init") }

// CheckDeclarationMatches returns an error if declared differs from the recorded backend, whose state is then probably stale.
func (b Backend) CheckDeclarationMatches(declared Declaration, unit bool) error {
	var change string
	switch {
	case declared.Kind == "" && (unit || !declared.HasFiles):
		// Terragrunt may generate the block, and a directory without configuration files has only the record.
		return nil
	case declared.Kind == "":
		change = "declares no backend, but was initialized with " + b.Kind
	case declared.Kind != b.Kind:
		change = fmt.Sprintf("declares the %s backend, but was initialized with %s", declared.Kind, b.Kind)
	default:
		setting := b.findChangedSetting(declared)
		if setting == "" {
			return nil
		}
		change = fmt.Sprintf("declares another %s for its %s backend than it was initialized with", setting, b.Kind)
	}
	return fmt.Errorf("%s %s. Run `%s` to reinitialize, or specify the state's URL or file", b.Dir, change, FormatInitCommand(b.Dir))
}

// ReadSelectedWorkspace returns the workspace that is selected in the data directory data.
func ReadSelectedWorkspace(data string) string {
	// As in Terraform, an unreadable file selects the default workspace.
	selected, _ := fileio.ReadFile(filepath.Join(data, "environment"))
	return location.NormalizeWorkspace(strings.TrimSpace(string(selected)))
}

// GetDataDir returns the data directory that `init` writes for dir.
func GetDataDir(dir string) string {
	return location.ResolvePath(dir, cmp.Or(os.Getenv("TF_DATA_DIR"), module.DefaultDataDir))
}
