package conversion

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// checkOverwrite returns an error if one of outputs is the same file as one of inputs or stdin, or is a state or configuration file.
func checkOverwrite(outputs, inputs []string) error {
	for _, output := range outputs {
		existing, err := os.Stat(output)
		if err != nil || !existing.Mode().IsRegular() {
			continue
		}
		stdin, err := os.Stdin.Stat()
		isInput := err == nil && os.SameFile(existing, stdin)
		for _, input := range inputs {
			isInput = isInput || IsSameFile(input, output)
		}
		if isInput {
			return fmt.Errorf("%s is an input of this run, and would be overwritten. Write to another file", output)
		}
		if isConfiguration(output) || isStateFile(output) {
			return fmt.Errorf("%s is a Terraform or Pulumi state or configuration file, and would be overwritten. Write to another file", output)
		}
	}
	return nil
}

func isConfiguration(path string) bool {
	name := filepath.Base(path)
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl"}, extension) ||
		filepath.Ext(name) == ".tfstate" || strings.HasPrefix(name, "Pulumi.")
}

// isStateFile inspects the first JSON members of the file at path, since a state can have any file name.
func isStateFile(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 4096)
	n, _ := io.ReadFull(file, head)
	if tfstate.IsCompressed(head[:n]) {
		// This tool writes no compressed output.
		return true
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(codec.DecodeText(head[:n])))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return false
	}
	for {
		name, err := decoder.ReadToken()
		if err == nil && slices.Contains([]string{"terraform_version", "lineage", "serial", "encrypted_data"}, name.String()) {
			return true
		}
		if err != nil || decoder.SkipValue() != nil {
			return false
		}
	}
}

// IsSameFile reports whether a and b name the same file, which need not exist. It is false if either is empty.
func IsSameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	if errors.Join(errA, errB) != nil || a == b {
		return a == b
	}
	return filepath.Base(a) == filepath.Base(b) && a != filepath.Dir(a) && IsSameFile(filepath.Dir(a), filepath.Dir(b))
}
