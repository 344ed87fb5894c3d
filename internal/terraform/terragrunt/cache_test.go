package terragrunt_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/terragrunt"
)

const workingDirPrefix = terragrunt.CacheDir + "/unit/source/"

func buildStateWithSerial(lineage, serial string) string {
	return strings.Replace(storetest.BuildState(lineage), `"serial": 1`, `"serial": `+serial, 1)
}

func TestUnitWithNewerCachedStateIsRejected(t *testing.T) {
	rendering, nonRendering := newTerragruntFetcher(t), sourcetest.NewFetcher(t)
	const prod = "terraform.tfstate.d/prod/terraform.tfstate"
	for name, c := range map[string]struct {
		files        map[string]string
		rejectedFile string
	}{
		"a later serial":  {map[string]string{workingDirPrefix + location.StateFile: buildStateWithSerial("own", "3")}, location.StateFile},
		"another lineage": {map[string]string{workingDirPrefix + location.StateFile: storetest.BuildState("other")}, location.StateFile},
		"the same serial": {map[string]string{
			workingDirPrefix + location.StateFile: strings.Replace(buildStateWithSerial("own", "2"), "[]", "[{}]", 1),
		}, location.StateFile},
		"a workspace": {map[string]string{prod: storetest.BuildState("prod"), workingDirPrefix + prod: buildStateWithSerial("prod", "2")}, prod},
		"a module in a repository": {map[string]string{
			workingDirPrefix + "m/" + terragrunt.WorkingDirMarker: "", workingDirPrefix + "m/" + location.StateFile: buildStateWithSerial("own", "3"),
		}, location.StateFile},
		"an equal copy":   {map[string]string{workingDirPrefix + location.StateFile: buildStateWithSerial("own", "2")}, ""},
		"an earlier copy": {map[string]string{workingDirPrefix + location.StateFile: storetest.BuildState("own")}, ""},
		"another directory's state": {map[string]string{
			workingDirPrefix + "m/" + terragrunt.WorkingDirMarker: "", workingDirPrefix + location.StateFile: storetest.BuildState("other"), workingDirPrefix + "x/" + location.StateFile: storetest.BuildState("other"),
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["terragrunt.hcl"], c.files[location.StateFile] = "{}", buildStateWithSerial("own", "2")
			dir := storetest.WriteTree(t, c.files)
			for _, f := range []*source.Fetcher{rendering, nonRendering} {
				if c.rejectedFile == "" {
					sourcetest.AssertFetch(t, f, location.Spec{Location: dir}, "own")
					continue
				}
				unitPath := filepath.Join(dir, c.rejectedFile)
				storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: dir}), unitPath+" may be stale", "run `cp ")
				// Manifests and the change check specify the file instead of the directory.
				storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: unitPath}), unitPath+" may be stale")
				sourcetest.AssertDiscovered(t, f, source.DiscoveryQuery{Location: dir}, "estate default error")
			}
		})
	}
}

func TestUnrenderedUnitWithStateOverrideIsRejected(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	const record = ".terraform/terraform.tfstate"
	for name, files := range map[string]map[string]string{
		"initialized in the cache": {"terragrunt.hcl": "", workingDirPrefix + record: storetest.BuildBackendRecord("s3", `{"bucket": "b", "key": "k"}`)},
		"moved since its own init": {
			"terragrunt.hcl": "", record: storetest.BuildBackendRecord("local", "{}"), workingDirPrefix + record: storetest.BuildBackendRecord("local", `{"path": "/elsewhere"}`),
		},
		"arguments":    {"terragrunt.hcl": "terraform {\n extra_arguments \"a\" { arguments = [\"-backend-config=path=x\"] }\n}\n"},
		"generated":    {"terragrunt.hcl": `generate "b" { contents = "terraform {\n backend \"s3\" {}\n}" }`},
		"download_dir": {"terragrunt.hcl": `download_dir = "/cache"`},
		"a workspace":  {"terragrunt.hcl": "terraform {\n extra_arguments \"a\" { env_vars = { TF_WORKSPACE = \"prod\" } }\n}\n"},
		"a hook":       {"terragrunt.hcl": "terraform {\n before_hook \"a\" { execute = [\"tofu\", \"workspace\", \"select\", \"a\"] }\n}\n"},
		"JSON":         {"terragrunt.hcl.json": `{"remote_state": {}}`},
	} {
		t.Run(name, func(t *testing.T) {
			files[location.StateFile] = storetest.BuildState("stale")
			storetest.AssertErrorContains(t, sourcetest.GetFetchError(t, f, location.Spec{Location: storetest.WriteTree(t, files)}), "Pass --terragrunt")
		})
	}
	unrelatedConfig := "# -backend-config TF_WORKSPACE\ninputs = { bucket = \"tf-state\", backend = \"a\" }\n"
	sourcetest.AssertFetch(t, f, location.Spec{Location: storetest.WriteTree(t, map[string]string{"terragrunt.hcl": unrelatedConfig, location.StateFile: storetest.BuildState("own")})}, "own")
}
