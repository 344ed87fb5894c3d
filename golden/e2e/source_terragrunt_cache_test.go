//go:build e2e

package e2e

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
)

const (
	localRemoteState = `
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
inputs = { name = "app" }
`
	protectedModule = `
variable "name" {}
resource "terraform_data" "this" {
  input = var.name
  lifecycle {
    ignore_changes  = [input]
    prevent_destroy = true
  }
}
`
)

func formatUnit(source string) string {
	return fmt.Sprintf("terraform { source = %q }%s", source, localRemoteState)
}

// createModuleRepository returns a Git repository with the module "app", which is protected at the tag v1 and not at v2.
func createModuleRepository(t *testing.T, sandbox *harness.Sandbox) string {
	t.Helper()
	repository := writeUnits(t, map[string]string{"app/main.tf": protectedModule})
	runGit := func(commands ...string) {
		for _, args := range commands {
			sandbox.RunCommand(t, repository, "/usr/bin/env", strings.Fields("git -c user.name=test -c user.email=test@example.com "+args)...).ExpectExitCode(t, 0)
		}
	}
	runGit("init", "add .", "commit -m v1", "tag v1")
	harness.ReplaceInFile(t, filepath.Join(repository, "app/main.tf"), "true", "false")
	runGit("commit -am v2", "tag v2")
	return repository
}

// expectProtect checks that the unit's terraform_data resource has its ignore_changes and the expected protection.
func expectProtect(t *testing.T, sandbox *harness.Sandbox, unit string, expected bool) {
	t.Helper()
	conversion := sandbox.ConvertState(t, unit, "--terragrunt", "--no-protect", "--project", "p", "--stack", "s")
	checkpoint := harness.DecodeJSON[struct{ Deployment apitype.DeploymentV3 }](t, harness.ReadFile(t, conversion.Checkpoint))
	if !slices.ContainsFunc(checkpoint.Deployment.Resources, func(r apitype.ResourceV3) bool {
		return len(r.IgnoreChanges) > 0 && r.Protect == expected
	}) {
		t.Errorf("expected a resource with ignoreChanges and protect = %t, got %+v", expected, checkpoint.Deployment.Resources)
	}
}

func TestTerragruntReadsCachedModule(t *testing.T) {
	t.Parallel()
	base := harness.NewSandbox(t)
	repository := createModuleRepository(t, base)
	registry := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/.well-known/terraform.json" {
			fmt.Fprint(w, `{"modules.v1": "/modules/"}`)
			return
		}
		ref := map[string]string{"1.0.0": "v1", "2.0.0": "v2"}[filepath.Base(filepath.Dir(r.URL.Path))]
		w.Header().Set("X-Terraform-Get", "git::file://"+repository+"?ref="+ref)
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(registry.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: registry.Certificate().Raw})
	// Git reads every remote address from the local repository, and may use no other protocol.
	gitConfig := fmt.Sprintf("[url %q]\n", "file://"+repository)
	for _, remote := range []string{"https://github.com/acme/modules.git", "ssh://git@git.test/acme/modules.git"} {
		gitConfig += "insteadOf = " + remote + "\n"
	}
	sandbox := base.WithEnv("SSL_CERT_FILE", harness.WriteTempFile(t, "registry.pem", string(certificate))).
		WithEnv("GIT_CONFIG_GLOBAL", harness.WriteTempFile(t, "gitconfig", gitConfig)).WithEnv("GIT_ALLOW_PROTOCOL", "file")

	for name, c := range map[string]struct {
		source  string
		sandbox *harness.Sandbox
	}{
		"git":             {"git::file://" + repository + "//app?ref=v#", sandbox},
		"shorthand":       {"github.com/acme/modules//app?ref=v#", sandbox},
		"scp":             {"git@git.test:acme/modules.git//app?ref=v#", sandbox},
		"registry":        {"tfr://" + registry.Listener.Addr().String() + "/acme/app/null//app?version=#.0.0", sandbox},
		"TG_DOWNLOAD_DIR": {"git::file://" + repository + "//app?ref=v#", sandbox.WithEnv("TG_DOWNLOAD_DIR", t.TempDir())},
	} {
		t.Run(name, func(t *testing.T) {
			formatVersion := func(major string) string { return formatUnit(strings.Replace(c.source, "#", major, 1)) }
			unit := writeUnits(t, map[string]string{"terragrunt.hcl": formatVersion("1")})
			runTerragrunt(t, c.sandbox, unit, "apply", "-auto-approve")
			expectProtect(t, c.sandbox, unit, true)

			harness.WriteFile(t, filepath.Join(unit, "terragrunt.hcl"), formatVersion("2"))
			c.sandbox.RunTool(t, "convert", unit, "--terragrunt", "--project", "p", "--stack", "s").ExpectExitCode(t, 1).
				ExpectOutput(t, "another ref or version", "terragrunt init")
			runTerragrunt(t, c.sandbox, unit, "init")
			expectProtect(t, c.sandbox, unit, false)
			c.sandbox.RunTool(t, "batch", unit, "--terragrunt", "--out", t.TempDir()).ExpectExitCode(t, 0)
		})
	}
}

func TestTerragruntLocalSourceResolvesInstalledModule(t *testing.T) {
	t.Parallel()
	sandbox := harness.NewSandbox(t)
	call := fmt.Sprintf("module \"app\" {\n source = \"git::file://%s//app?ref=v1\"\n name = var.name\n}\n", createModuleRepository(t, sandbox))
	root := writeUnits(t, map[string]string{
		"modules/root/main.tf": call, "unit/variables.tf": `variable "name" {}`, "unit/terragrunt.hcl": formatUnit("../modules//root"),
	})
	unit := filepath.Join(root, "unit")
	runTerragrunt(t, sandbox, unit, "apply", "-auto-approve")
	expectProtect(t, sandbox, unit, true)

	// The cached copies of the renamed files would be duplicate declarations.
	for from, to := range map[string]string{"modules/root/main.tf": "modules/root/app.tf", "unit/variables.tf": "unit/inputs.tf"} {
		harness.WriteFile(t, filepath.Join(root, to), harness.ReadFile(t, filepath.Join(root, from)))
		harness.RemoveFile(t, filepath.Join(root, from))
	}
	expectProtect(t, sandbox, unit, true)
	if duplicates := sandbox.ConvertState(t, unit, "--terragrunt", "--project", "p", "--stack", "s").Report.FindDiagnostics("config-unreadable"); duplicates != nil {
		t.Errorf("stale copies were read: %+v", duplicates)
	}
}

func TestTerragruntFindsCachedProvider(t *testing.T) {
	t.Parallel()
	const module = `
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random", version = "3.1.0" }
  }
}
resource "random_pet" "name" {}
`
	for name, files := range map[string]map[string]string{
		"local source": {"modules/pet/main.tf": module, "unit/terragrunt.hcl": formatUnit("../modules//pet")},
		"no source":    {"unit/main.tf": module, "unit/terragrunt.hcl": localRemoteState},
	} {
		t.Run(name, func(t *testing.T) {
			sandbox := harness.NewSandbox(t).WithOldProviders(t)
			unit := filepath.Join(writeUnits(t, files), "unit")
			runTerragrunt(t, sandbox, unit, "apply", "-auto-approve")
			flags := []string{"--terragrunt", "--installed-providers", "--bridge", "dynamic", "--project", "p", "--stack", "s"}

			// A schema is cached after the first read, so test the failure first.
			clone := filepath.Join(writeUnits(t, files), "unit")
			for _, file := range []string{"terraform.tfstate", ".terraform.lock.hcl"} {
				harness.WriteFile(t, filepath.Join(clone, file), harness.ReadFile(t, filepath.Join(unit, file)))
			}
			sandbox.RunTool(t, append([]string{"convert", clone}, flags...)...).ExpectExitCode(t, 1).ExpectOutput(t, "is not installed", "terragrunt init")
			sandbox.ConvertState(t, unit, flags...)
		})
	}
}
