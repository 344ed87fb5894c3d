package conversion

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// WriteProgram writes only outcome.Program to dir. On failure it adds an error diagnostic to outcome.
func WriteProgram(dir string, earlier GeneratedFiles, outcome *Outcome) {
	var files fileio.AtomicGroup
	defer files.Discard()
	missing, err := (&OutputFiles{Program: dir, PreviousFiles: earlier}).listFilesToWrite(outcome)
	if err == nil {
		err = addProgram(&files, missing)
	}
	if err == nil {
		err = files.Commit()
	}
	if err != nil {
		outcome.AddDiagnostics(diag.FromError(report.CodeWrite, err))
	}
}

func addProgram(files *fileio.AtomicGroup, program map[string][]byte) error {
	for _, path := range slices.Sorted(maps.Keys(program)) {
		// If MkdirAll fails, files.Add reports the error.
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := files.Add(path, fileio.NewBytesWriter(program[path])); err != nil {
			return err
		}
	}
	return nil
}

// listFilesToWrite returns the contents of the program files to write, by path. It rejects an existing file with conflicting content.
func (o *OutputFiles) listFilesToWrite(outcome *Outcome) (map[string][]byte, error) {
	missing := map[string][]byte{}
	for _, name := range append(slices.Sorted(maps.Keys(outcome.Program)), "Pulumi.yml", "Pulumi.json", "Main.yaml") {
		path, expected := filepath.Join(o.Program, filepath.FromSlash(name)), outcome.Program[name]
		_, err := os.Lstat(path)
		existing, _ := os.ReadFile(path)
		isOutput := slices.ContainsFunc(o.listPaths(), func(output string) bool { return IsSameFile(output, path) })
		switch {
		case isOutput:
		case errors.Is(err, fs.ErrNotExist):
			if expected != nil {
				missing[path] = expected
			}
			continue
		case expected == nil:
		case isEquivalentYAML(existing, expected, outcome.Secrets, false), o.PreviousFiles.matchesHash(name, expected):
			continue
		case o.PreviousFiles.MayReplace && o.PreviousFiles.matchesHash(name, existing):
			missing[path] = expected
			continue
		case o.PreviousFiles.MayReplace && name != "Pulumi.yaml" && isEquivalentYAML(existing, expected, outcome.Secrets, true):
			// The user has added configuration keys, such as credentials, to the file of a stack that is being reconverted.
			continue
		}
		return nil, fmt.Errorf("%s already exists with different content, and a generated program overwrites no file. Specify a new directory", path)
	}
	return missing, nil
}

func (o *OutputFiles) isProgramFile(outcome *Outcome, path string) bool {
	for name := range outcome.Program {
		if IsSameFile(path, filepath.Join(o.Program, filepath.FromSlash(name))) {
			return true
		}
	}
	return false
}

// managerSettings are the keys that Pulumi writes to a stack file when it creates the stack.
var managerSettings = []string{"encryptionsalt", "secretsprovider", "encryptedkey"}

// isEquivalentYAML compares two YAML files semantically, since Pulumi reformats a stack file and encryption is not deterministic.
// If allowsAddedConfig is set, existing may contain further configuration keys.
func isEquivalentYAML(existing, expected []byte, secrets convert.Secrets, allowsAddedConfig bool) bool {
	if bytes.Equal(existing, expected) {
		return true
	}
	var a, b map[string]any
	if yaml.Unmarshal(existing, &a) != nil || yaml.Unmarshal(expected, &b) != nil {
		return false
	}
	decryptA, decryptB := newDecrypter(a, secrets.Passphrase), newDecrypter(b, secrets.Passphrase)
	for _, setting := range managerSettings {
		delete(a, setting)
		delete(b, setting)
	}
	dropAddedConfig(a, b, func(key string) bool { _, isImported := secrets.Config[key]; return isImported || allowsAddedConfig })
	return areSettingsEqual(a, b, func(x, y string) bool {
		plaintextX, errX := decryptA(x)
		plaintextY, errY := decryptB(y)
		// Only Pulumi can decrypt a secret that `import` re-encrypted with the stack's secrets manager. `verify` detects a difference in it.
		return errors.Is(errX, errOtherManager) || errors.Is(errY, errOtherManager) || errX == nil && errY == nil && plaintextX == plaintextY
	})
}

// dropAddedConfig deletes from existing each configuration key that is missing from expected and satisfies isAllowed.
func dropAddedConfig(existing, expected map[string]any, isAllowed func(key string) bool) {
	config, _ := existing["config"].(map[string]any)
	expectedConfig, hasConfig := expected["config"].(map[string]any)
	for key := range config {
		if _, isExpected := expectedConfig[key]; !isExpected && isAllowed(key) {
			delete(config, key)
		}
	}
	if len(config) == 0 && !hasConfig {
		delete(existing, "config")
	}
}

var errOtherManager = errors.New("the secret is not encrypted with a passphrase")

// newDecrypter returns a function that decrypts the secrets of the stack file.
func newDecrypter(file map[string]any, passphrase *convert.Passphrase) func(ciphertext string) (string, error) {
	salt, _ := file["encryptionsalt"].(string)
	return func(ciphertext string) (string, error) {
		if salt == "" || passphrase == nil {
			return "", errOtherManager
		}
		return passphrase.Decrypt(salt, ciphertext)
	}
}

// areSettingsEqual compares the decoded YAML values a and b, using sameSecret for each pair of ciphertexts.
func areSettingsEqual(a, b any, sameSecret func(x, y string) bool) bool {
	same := func(x, y any) bool { return areSettingsEqual(x, y, sameSecret) }
	switch a := a.(type) {
	case map[string]any:
		other, isMap := b.(map[string]any)
		x, isSecret := a["secure"].(string)
		if y, both := other["secure"].(string); isSecret && both && len(a) == 1 && len(other) == 1 {
			return x == y || sameSecret(x, y)
		}
		return isMap && maps.EqualFunc(a, other, same)
	case []any:
		other, isList := b.([]any)
		return isList && slices.EqualFunc(a, other, same)
	default:
		return reflect.DeepEqual(a, b)
	}
}
