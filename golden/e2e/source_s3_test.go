//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
)

// callMoto sends one request to the sandbox's moto, which routes by the service in the signature and does not check it.
func callMoto(t *testing.T, sandbox *harness.Sandbox, service, method, path, target, body string) (responseBody string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, sandbox.Getenv("AWS_ENDPOINT_URL")+path, strings.NewReader(body))
	expectNoError(t, err)
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/"+service+"/aws4_request, SignedHeaders=host, Signature=0")
	if target != "" {
		request.Header.Set("X-Amz-Target", target)
		request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	}
	response, err := new(http.Transport).RoundTrip(request)
	expectNoError(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Fatalf("moto responded to %s %s with %s", method, path, response.Status)
	}
	text, err := io.ReadAll(response.Body)
	expectNoError(t, err)
	return string(text)
}

// startReadOnlyProxy returns a sandbox that reaches moto through a proxy, which fails the test on any write request.
func startReadOnlyProxy(t *testing.T, sandbox *harness.Sandbox) *harness.Sandbox {
	t.Helper()
	moto, err := url.Parse(sandbox.Getenv("AWS_ENDPOINT_URL"))
	expectNoError(t, err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(moto) }, Transport: new(http.Transport)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead ||
			strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetItem") || strings.Contains(r.Header.Get("Authorization"), "/sts/")
		if !reads {
			t.Errorf("%s %s %s would write", r.Method, r.URL, r.Header.Get("X-Amz-Target"))
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return sandbox.WithEnv("AWS_ENDPOINT_URL", server.URL)
}

func TestSourceReadsS3Backend(t *testing.T) {
	sandbox := harness.NewSandbox(t).WithMoto(t)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	callMoto(t, sandbox, "dynamodb", http.MethodPost, "/", "DynamoDB_20120810.CreateTable", `{"TableName": "locks", "BillingMode": "PAY_PER_REQUEST",
		"KeySchema": [{"AttributeName": "LockID", "KeyType": "HASH"}], "AttributeDefinitions": [{"AttributeName": "LockID", "AttributeType": "S"}]}`)
	backend := func(arguments ...string) string {
		return "backend \"s3\" {\n bucket = \"states\"\n region = \"us-east-1\"\n use_path_style = true\n" + strings.Join(arguments, "\n") + "\n}"
	}
	const role = "arn:aws:iam::123456789012:role/state"
	usual := applyMarkedEstate(t, sandbox, backend(`key = "live/net/terraform.tfstate"`, `use_lockfile = true`), "default", "test", "prod")
	custom := applyMarkedEstate(t, sandbox, backend(`key = "live/app"`, `workspace_key_prefix = "stages"`, `dynamodb_table = "locks"`,
		`assume_role = { role_arn = "`+role+`" }`), "blue")
	harness.WriteFile(t, usual.GetStatePath(), `{"version": 4, "outputs": {"mark": {"value": "stale"}}}`)

	fetcher := newSandboxedFetcher(t, startReadOnlyProxy(t, sandbox))
	expectMark(t, fetcher, location.Spec{Location: usual.Dir}, "prod")
	expectMark(t, fetcher, location.Spec{Location: "s3://states/live/net/terraform.tfstate", Workspace: "test"}, "test")
	expectStates(t, fetcher, source.DiscoveryQuery{Location: usual.Dir}, "net default default", "net prod prod", "net test test")
	found := expectStates(t, fetcher, source.DiscoveryQuery{Location: custom.Dir}, "net blue blue")
	if location := found[0].Spec.Location; !strings.Contains(location, "role="+role) {
		t.Errorf("the location is missing the backend's role: %s", location)
	}
	expectStates(t, fetcher, source.DiscoveryQuery{Location: "s3://states/live", WorkspacePrefix: "stages"},
		"live/app blue blue", "net default default", "net prod prod", "net test test")

	expectNoError(t, os.Remove(usual.GetStatePath()))
	expectLockDuringApply(t, sandbox, fetcher, usual)
	expectLockDuringApply(t, sandbox, fetcher, custom)
}

// TestSourceRejectsBackendEditedAfterInit distinguishes a setting that -backend-config overrode from one that was edited after `init`.
func TestSourceRejectsBackendEditedAfterInit(t *testing.T) {
	sandbox := harness.NewSandbox(t).WithMoto(t)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	fetcher := newSandboxedFetcher(t, sandbox)
	for setting, backend := range map[string]string{
		"path": `backend "local" { path = "first" }`,
		"key": `backend "s3" {
			bucket         = "states"
			key            = "first"
			region         = "us-east-1"
			use_path_style = true
			max_retries    = 3
			assume_role    = { role_arn = "arn:aws:iam::123456789012:role/state" }
		}`,
	} {
		estate := applyMarkedEstate(t, sandbox, backend)
		estate.RunTofu(t, "init", "-reconfigure", "-backend-config="+setting+"=override").ExpectExitCode(t, 0)
		estate.RunTofu(t, "apply", "-auto-approve", "-var=mark=!").ExpectExitCode(t, 0)
		expectMark(t, fetcher, location.Spec{Location: estate.Dir}, "default!")

		harness.ReplaceInFile(t, filepath.Join(estate.Dir, "main.tf"), `"first"`, `"second"`)
		estate.RunTofu(t, "state", "list").ExpectExitCode(t, 1)
		if _, err := fetcher.Fetch(t.Context(), location.Spec{Location: estate.Dir}); err == nil || !strings.Contains(err.Error(), "declares another "+setting) {
			t.Errorf("OpenTofu rejects the edited %s, but Fetch returned the error %v", setting, err)
		}
	}
}

// writeTerragruntRepository writes four units, of which "app" and "new" depend on others.
func writeTerragruntRepository(t *testing.T) string {
	t.Helper()
	const arguments = `extra_arguments "files" {
		commands           = get_terraform_commands_that_need_vars()
		optional_var_files = ["${get_terragrunt_dir()}/new.tfvars"]
	}
	`
	unit := func(mark, more string) string {
		return fmt.Sprintf("include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\nterraform {\n source = \"../../modules//mark\"\n%s}\n"+
			"inputs = { mark = %q, fixed = 1 }\n%s", arguments, mark, more)
	}
	root := filepath.Join(t.TempDir(), "repository")
	for name, text := range map[string]string{
		"modules/mark/main.tf": markedModule,
		"live/root.hcl": `
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket         = "states"
    key            = "${path_relative_to_include()}/terraform.tfstate"
    region         = "us-east-1"
    use_path_style = true
    use_lockfile   = true
  }
}

generate "note" {
  path      = "note.tf"
  if_exists = "overwrite"
  contents  = "# ${path_relative_to_include()}"
}`,
		"live/net/terragrunt.hcl":  unit("-net", ""),
		"live/app/terragrunt.hcl":  unit("-on-${dependency.net.outputs.mark}", `dependency "net" { config_path = "../net" }`),
		"live/base/terragrunt.hcl": unit("-base", ""),
		"live/new/new.tfvars":      "",
		"live/new/terragrunt.hcl": unit("-on-${dependency.base.outputs.mark}",
			"dependency \"base\" {\n config_path = \"../base\"\n mock_outputs = { mark = \"mock\" }\n}"),
	} {
		harness.WriteFile(t, filepath.Join(root, name), text)
	}
	return root
}

func TestSourceDiscoversTerragruntUnits(t *testing.T) {
	sandbox := harness.NewSandbox(t).WithMoto(t)
	applied, clone := writeTerragruntRepository(t), writeTerragruntRepository(t)
	fetcher := newSandboxedFetcher(t, startReadOnlyProxy(t, sandbox).WithEnv("TG_BACKEND_BOOTSTRAP", "true"))
	fetcher.Terragrunt = true

	// TG_BACKEND_BOOTSTRAP makes Terragrunt create the missing bucket. The read-only proxy would detect that request.
	found, _, err := fetcher.Discover(t.Context(), source.DiscoveryQuery{Location: applied})
	expectNoError(t, err)
	if len(found) != 4 || slices.ContainsFunc(found, func(one source.DiscoveredState) bool {
		return one.Err == nil || !strings.Contains(one.Err.Error(), "does not exist")
	}) {
		t.Errorf("expected four units whose bucket does not exist, got %+v", found)
	}

	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	for _, unit := range []string{"net", "app"} {
		sandbox.RunCommand(t, filepath.Join(applied, "live", unit), harness.GetLabPath(t, "conda/main/bin/terragrunt"),
			"apply", "-auto-approve", "--non-interactive", "--no-color", "--disable-bucket-update").ExpectExitCode(t, 0)
	}
	for _, repository := range []string{clone, applied} {
		expectStates(t, fetcher, source.DiscoveryQuery{Location: repository}, "live/app default default-on-default-net", "live/net default default-net")
	}
	expectMark(t, fetcher, location.Spec{Location: filepath.Join(clone, "live/net")}, "default-net")

	app, err := fetcher.LoadUnit(t.Context(), filepath.Join(clone, "live/app"))
	expectNoError(t, err)
	if app.ModuleDir != filepath.Join(clone, "modules/mark") || app.Inputs["mark"] != `"-on-default-net"` || app.Generated["note.tf"] != "# app" ||
		!slices.Equal(app.Dependencies, []string{filepath.Join(clone, "live/net")}) {
		t.Errorf("the unit app is %+v", app)
	}
	mocked, err := fetcher.LoadUnit(t.Context(), filepath.Join(clone, "live/new"))
	expectNoError(t, err)
	if !maps.Equal(mocked.Inputs, map[string]string{"fixed": "1", "mark": ""}) || !slices.Equal(mocked.VarFiles, []string{filepath.Join(clone, "live/new/new.tfvars")}) {
		t.Errorf("expected a value only for the input that does not depend on mock_outputs, and the unit's variable file, got %+v", mocked)
	}
}

func TestSourceUsesTerragruntProfileAndRole(t *testing.T) {
	sandbox := harness.NewSandbox(t).WithMoto(t)
	callMoto(t, sandbox, "s3", http.MethodPut, "/states", "", "")
	callMoto(t, sandbox, "s3", http.MethodPut, "/states/net", "", `{"outputs": {"mark": {"value": "net"}}}`)
	const role = "arn:aws:iam::123456789012:role/deploy"
	unit := filepath.Dir(harness.WriteTempFile(t, "terragrunt.hcl", `
iam_role = "`+role+`"

terraform {
  extra_arguments "profile" {
    commands = ["init", "apply"]
    env_vars = { AWS_PROFILE = "ops" }
  }
}

generate "backend" {
  path      = "backend.tf"
  if_exists = "overwrite"
  contents  = <<-END
    terraform {
      backend "s3" {
        bucket = "states"
        key    = "net"
      }
    }
  END
}`))
	keys := harness.WriteTempFile(t, "keys", "[ops]\naws_access_key_id = test\naws_secret_access_key = test\n")
	fetcher := newSandboxedFetcher(t, startReadOnlyProxy(t, sandbox).WithEnv("AWS_SHARED_CREDENTIALS_FILE", keys).WithEnv("AWS_REGION", "us-east-1"))
	fetcher.Terragrunt = true
	found := expectStates(t, fetcher, source.DiscoveryQuery{Location: unit}, filepath.Base(unit)+" default net")
	if got, expected := found[0].Spec.Location, "s3://states/net?profile=ops&role="+role; got != expected {
		t.Errorf("the location is %s, expected %s", got, expected)
	}
}
