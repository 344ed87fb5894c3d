//go:build e2e

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

func TestSecretsAreEncryptedWithEachManager(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/password")
	password := estate.GetAttribute(t, "random_password", "db", "result")
	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)
	noPassphrase := sandbox.WithEnv("PULUMI_CONFIG_PASSPHRASE", "")

	// convert omits --to, so that only flags determine the secrets manager.
	convert := func(t *testing.T, in *harness.Sandbox, stack *harness.PulumiStack, flags ...string) *harness.Conversion {
		t.Helper()
		flags = append(flags, "--project", "password", "--stack", stack.Name, "--bridge", "dynamic")
		return in.ConvertState(t, estate.GetStatePath(), flags...)
	}

	t.Run("base", func(t *testing.T) {
		stack := project.NewStack(t, "base")
		export := stack.ExportCheckpoint(t)
		conversion := convert(t, sandbox, stack, "--base", harness.WriteTempFile(t, "export.json", export))
		stack.ImportCheckpoint(t, conversion.Checkpoint)
		expectSameManager(t, stack, export)
		expectSecretEncrypted(t, stack, conversion, password)
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("stack file", func(t *testing.T) {
		stack := project.NewStack(t, "file")
		export := stack.ExportCheckpoint(t)
		conversion := stack.MigrateState(t, estate.GetStatePath())
		expectSameManager(t, stack, export)
		expectSecretEncrypted(t, stack, conversion, password)
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("passphrase with a fresh salt", func(t *testing.T) {
		stack := project.NewStack(t, "fresh")
		conversion := convert(t, sandbox, stack)
		stack.ImportCheckpoint(t, conversion.Checkpoint)
		expectSecretEncrypted(t, stack, conversion, password)
		stack.ExpectCleanPreview(t, conversion)
	})

	t.Run("passphrase file", func(t *testing.T) {
		stack := project.NewStack(t, "passphrase-file")
		file := harness.WriteTempFile(t, "passphrase", harness.Passphrase+"\n")
		conversion := convert(t, noPassphrase.WithEnv("PULUMI_CONFIG_PASSPHRASE_FILE", file), stack)
		stack.ImportCheckpoint(t, conversion.Checkpoint)
		expectSecretEncrypted(t, stack, conversion, password)
	})

	t.Run("envelopes are encrypted on import", func(t *testing.T) {
		stack := project.NewStack(t, "envelopes")
		conversion := noPassphrase.ConvertState(t, estate.GetStatePath(), "--to", project.Dir, "--stack", stack.Name)
		if !containsPlaintext(harness.ReadFile(t, conversion.Checkpoint), password) {
			t.Error("without a passphrase, the checkpoint should contain plaintext envelopes")
		}
		stack.ImportCheckpoint(t, conversion.Checkpoint)
		expectStoredEncrypted(t, stack, password)
		stack.ExpectCleanPreview(t, conversion)
	})
}

func TestBasePreservesExistingResources(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	estate := sandbox.ApplyEstate(t, "testdata/password")
	project := sandbox.CopyProject(t, "testdata/password")
	project.AddProvider(t, registry+"random", randomVersion)
	stack := project.NewStack(t, "dev")

	// Pulumi first creates a separate password. The Terraform password is then added to the program.
	harness.ReplaceInFile(t, project.GetFilePath(), "  db:", "  own:")
	harness.ReplaceInFile(t, project.GetFilePath(), "password: ${db.result}", "own: ${own.result}")
	stack.RunUpdate(t).ExpectChanges(t, "create Stack password-dev", "create Password own")
	own := strings.TrimSpace(stack.RunPulumi(t, "stack", "output", "own", "--show-secrets").ExpectExitCode(t, 0).Stdout)
	harness.ReplaceInFile(t, project.GetFilePath(), "resources:\n", "resources:\n  db: { type: random:Password, properties: { length: 24, special: false } }\n")

	conversion := stack.MigrateState(t, estate.GetStatePath(), "--base", harness.WriteTempFile(t, "export.json", stack.ExportCheckpoint(t)))
	stack.ExpectCleanPreview(t, conversion)
	expectSecretEncrypted(t, stack, conversion, own)
	expectSecretEncrypted(t, stack, conversion, estate.GetAttribute(t, "random_password", "db", "result"))
}

// expectSecretEncrypted checks that no output of the product contains secret in plaintext, and that Pulumi can decrypt it.
func expectSecretEncrypted(t *testing.T, stack *harness.PulumiStack, conversion *harness.Conversion, secret string) {
	t.Helper()
	for name, text := range map[string]string{
		"checkpoint": harness.ReadFile(t, conversion.Checkpoint),
		"report":     harness.ReadFile(t, conversion.ReportFile),
		"summary":    conversion.Summary,
	} {
		if containsPlaintext(text, secret) {
			t.Errorf("the %s contains the secret in plaintext", name)
		}
	}
	expectStoredEncrypted(t, stack, secret)
}

func expectStoredEncrypted(t *testing.T, stack *harness.PulumiStack, secret string) {
	t.Helper()
	if containsPlaintext(stack.ExportCheckpoint(t), secret) {
		t.Error("the stack stores the secret in plaintext")
	}
	if !containsPlaintext(stack.ExportCheckpoint(t, "--show-secrets"), secret) {
		t.Error("`pulumi stack export --show-secrets` does not return the secret")
	}
}

func expectSameManager(t *testing.T, stack *harness.PulumiStack, earlierExport string) {
	t.Helper()
	manager := func(export string) string {
		return string(harness.DecodeJSON[harness.Checkpoint](t, export).Deployment.SecretsProviders.State)
	}
	if got, expected := manager(stack.ExportCheckpoint(t)), manager(earlierExport); got != expected {
		t.Errorf("the stack's secrets manager became %s, expected %s", got, expected)
	}
}

// containsPlaintext also searches the decoded strings of nested JSON, because
// a generated password may contain characters that JSON escapes, such as < and &.
func containsPlaintext(text, secret string) bool {
	if strings.Contains(text, secret) {
		return true
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if err != nil {
			return false
		}
		if inner, isString := token.(string); isString && containsPlaintext(inner, secret) {
			return true
		}
	}
}
