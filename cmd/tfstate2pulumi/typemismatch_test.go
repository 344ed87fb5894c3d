package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/batch"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// goInternalsPattern matches Go type and function names, and the terms that Go's decoders use in errors.
var goInternalsPattern = regexp.MustCompile(`\b[a-z][a-z0-9]*\.[A-Z][a-z]\w+|\[\]\*?[a-z]|map\[|interface ?\{|\b(u?int|float)(8|16|32|64)\b|` +
	`\bGo (type|value|struct)|\bstruct\b|(?i:unmarshal)|%!|!![a-z]+|<nil>`)

// generateTypeMismatches returns copies of a JSON document, each with one value replaced by a value of another type.
func generateTypeMismatches(t *testing.T, document string) (copies [][]byte) {
	t.Helper()
	root, err := jsontree.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	root.Walk(func(target *jsontree.Node) {
		for _, wrong := range []string{`"text"`, `-1.5`, `true`, `[[1]]`, `{"k":[1]}`, `null`} {
			copies = append(copies, root.AppendEdited(nil, func(dst []byte, n *jsontree.Node) ([]byte, bool) {
				if n != target {
					return dst, false
				}
				return append(dst, wrong...), true
			}))
		}
	})
	return copies
}

// A documentReader passes document to the production code, and returns the user-visible error messages.
type documentReader func(t *testing.T, document []byte) []string

func listErrorMessages(err error) []string {
	if err == nil {
		return nil
	}
	return []string{err.Error()}
}

func listConversionErrors(t *testing.T, state []byte, opts convert.Options) (messages []string) {
	for _, d := range testkit.Convert(t, state, opts).Report.Diagnostics {
		if d.Severity == report.SeverityError {
			messages = append(messages, d.Message)
		}
	}
	return messages
}

func readState(t *testing.T, state []byte) []string {
	return listConversionErrors(t, state, convert.Options{})
}

func newOptionReader(options func(document []byte) convert.Options) documentReader {
	return func(t *testing.T, document []byte) []string {
		return listConversionErrors(t, testkit.EncodeState(testkit.Instance{Address: "random_pet.x"}), options(document))
	}
}

func readMapping(t *testing.T, document []byte) []string {
	mappings, err := providers.Parse(document)
	if err != nil {
		return listErrorMessages(err)
	}
	state := testkit.EncodeState(testkit.Instance{Address: "shop_cart.x"})
	return listConversionErrors(t, state, convert.Options{Mappings: mappings, ProviderVersions: map[string]string{"shop": "1.0.0"}})
}

// newFileReader returns a reader that writes the document to the file name and calls read. A stack file gets a valid Pulumi.yaml too.
func newFileReader(name string, read func(dir, path string) error) documentReader {
	return func(t *testing.T, document []byte) []string {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if name == "Pulumi.dev.yaml" {
			saveFile(t, filepath.Join(dir, "Pulumi.yaml"), []byte("name: p\nruntime: yaml\n"))
		}
		saveFile(t, path, document)
		messages := listErrorMessages(read(dir, path))
		for i := range messages {
			messages[i] = strings.ReplaceAll(messages[i], dir, "DIR")
		}
		return messages
	}
}

func saveFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

func readProject(dir, _ string) error {
	project, err := workspace.LoadProject(dir)
	if err == nil {
		_, err = project.LoadStack("dev")
	}
	return err
}

func readConfiguration(dir, _ string) error {
	tree, err := eval.Load(&config.Source{Files: os.DirFS(dir), Dir: "."})
	if err != nil {
		return err
	}
	for _, d := range tree.Evaluate(eval.Input{}).CollectFacts().Diagnostics {
		err = errors.Join(err, errors.New(d.Message))
	}
	return err
}

// readHCL assigns value to every argument that the evaluator reads.
func readHCL(t *testing.T, value []byte) []string {
	const files = `
		terraform {
			required_providers { a = VALUE }
		}
		variable "v" {
			type = string
			default = VALUE
			sensitive = VALUE
		}
		provider "a" { alias = VALUE }
		module "m" {
			source = VALUE
			version = VALUE
		}
		resource "a_b" "c" {
			lifecycle {
				destroy = VALUE
				prevent_destroy = VALUE
				ignore_changes = VALUE
			}
		}
		removed { from = VALUE }`
	return newFileReader("main.tf", func(dir, path string) error {
		saveFile(t, filepath.Join(dir, ".terraform.lock.hcl"), fmt.Appendf(nil, `provider "a/b" { version = %s }`, value))
		saveFile(t, filepath.Join(dir, "terraform.tfvars"), fmt.Appendf(nil, `v = %s`, value))
		return readConfiguration(dir, path)
	})(t, bytes.ReplaceAll([]byte(files), []byte("VALUE"), value))
}

// documentReaders is keyed by the name of a valid document in testdata/readers.
var documentReaders = map[string]documentReader{
	"state-4.json":        readState,
	"state-3.json":        readState,
	"show.json":           readState,
	"schema.json":         readMapping,
	"bridge-mapping.json": readMapping,
	"name-map.json":       newOptionReader(func(document []byte) convert.Options { return convert.Options{NameMap: document} }),
	"base.json":           newOptionReader(func(document []byte) convert.Options { return convert.Options{Base: document} }),
	"preview.json":        newOptionReader(func(document []byte) convert.Options { return convert.Options{Preview: document} }),
	"manifest.json": func(_ *testing.T, document []byte) []string {
		_, err := batch.ParseManifest(document, ".")
		return listErrorMessages(err)
	},
	"report.json": newFileReader("report.json", func(_, path string) error {
		_, err := conversion.ReadReport(path)
		return err
	}),
	"summary.json": newFileReader("summary.json", func(_, path string) error {
		_, err := batch.ReadSummary(path)
		return err
	}),
	// JSON is valid YAML.
	"project.json": newFileReader("Pulumi.yaml", readProject),
	"stack.json":   newFileReader("Pulumi.dev.yaml", readProject),
	"main.tf.json": newFileReader("main.tf.json", readConfiguration),
}

// expectNoGoInternals fails the test unless read rejects at least one of documents, and no message matches goInternalsPattern.
func expectNoGoInternals(t *testing.T, read documentReader, documents [][]byte) {
	t.Helper()
	seenMessages := map[string]bool{}
	for _, document := range documents {
		for _, message := range read(t, document) {
			if jargon := goInternalsPattern.FindString(message); jargon != "" && !seenMessages[message] {
				t.Errorf("the Go term %q occurs in the message: %s", jargon, message)
			}
			seenMessages[message] = true
		}
	}
	if len(seenMessages) == 0 {
		t.Error("no document was rejected")
	}
}

func TestFileTypeMismatchErrorsOmitGoInternals(t *testing.T) {
	for name, read := range documentReaders {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			validDocument := testkit.ReadFile(t, filepath.Join("testdata/readers", name))
			if messages := read(t, validDocument); messages != nil {
				t.Fatalf("the valid document is rejected: %q", messages)
			}
			expectNoGoInternals(t, read, generateTypeMismatches(t, string(validDocument)))
		})
	}
	t.Run("Pulumi.json", func(t *testing.T) {
		validDocument := testkit.ReadFile(t, "testdata/readers/project.json")
		expectNoGoInternals(t, newFileReader("Pulumi.json", readProject), generateTypeMismatches(t, string(validDocument)))
	})
	t.Run("HCL", func(t *testing.T) { expectNoGoInternals(t, readHCL, generateTypeMismatches(t, "0")) })
	t.Run("encrypted state", func(t *testing.T) {
		expectNoGoInternals(t, readState, generateTypeMismatches(t, `{"encryption_version":"v0","meta":{"k":"e30="},"encrypted_data":"AAAA"}`))
	})
	t.Run("YAML-only syntax", func(t *testing.T) {
		var documents [][]byte
		for _, text := range []string{"1: a", "config: {1: a}", "[a]: b", "? {a: b}\n: c", "name: q", "main: !!int a", "main: 2020-01-01", "a: *b"} {
			documents = append(documents, []byte("name: p\nruntime: yaml\n"+text))
		}
		expectNoGoInternals(t, newFileReader("Pulumi.yaml", readProject), documents)
	})
}

func TestFlagTypeMismatchErrorsOmitGoInternals(t *testing.T) {
	root := (&app{stdout: io.Discard}).newRootCommand()
	for _, command := range root.Commands() {
		var arguments [][]byte
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			for _, value := range []string{"text", "1.5", "99999999999999999999", `"`} {
				arguments = append(arguments, []byte("--"+flag.Name+"="+value))
			}
		})
		parse := func(_ *testing.T, argument []byte) []string {
			if err := command.ParseFlags([]string{string(argument)}); err != nil {
				return listErrorMessages(command.FlagErrorFunc()(command, err))
			}
			return nil
		}
		expectNoGoInternals(t, parse, append(arguments, []byte("--no-such-flag")))
	}
}
