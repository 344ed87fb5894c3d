package load_test

import (
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

const (
	queueAddress = "aws_sqs_queue.jobs"
	queueModule  = `
		variable "name" { default = "default" }
		resource "aws_sqs_queue" "jobs" {
			name = var.name
			lifecycle { prevent_destroy = true }
		}`
)

// unitFixture is a repository with the unit "unit", and a terragrunt stub that prints the unit's render.json.
type unitFixture struct {
	t         *testing.T
	root, dir string
}

func newUnitFixture(t *testing.T, render string) unitFixture {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the terragrunt stub is a shell script")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	storetest.RequireNoError(t, err)
	f := unitFixture{t, root, filepath.Join(root, "unit")}
	f.writeFiles(root, map[string]string{"bin/terragrunt": "#!/bin/sh\ncat render.json\n", "unit/terragrunt.hcl": "", "unit/render.json": render})
	t.Setenv("PATH", filepath.Join(root, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	f.writeState(testkit.Instance{Address: queueAddress, Attributes: `{"id":"q","name":"jobs","region":"us-east-1"}`})
	return f
}

func (f unitFixture) writeFiles(dir string, files map[string]string) {
	for name, text := range files {
		storetest.RequireNoError(f.t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		storetest.RequireNoError(f.t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
}

func (f unitFixture) writeState(instances ...testkit.Instance) {
	f.writeFiles(f.root, map[string]string{"state.json": string(testkit.EncodeState(instances...))})
}

// writeDownload fills a download directory as `terragrunt init` does for a canonical URL and query string.
func (f unitFixture) writeDownload(cache, rootURL, query string, files map[string]string) {
	dir := filepath.Join(f.dir, cache, hashName(f.dir), hashName(rootURL))
	f.writeFiles(dir, files)
	f.writeFiles(dir, map[string]string{".terragrunt-source-version": hashName(query)})
}

func (f unitFixture) loadInput(mayRun bool) (*load.Input, error) {
	return (&load.Loader{Terragrunt: mayRun}).Load(f.t.Context(), load.Request{
		Source: load.Source{Location: filepath.Join(f.root, "state.json")}, Config: f.dir,
		Options: convert.Options{Project: "p", Stack: "dev", NoProtect: true, ProgramDir: filepath.Join(f.root, "program")},
	})
}

func (f unitFixture) convertState() *testkit.Conversion {
	f.t.Helper()
	in, err := f.loadInput(true)
	storetest.RequireNoError(f.t, err)
	return testkit.Convert(f.t, in.State, in.Options)
}

func hashName(text string) string {
	hash := sha1.Sum([]byte(text))
	return base64.RawURLEncoding.EncodeToString(hash[:])
}

func encodeManifest(t *testing.T, names ...string) string {
	t.Helper()
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	for _, name := range names {
		storetest.RequireNoError(t, encoder.Encode(struct{ Path string }{"/cache/" + name}))
	}
	return data.String()
}

func TestRemoteSourceIsReadFromCache(t *testing.T) {
	for _, c := range []struct{ terraform, rootURL, query, subdirectory string }{
		{`"source": "git::https://git.test/m.git//a/b?ref=v1&depth=1"`, "git::https://git.test/m.git", "depth=1&ref=v1", "a/b"},
		{`"source": "git@git.test:acme/m.git//a?ref=v1"`, "git::ssh://git@git.test/acme/m.git", "ref=v1", "a"},
		{`"source": "github.com/acme/m/a?ref=v1"`, "git::https://github.com/acme/m.git", "ref=v1", "a"},
		{`"source": "https://gitlab.com/acme/group/m//a"`, "git::https://gitlab.com/acme/group/m.git", "", "a"},
		{`"source": "tfr:///acme/queue/aws?version=1.2.0"`, "tfr:///acme/queue/aws", "version=1.2.0", "."},
		{`"source": "tfr://registry.test/acme/queue/aws//a", "version": "= 1.2.0"`, "tfr://registry.test/acme/queue/aws", "version=1.2.0", "a"},
	} {
		t.Run(c.rootURL, func(t *testing.T) {
			f := newUnitFixture(t, `{"terraform": {`+c.terraform+`}, "inputs": {"name": "jobs"}}`)
			files := map[string]string{c.subdirectory + "/main.tf": queueModule}
			f.writeDownload(".terragrunt-cache", "git::https://git.test/previous.git", c.query, files)
			_, err := f.loadInput(true)
			storetest.AssertErrorContains(t, err, "has not downloaded", "terragrunt init --working-dir "+f.dir)

			f.writeDownload(".terragrunt-cache", c.rootURL, "ref=previous", files)
			_, err = f.loadInput(true)
			storetest.AssertErrorContains(t, err, "another ref or version", "terragrunt init")

			f.writeDownload(".terragrunt-cache", c.rootURL, c.query, files)
			testkit.ExpectEqual(t, "protect", f.convertState().GetResource(t, queueAddress).Protect, true)
		})
	}
}

func TestDownloadDirectory(t *testing.T) {
	f := newUnitFixture(t, `{"terraform": {"source": "git::https://git.test/m.git"}, "download_dir": "../configured"}`)
	f.writeDownload("../configured", "git::https://git.test/m.git", "", map[string]string{"main.tf": queueModule})
	testkit.ExpectEqual(t, "protect", f.convertState().GetResource(t, queueAddress).Protect, true)

	t.Setenv("TG_DOWNLOAD_DIR", filepath.Join(f.root, "environment"))
	f.writeDownload("../environment", "git::https://git.test/m.git", "", map[string]string{"main.tf": `resource "aws_sqs_queue" "jobs" {}`})
	testkit.ExpectEqual(t, "protect", f.convertState().GetResource(t, queueAddress).Protect, false)
}

func TestUnrenderedUnitWithSourceIsRejected(t *testing.T) {
	f := newUnitFixture(t, "")
	f.writeFiles(f.dir, map[string]string{"terragrunt.hcl": `terraform { source = "../module" }`, "extra.tf": ""})
	_, err := f.loadInput(false)
	storetest.AssertErrorContains(t, err, "prevent_destroy", "Pass --terragrunt")
}

func TestCurrentFilesTakePrecedenceOverCache(t *testing.T) {
	f := newUnitFixture(t, `{"terraform": {"source": "../modules//queue", "exclude_from_copy": ["**/excluded.tf"]}}`)
	const duplicate = `resource "aws_sqs_queue" "jobs" {}`
	f.writeFiles(f.root, map[string]string{
		"modules/queue/main.tf":     strings.Replace(queueModule, `"default"`, `"jobs"`, 1) + "\nmodule \"child\" { source = \"acme/child/aws\" }",
		"modules/queue/provider.tf": `provider "aws" { profile = "module" }`,
		"unit/provider.tf":          `provider "aws" { profile = local.profile }`,
		"unit/excluded.tf":          duplicate,
	})
	f.writeState(
		testkit.Instance{Address: queueAddress, Attributes: `{"id":"q","name":"jobs","region":"us-east-1"}`},
		testkit.Instance{Address: "module.child." + queueAddress},
	)
	f.writeFiles(f.dir, map[string]string{"locals.tf": `locals { profile = "unit" }`})
	converted := f.convertState()
	unread := converted.ListDiagnostics("module-unread")
	testkit.ExpectEqual(t, "advice before init", len(unread) == 1 && strings.Contains(unread[0].Message, "`terragrunt init`"), true)
	testkit.ExpectEqual(t, "profile before init", fmt.Sprint(converted.GetResource(t, "aws").Inputs["profile"]), "unit")

	storetest.RequireNoError(t, os.Remove(filepath.Join(f.dir, "locals.tf")))
	f.writeDownload(".terragrunt-cache", "file://"+f.root+"/modules", "", map[string]string{
		"queue/main.tf": duplicate, "queue/deleted_from_source.tf": duplicate, "queue/deleted_from_unit.tf": duplicate,
		"queue/written_by_hook.tf":               `locals { profile = "hook" }`,
		"queue/.terragrunt-source-manifest":      encodeManifest(t, "main.tf", "deleted_from_source.tf"),
		"queue/.terragrunt-module-manifest":      encodeManifest(t, "deleted_from_unit.tf"),
		"queue/.terraform/modules/modules.json":  `{"Modules": [{"Key": "child", "Dir": ".terraform/modules/child"}]}`,
		"queue/.terraform/modules/child/main.tf": queueModule,
	})
	converted = f.convertState()
	testkit.ExpectEqual(t, "protect", converted.GetResource(t, queueAddress).Protect, true)
	testkit.ExpectEqual(t, "protect in the installed module", converted.GetResource(t, "module.child."+queueAddress).Protect, true)
	testkit.ExpectEqual(t, "profile", fmt.Sprint(converted.GetResource(t, "aws").Inputs["profile"]), "hook")
	testkit.ExpectEqual(t, "duplicate declarations", len(converted.ListDiagnostics("config-unreadable")), 0)
}

func TestLockFilePrecedence(t *testing.T) {
	const lockFile = ".terraform.lock.hcl"
	f := newUnitFixture(t, `{"terraform": {"source": "../module"}}`)
	expectVersion := func(expected string) {
		t.Helper()
		in, err := f.loadInput(true)
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, "version", in.Options.Configuration.LockedVersions["registry.opentofu.org/hashicorp/aws"], expected)
	}
	f.writeFiles(f.root, map[string]string{"module/main.tf": queueModule, "module/" + lockFile: formatLockEntry("aws", "6.1.0")})
	expectVersion("6.1.0")
	f.writeDownload(".terragrunt-cache", "file://"+f.root+"/module", "", map[string]string{lockFile: formatLockEntry("aws", "6.2.0")})
	expectVersion("6.2.0")
	f.writeFiles(f.dir, map[string]string{lockFile: formatLockEntry("aws", "6.3.0")})
	expectVersion("6.3.0")
}

func TestLocalFilePathsOfUnit(t *testing.T) {
	f := newUnitFixture(t, `{"terraform": {"source": "../module"}}`)
	var instances []testkit.Instance
	for _, name := range []string{"module", "unit", "built"} {
		instances = append(instances, testkit.Instance{
			Address: "aws_lambda_function." + name, Attributes: `{"id":"f","region":"us-east-1","filename":"./` + name + `.zip"}`,
		})
		f.writeFiles(f.root, map[string]string{
			"module/" + name + ".tf": `resource "aws_lambda_function" "` + name + `" { filename = "${path.module}/` + name + `.zip" }`,
		})
	}
	f.writeState(instances...)
	f.writeFiles(f.root, map[string]string{"module/module.zip": "", "unit/unit.zip": ""})
	rootURL := "file://" + f.root + "/module"
	f.writeDownload(".terragrunt-cache", rootURL, "", map[string]string{"module.zip": "", "unit.zip": "", "built.zip": ""})
	converted := f.convertState()
	for name, expected := range map[string]string{
		"module": "../module/module.zip", "unit": "../unit/unit.zip",
		"built": "../unit/.terragrunt-cache/" + hashName(f.dir) + "/" + hashName(rootURL) + "/built.zip",
	} {
		if code, _ := converted.GetResource(t, "aws_lambda_function."+name).Inputs["code"].(map[string]any); code["path"] != expected {
			t.Errorf("the code of %s is %s, expected the path %s", name, code, expected)
		}
	}
}

func TestGeneratedProviderBlock(t *testing.T) {
	formatProvider := func(profile string) string { return `provider "aws" { profile = "` + profile + `" }` }
	for name, c := range map[string]struct{ ifExists, rendered, cached, expected string }{
		"render replaces a stale copy":          {"overwrite", "current", "stale", "current"},
		"cached copy replaces a mock output":    {"overwrite", "mock-account", "applied", "applied"},
		"both contain a mock output":            {"overwrite", "mock-account", "mock-account", ""},
		"skip keeps the module's existing file": {"skip", "generated", "module", "module"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newUnitFixture(t, fmt.Sprintf(`{"terraform": {"source": "git::https://git.test/m.git"},
				"dependency": {"account": {"config_path": "../account", "mock_outputs": {"profile": "mock-account"}}},
				"generate": {"p": {"path": "provider.tf", "if_exists": %q, "contents": %q}}}`, c.ifExists, formatProvider(c.rendered)))
			f.writeDownload(".terragrunt-cache", "git::https://git.test/m.git", "", map[string]string{
				"main.tf": queueModule, "provider.tf": formatProvider(c.cached),
			})
			converted := f.convertState()
			profile, _ := converted.GetResource(t, "aws").Inputs["profile"].(string)
			testkit.ExpectEqual(t, "profile", profile, c.expected)
			testkit.ExpectEqual(t, "warning of an unread file", len(converted.ListDiagnostics("config-incomplete")) > 0, c.expected == "")
		})
	}
}

func TestVariablesBlock(t *testing.T) {
	t.Setenv("TF_VAR_profile", "environment")
	for kind, expected := range map[string]string{"env": "environment", "tfvar": "block", "json": "block"} {
		f := newUnitFixture(t, `{"variables": [{"kind": "`+kind+`", "inputs": {"profile": "block", "region": "us-east-1"}}]}`)
		f.writeFiles(f.dir, map[string]string{"main.tf": queueModule + `
			variable "profile" { description = "environment or block, which are public because they are in this file" }
			variable "region" {}
			provider "aws" { profile = "${var.profile}-${var.region}" }`})
		f.writeDownload(".terragrunt-cache", "file://"+f.dir, "", map[string]string{"terragrunt.auto.tfvars": `region = "stale"`})
		testkit.ExpectEqual(t, "profile of kind "+kind, fmt.Sprint(f.convertState().GetResource(t, "aws").Inputs["profile"]), expected+"-us-east-1")
	}
}
