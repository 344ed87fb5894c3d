package importer

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/conversion"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/workspace"
)

const (
	emptyCloudStack = `{"version": 3, "deployment": {}}`
	kms             = "awskms://alias/pulumi"
)

func setSecretsProvider(name string) func(*Importer) {
	return func(im *Importer) { im.SecretsProvider = name }
}

func TestImportPreservesSecretsManager(t *testing.T) {
	w := newFixture(t, fileBackend)
	w.requireNoError(w.OpenStack(w.project, "p", "dev").Create(t.Context(), ""))
	w.expectWarning(w.expectStatus(Imported, w.convertInstances(newPassword("db", "first-secret")), setSecretsProvider(kms)), "--secrets-provider is ignored")
	testkit.ExpectEqual(t, "the salt", w.readStack("p/dev").Manager.Salt(), getStackKey().Salt)
}

func TestImportIntoEmptyCloudStackUsesServiceManager(t *testing.T) {
	for name, spec := range map[string]func(*fixture) load.Request{
		"by its name":    func(*fixture) load.Request { return load.Request{} },
		"by its project": func(w *fixture) load.Request { return load.Request{To: w.project} },
		"by its export": func(*fixture) load.Request {
			return load.Request{Options: convert.Options{Base: []byte(emptyCloudStack)}}
		},
	} {
		for _, phrase := range []*convert.Passphrase{nil, sharedPassphrase} {
			t.Run(name, func(t *testing.T) {
				w := newFixture(t, serviceBackend)
				w.passphrase = phrase
				w.putExport("acme/p/dev", []byte(emptyCloudStack))
				spec := spec(w)
				spec.Options.Stack = "acme/p/dev"
				testkit.ExpectEqual(t, "the owner", w.expectStatus(Imported, w.convertRequest(spec, testkit.EncodeState(newPassword("db", "first-secret")))).Owner, "acme")
				manager := w.readStack("acme/p/dev").Manager
				testkit.ExpectEqual(t, "the manager", manager.Type+string(manager.State),
					`service{"url":"https://pulumi.example.test","owner":"acme","project":"p","stack":"dev"}`)
			})
		}
	}
}

func TestImportRejectsCiphertextOfOtherManager(t *testing.T) {
	w := newFixture(t, serviceBackend)
	w.expectStatus(Imported, w.convertInstances(newPassword("db", "first-secret")))
	export := Item{File: filepath.Join(t.TempDir(), "export.json"), To: w.project, Org: "acme"}
	w.writeFile(export.File, w.getExport("alice/p/dev"))
	w.expectRejection("encrypted with a different key", export)
}

func TestImportRejectsBaseProviderEncryptedWithOtherKey(t *testing.T) {
	w := newFixture(t, serviceBackend)
	w.expectStatus(Imported, w.convertInstances(newVPC("first", "vpc-1")))
	w.updateStack("alice/p/dev", func(c *checkpoint.Checkpoint) {
		c.Resources[1].Outputs = append(append(secretjson.Text(`{"token":`), secretjson.MarkSecret([]byte(`"t"`))...), '}')
	})
	item := w.convertRequest(load.Request{Options: convert.Options{Base: w.getExport("alice/p/dev")}}, testkit.EncodeState(newVPC("second", "vpc-2")))
	item.Org = "acme"
	w.expectRejection("encrypted with a different key", item)
	w.putExport("acme/p/dev", []byte(emptyCloudStack))
	w.expectRejection("encrypted with a different key", item)
}

const programSecret = "hidden-token\r\n"

// generateProgram converts, with --program, a state whose program needs one secret.
func (w *fixture) generateProgram() Item {
	w.Helper()
	return w.generateProgramInDir(w.TempDir())
}

func (w *fixture) generateProgramInDir(dir string) Item {
	w.Helper()
	state := testkit.EncodeState(testkit.Instance{
		Address: "random_pet.name", Attributes: `{"id": "pet", "prefix": "hidden-token\r\n"}`, Sensitive: [][]any{{"prefix"}},
	})
	return w.convertSpec(conversion.Spec{ProgramDir: dir, Request: load.Request{Options: convert.Options{Naming: convert.NamingFlat}}}, state)
}

func (w *fixture) loadStackFile(item Item) workspace.StackFile {
	w.Helper()
	project, err := workspace.LoadProject(item.To)
	w.requireNoError(err)
	file, err := project.LoadStack("dev")
	w.requireNoError(err)
	return file
}

// expectProgramManager asserts that the stack, its file and the program's secret use one secrets manager of type kind.
func (w *fixture) expectProgramManager(kind, stack string, item Item) {
	w.Helper()
	manager, file := w.readStack(stack).Manager, w.loadStackFile(item)
	testkit.ExpectEqual(w, "the stack's manager", manager.Type, kind)
	if named := file.Manager; !isSameManager(named, manager) && (named != nil || kind != checkpoint.ServiceManagerType) {
		w.Errorf("the stack's file names the manager %v, and the stack has %v", named, manager)
	}
	_, decrypt := newCiphers(manager)
	secret, err := decrypt(file.Ciphertexts["p:name-prefix"])
	w.requireNoError(err)
	testkit.ExpectEqual(w, "the program's secret", secret, programSecret)
}

func TestImportEncryptsProgramSecretsWithStackManager(t *testing.T) {
	for name, c := range map[string]struct {
		backend            workspace.Backend
		noPassphrase       bool
		existing, provider string
		expected           string
	}{
		"a new stack":                          {backend: fileBackend, expected: "passphrase"},
		"a new stack under a cloud key":        {backend: fileBackend, provider: kms, expected: "cloud"},
		"a stack with a salt of its own":       {backend: fileBackend, existing: "passphrase", expected: "passphrase"},
		"a stack under a cloud key":            {backend: fileBackend, existing: kms, expected: "cloud"},
		"a new Cloud stack":                    {backend: serviceBackend, expected: "service"},
		"a new Cloud stack, no passphrase":     {backend: serviceBackend, noPassphrase: true, expected: "service"},
		"a new Cloud stack under a passphrase": {backend: serviceBackend, provider: "passphrase", expected: "passphrase"},
		"a fresh Cloud stack":                  {backend: serviceBackend, existing: "default", expected: "service"},
		"a Cloud stack under a cloud key":      {backend: serviceBackend, noPassphrase: true, existing: kms, expected: "cloud"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t, c.backend)
			stack := map[workspace.Backend]string{fileBackend: "p/dev", serviceBackend: "alice/p/dev"}[c.backend]
			if c.noPassphrase {
				w.passphrase = nil
			}
			if c.existing != "" {
				w.requireNoError(w.OpenStack(w.project, "p", "dev").Create(t.Context(), c.existing))
			}
			item := w.generateProgram()
			w.expectStatus(Imported, item, setSecretsProvider(c.provider))
			w.expectProgramManager(c.expected, stack, item)
			// The import rewrote the stack file, which must not make a repeated conversion fail.
			w.generateProgramInDir(item.To)
		})
	}
}

func TestRerunSetsMissingProgramSecrets(t *testing.T) {
	w := newFixture(t, serviceBackend)
	item := w.generateProgram()
	w.beforeOperation = func(operation, _ string) error {
		if operation == "set secret" {
			return errors.New("connection reset")
		}
		return nil
	}
	w.expectFailure("Import again", item)
	w.beforeOperation = nil
	w.expectStatus(Present, item)
	w.expectProgramManager("service", "alice/p/dev", item)
}

func TestImportWithoutProgramWarnsOfUnsetSecrets(t *testing.T) {
	w := newFixture(t, serviceBackend)
	w.passphrase = nil
	item := w.generateProgram()
	bare := item
	bare.To = ""
	w.expectWarning(w.expectStatus(Imported, bare), "secrets are not set yet")
	w.expectStatus(Present, item)
	w.expectProgramManager("service", "alice/p/dev", item)
}

func TestRepeatedCloudImportReencryptsProgramSecrets(t *testing.T) {
	w := newFixture(t, serviceBackend)
	item := w.generateProgram()
	w.expectStatus(Imported, item)
	path := filepath.Join(item.To, "Pulumi.dev.yaml")
	w.writeFile(path, bytes.Replace(testkit.ReadFile(t, path), []byte("secure: service"), []byte("secure: lost"), 1))
	w.putExport("alice/p/dev", nil)
	w.expectStatus(Imported, item)
	w.expectProgramManager("service", "alice/p/dev", item)
}

func TestImportPreservesManagerOfUserSecrets(t *testing.T) {
	for _, key := range []string{"p:added", "p:name-prefix"} {
		t.Run(key, func(t *testing.T) {
			w := newFixture(t, serviceBackend)
			item := w.generateProgram()
			w.requireNoError(w.OpenStack(item.To, "p", "dev").SetSecret(t.Context(), key, "the user's"))
			before := w.loadStackFile(item)
			w.expectRejection("a provider other than --secrets-provider", item, setSecretsProvider(kms))
			w.expectStatus(Imported, item)
			testkit.ExpectEqual(t, "the stack's file", w.loadStackFile(item), before)
			if salt := w.readStack("alice/p/dev").Manager.Salt(); salt == "" || !strings.Contains(string(before.Manager.State), salt) {
				t.Errorf("the stack's salt is %q, expected its file's", salt)
			}
		})
	}
}
