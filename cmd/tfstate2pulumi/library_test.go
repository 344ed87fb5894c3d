package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

func TestLibraryOutputMatchesCommandOutput(t *testing.T) {
	const estateDir = "../../golden/estates/edge"
	// Secrets are written in plaintext under a manager without a salt, because ciphertexts and salts are random.
	for name, value := range map[string]string{"PULUMI_HOME": t.TempDir(), "PULUMI_BACKEND_URL": "https://pulumi.example.test"} {
		t.Setenv(name, value)
	}
	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, "Pulumi.yaml"), []byte("name: edge\nruntime: yaml\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	checkpointFile, reportFile := filepath.Join(project, "checkpoint.json"), filepath.Join(project, "report.json")
	command := newCommand("convert", estateDir, "--to", project, "--stack", "acme/dev", "--out", checkpointFile, "--report", reportFile)
	command.Env = os.Environ()
	expectExit(t, 0, command)

	in, err := load.Load(t.Context(), load.Request{
		Source: load.Source{Location: estateDir}, To: project, Options: convert.Options{Stack: "acme/dev"}, AllowPlaintext: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	result, err := convert.Convert(t.Context(), in.State, in.Options)
	if err != nil {
		t.Fatal(err)
	}
	var checkpoint bytes.Buffer
	if err := result.WriteCheckpoint(t.Context(), &checkpoint, in.SecretsFor(result)); err != nil {
		t.Fatal(err)
	}
	report, err := codec.EncodeJSON(result.Report())
	if err != nil {
		t.Fatal(err)
	}
	testkit.ExpectEqual(t, "the checkpoint", checkpoint.String(), string(testkit.ReadFile(t, checkpointFile)))
	testkit.ExpectEqual(t, "the report", string(report), string(testkit.ReadFile(t, reportFile)))
}
