package location_test

import (
	"path/filepath"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/backend"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func TestLocationsAreCanonicalized(t *testing.T) {
	sourcetest.NewFetcher(t)
	for _, c := range []struct{ location, workspace, expected string }{
		{"S3://b/env:/prod/a b.tfstate", "", "s3://b/env:/prod/a%20b.tfstate"},
		{"s3://b/100%#.tfstate", "", "s3://b/100%25%23.tfstate"},
		{"s3://b/k?region=eu-west-1&endpoint=minio.test:9000", "", "s3://b/k?endpoint=https://minio.test:9000&region=eu-west-1"},
		{"s3://b/k", "prod", "s3://b/env:/prod/k"},
		{"s3://b/env:/prod/k", "prod", "s3://b/env:/prod/k"},
		{"s3://b/env:/prod/k", "default", "s3://b/k"},
		{"s3://b/k?workspace_prefix=a/b", "prod", "s3://b/a/b/prod/k?workspace_prefix=a/b"},
		{"s3://b/k?workspace_prefix=", "prod", "s3://b/prod/k?workspace_prefix="},
		{"s3://b/prod/k?workspace_prefix=", "prod", "s3://b/prod/k?workspace_prefix="},
		{"gs://b/net", "default", "gs://b/net/default.tfstate"},
		{"gs://b/net/default.tfstate", "prod", "gs://b/net/prod.tfstate"},
		{"azblob://c/k?storage_account=a", "prod", "azblob://c/kenv:prod?storage_account=a"},
		{"tfe://App.Terraform.io:443/acme", "net", "tfe://app.terraform.io/acme/net"},
		{
			"https://ada:" + storetest.Secret + "@Git.test:443/state?ref=main&private_token=" + storetest.Secret, "",
			"https://git.test/state?ref=main",
		},
	} {
		p, _, err := source.Resolver{}.ResolveSpec(t.Context(), location.Spec{Location: c.location, Workspace: c.workspace})
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, c.location, p.String(), c.expected)
		reparsed, err := location.Parse(c.expected)
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, c.expected, reparsed.String(), c.expected)
	}
}

func TestInvalidLocationsAreRejected(t *testing.T) {
	sourcetest.NewFetcher(t)
	for _, c := range []struct{ location, workspace, expected string }{
		{"", "", "the source is empty"},
		{"consul://host/path", "", "tofu state pull"},
		{"s3:///k", "", "s3://BUCKET/KEY"},
		{"s3://AKIA:" + storetest.Secret + "@b/k", "", "set credentials in the environment"},
		{"s3://AKIA:a/" + storetest.Secret + "@b/k", "", "set credentials in the environment"},
		{"s3://b/k?secret_key=" + storetest.Secret, "", "may contain only region,"},
		{"s3://b/k?x=%zz" + storetest.Secret, "", "malformed"},
		{"s3://b/k?endpoint=http://ada:" + storetest.Secret + "@h", "", "without credentials"},
		{"s3://b/k", "../x", "cannot be the name of a workspace"},
		{"azblob://c/k", "", "?storage_account=NAME"},
		{"azblob://c/k?storage_account=other.test/", "", "only letters"},
		{"tfe://host", "", "tfe://HOST/ORGANIZATION/WORKSPACE"},
		{"tfe://host/acme/net", "other", "is a single state"},
		{"https://ada:a/" + storetest.Secret + "@host/state", "", "TF_HTTP_PASSWORD"},
	} {
		_, _, err := source.Resolver{}.ResolveSpec(t.Context(), location.Spec{Location: c.location, Workspace: c.workspace})
		storetest.AssertErrorContains(t, err, c.expected)
	}
}

func TestRedactRemovesCredentials(t *testing.T) {
	for input, expected := range map[string]string{
		"a/b@c?d":                             "a/b@c?d",
		"s3://b/ada@home/k?region=eu-west-1":  "s3://b/ada@home/k?region=eu-west-1",
		"https://ada:p@ss@host/a?ref=main":    "https://host/a?ref=main",
		"https://ada:pa/ss@host/a":            "https://host/a",
		"https://host/a?X-Amz-Signature=x&yz": "https://host/a?X-Amz-Signature=REDACTED&REDACTED",
		"azblob://c/k?storage_account=a&se=x": "azblob://c/k?storage_account=a&se=REDACTED",
	} {
		testkit.ExpectEqual(t, input, location.Redact(input), expected)
	}
}

func TestStateKeyIgnoresCredentialsAndOptions(t *testing.T) {
	sourcetest.NewFetcher(t)
	root := storetest.WriteTree(t, map[string]string{
		"remote/.terraform/terraform.tfstate": storetest.BuildBackendRecord("s3", `{"bucket": "b", "key": "k", "access_key": "x"}`),
		"local/terraform.tfstate":             storetest.BuildState("local"),
	})
	groups := [][]location.Spec{
		{{Location: "s3://b/k"}, {Location: "s3://b/k?region=eu-west-1", Profile: "p", Role: "r"}, {Location: root + "/remote"}},
		{{Location: "s3://b/env:/prod/k"}, {Location: "s3://b/k", Workspace: "prod"}, {Location: root + "/remote", Workspace: "prod"}},
		{{Location: "s3://b/k?endpoint=minio.test"}, {Location: "s3://b/k?endpoint=https://minio.test/"}},
		{{Location: root + "/local"}, {Location: root + "/remote/../local/terraform.tfstate"}},
		{{Location: "azblob://c/k?storage_account=one"}, {Location: "azblob://c/k?storage_account=one&environment=public"}},
		{{Location: "azblob://c/k?storage_account=two"}},
		{{Location: "https://h/s?name=a"}, {Location: "https://u:p@H:443/s?name=a&token=t"}},
		{{Location: "https://h/s?name=b"}},
		{{Location: "tfe://h/Acme/Net"}, {Location: "tfe://h/acme", Workspace: "net"}},
	}
	identities := map[string]bool{}
	for _, group := range groups {
		identities[source.GetStateKey(group[0])] = true
		for _, spec := range group {
			testkit.ExpectEqual(t, spec.Location, source.GetStateKey(spec), source.GetStateKey(group[0]))
		}
	}
	testkit.ExpectEqual(t, "distinct identities", len(identities), len(groups))
}

func TestBuildSpecResolvesBackendSettings(t *testing.T) {
	sourcetest.NewFetcher(t)
	dir := t.TempDir()
	type config = map[string]string
	for _, c := range []struct {
		kind                string
		config              config
		workspace, expected string
	}{
		{"local", config{"path": `"../net/terraform.tfstate"`}, "", filepath.Join(dir, "../net/terraform.tfstate")},
		{"local", config{"workspace_dir": `"all"`}, "prod", filepath.Join(dir, "all/prod/terraform.tfstate")},
		{
			"s3", config{
				"bucket": `"b"`, "key": `"k"`, "secret_key": `"x"`, "assume_role": `{"role_arn": "arn:r"}`,
			}, "prod", "s3://b/env:/prod/k?role=arn:r",
		},
		{"gcs", config{"bucket": `"b"`, "prefix": `"/net"`}, "", "gs://b/net/default.tfstate"},
		{
			"azurerm", config{
				"storage_account_name": `"a"`, "container_name": `"c"`, "key": `"k"`,
			}, "prod", "azblob://c/kenv:prod?storage_account=a",
		},
		{"http", config{"address": `"https://h/s"`, "password": `"x"`}, "", "https://h/s"},
		{"remote", config{"organization": `"acme"`, "workspaces": `{"name": "net"}`}, "", "tfe://app.terraform.io/acme/net"},
		{"remote", config{"organization": `"acme"`, "workspaces": `[{"prefix": "net-"}]`}, "prod", "tfe://app.terraform.io/acme/net-prod"},
	} {
		spec, err := backend.BuildSpec(dir, c.kind, c.config, c.workspace)
		storetest.RequireNoError(t, err)
		testkit.ExpectEqual(t, c.kind, spec, location.Spec{Location: c.expected})
	}
	_, err := backend.BuildSpec(dir, "s3", config{"bucket": `"b"`}, "")
	storetest.AssertErrorContains(t, err, "the setting key is not known")
	_, err = backend.BuildSpec(dir, "s3", config{"bucket": storetest.Secret}, "")
	storetest.AssertErrorContains(t, err, "bucket is not JSON")
}
