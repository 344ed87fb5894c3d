package tfstate_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// secret is inserted wherever an input could contain a secret. No message may contain it.
const secret = "hunter2"

func buildEncryptedState(meta string) string {
	return `{"meta":{"k":"` + base64.StdEncoding.EncodeToString([]byte(meta)) + `"},"encrypted_data":"AAAA","encryption_version":"v0"}`
}

var rejectionCases = []struct{ name, input, code, expectedMessage string }{
	{"empty input", "", "empty-file", "workspace list"},
	{"a BOM and a line ending", "\xef\xbb\xbf\r\n", "empty-file", "empty"},
	{"stub", `{"version":3,"serial":1,"backend":{"type":"s3","config":{"secret_key":"hunter2"}},"modules":[]}`, "backend-stub", "the s3 backend"},
	{"stub of a removed backend", `{"version":3,"terraform_version":"1.11.5"}`, "backend-stub", "a backend"},
	{"plan of 0.11", "tfplan\x02\xff\x8d", "plan-file", "state pull"},
	{"log of plan -json", `{"@level":"info"}` + "\n" + `{"@level":"info"}`, "plan-file", "log"},
	{"HCP Terraform's error", `{"errors":[{"status":"401","title":"hunter2"}]}`, "http-error", "token"},
	{"GitLab's error", `{"message":"401 Unauthorized"}`, "http-error", "token"},
	{"S3's error", `<?xml version="1.0"?><Error><Code>hunter2</Code></Error>`, "http-error", "token"},
	{"sign-in page", "\n<!DOCTYPE html><html>", "http-error", "sign-in"},
	{"plaintext error", "404 page not found\n", "http-error", "address"},
	{"headers", "HTTP/2 200\r\nset-cookie: hunter2\r\n\r\n{}", "http-error", "curl"},
	{"Terragrunt's prefixes", "10:15:01.123 STDOUT tofu: {\n10:15:01.123 STDOUT tofu: \"hunter2\"", "terragrunt-log", "TG_TF_FORWARD_STDOUT"},
	{"Terragrunt's colours", "\x1b[0;90m14:04:57.213\x1b[0m \x1b[0;32mINFO  \x1b[0m Downloading\n{}", "terragrunt-log", "2>&1"},
	{"Terragrunt's JSON", `{"time":"","level":"stdout","msg":"hunter2"}` + "\n{}", "terragrunt-log", "Terragrunt"},
	{"old Terragrunt", "[terragrunt] 2020/01/01 Running command\n{}", "terragrunt-log", "Terragrunt"},
	{"Git LFS", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "git-lfs-pointer", "git lfs pull"},
	{"conflict", "{\r\n<<<<<<< HEAD\r\n\"serial\":1\r\n=======\r\n>>>>>>> hunter2\r\n}", "merge-conflict", "one side"},
	{"conflict on the first line", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> main\n", "merge-conflict", "one side"},
	{"two states", buildStateV4("") + "\n" + buildStateV4(""), "multiple-documents", "batch"},
	{"stack export", `{"version":3,"deployment":{}}`, "pulumi-checkpoint", "stack import"},
	{"Pulumi's backend file", `{"version":4,"checkpoint":{}}`, "pulumi-checkpoint", "--base"},
	{"version 0", "tfstate\x01", "obsolete-version", "0.11"},
	{"version 1", `{"version":1,"modules":[]}`, "obsolete-version", "0.11"},
	{"version 2", `{"version":2,"modules":[]}`, "obsolete-version", "0.11"},
	{"version 5", `{"version":5,"resources":{"new":"layout"}}`, "unknown-version", "version 5"},
	{"version 4 labelled as version 3", `{"version":3,"resources":[]}`, "corrupt-state", "structure of version 4"},
	{"version as text", `{"version":"hunter2"}`, "not-state", "state pull"},
	{"provider schemas", `{"format_version":"1.0","provider_schemas":{}}`, "not-state", "state pull"},
	{"a list", `["hunter2"]`, "not-state", "JSON object"},
	{"HCL", `password = "hunter2"`, "not-state", "JSON object"},
	{"truncated", `{"version":4,"resources":[{"instances":[{"attributes":{"a":"hunter2`, "invalid-json", "is truncated"},
	{"truncated between resources", `{"version":4,"resources":[`, "invalid-json", "is truncated"},
	{"text after the end", "{\"version\":4}\n hunter2", "invalid-json", "line 2, column 2"},
	{"bad syntax", buildStateV4("{\"attributes\":{\n\"a\":hunter2}}"), "invalid-json", "line 2, column 5"},
	{"Latin-1", buildStateV4("{\"attributes\":{\"a\":\"hunter2\xfc\"}}"), "invalid-json", "not UTF-8"},
	{"repeated resources", `{"version":4,"resources":[{"name":"hunter2"}],"resources":[]}`, "invalid-json", "duplicate member"},
	{"repeated instances", buildStateV4(`{"attributes":{"hunter2":1}}],"instances":[{"attributes":{}}`), "invalid-json", "duplicate member"},
	{"status repeated as null", buildStateV4(`{"status":"tainted","status":null,"attributes":{}}`), "invalid-json", "duplicate member"},
	{"bad syntax after a duplicate member", buildStateV4("{\"attributes\":{\"a\":\n1,\"a\":2,\n\"b\":hunter2}}"), "invalid-json", "line 3, column 5"},
	{"resources as a map", `{"version":4,"resources":{}}`, "invalid-json", "wrong type"},
	{"serial as text", "{\"version\":4,\n\"serial\":\"hunter2\"}", "invalid-json", "line 2, column 10"},
	{"status as a number", buildStateV4("\n{\"status\":1}"), "invalid-json", "line 2, column 11"},
	{"corrupt gzip", "\x1f\x8b\x08hunter2", "invalid-gzip", "binary"},
	{"deep", buildStateV4(`{"attributes":{"a":` + strings.Repeat("[", 20000)), "too-large", "nests"},
	{"instance twice", buildStateV4(`{"attributes":{}},{"attributes":{}}`), "corrupt-state", "twice"},
	{"no attributes", buildStateV4(`{}`), "corrupt-state", "no attributes"},
	{"bad key", buildStateV4(`{"index_key":1.5,"attributes":{}}`), "corrupt-state", "index"},
	{"bad private data", buildStateV4(`{"private":"hunter2!","attributes":{}}`), "corrupt-state", "base64"},
	{"3: bad path", buildStateV3(`"root","a.b"`, ""), "corrupt-state", "path"},
	{"3: bad index", buildStateV3(`"root"`, `"a_b.c.d":{}`), "corrupt-state", "index"},
	{"3: bad schema version", buildStateV3(`"root"`, `"a_b.c":{"primary":{"id":"1","meta":{"schema_version":"hunter2"}}}`), "corrupt-state", "schema version"},
	{"3: attribute as a list", buildStateV3(`"root"`, `"a_b.c":{"primary":{"attributes":{"a":["hunter2"]}}}`), "invalid-json", "wrong type"},
	{"show: newer format", `{"format_version":"2.0","values":{}}`, "invalid-json", "format version"},
	{"show: null resource", buildShowOutput("null"), "invalid-json", "structure of"},
	{"show: deposed only", buildShowOutput(`{"mode":"managed","type":"a_b","name":"c","provider_name":"x/a","values":{},"deposed_key":"1"}`), "show-json-deposed", "state pull"},
	{"key from a KMS", buildEncryptedState(`{"ciphertext_blob":"AAAA"}`), "encrypted-state", "tofu state pull |"},
	{"excessive iterations", buildEncryptedState(`{"iterations":4000000000,"hash_function":"sha512","key_length":32}`), "encrypted-state", "limit"},
	{"short ciphertext", buildEncryptedState(`{"iterations":1,"hash_function":"sha512","key_length":32}`), "state-passphrase", "does not decrypt"},
}

func checkRejection(t *testing.T, data []byte, passphrase, code, expectedMessage string) {
	t.Helper()
	_, diags := tfstate.Read(data, passphrase)
	first := diags.FirstError()
	if first == nil {
		t.Fatal("the input was accepted")
	}
	if first.Code != code || !strings.Contains(first.Message, expectedMessage) || strings.Contains(first.Message, secret) {
		t.Errorf("got %s: %s\nexpected %s, containing %q and no secret", first.Code, first.Message, code, expectedMessage)
	}
}

func TestReadRejectsInvalidInput(t *testing.T) {
	for _, c := range rejectionCases {
		t.Run(c.name, func(t *testing.T) { checkRejection(t, []byte(c.input), secret, c.code, c.expectedMessage) })
	}
}

func TestReadRejectsPlanAndUndecryptableFiles(t *testing.T) {
	for _, c := range []struct{ file, passphrase, code, expectedMessage string }{
		{"plan.json", "", "plan-file", "plan"},
		{"plan.bin", "", "plan-file", "plan"},
		{"encrypted-plan.bin", passphrase, "plan-file", "plan"},
		{"encrypted.tfstate", "", "state-passphrase", "Set TFSTATE2PULUMI_STATE_PASSPHRASE"},
		{"encrypted-sha256.tfstate", secret, "state-passphrase", "does not decrypt"},
	} {
		t.Run(c.file, func(t *testing.T) {
			checkRejection(t, testkit.ReadFile(t, "testdata/tofu/"+c.file), c.passphrase, c.code, c.expectedMessage)
		})
	}
}

func TestReadRejectsTooManyInstances(t *testing.T) {
	// A hundred resources, none of which is over the limit by itself.
	resource := `{"instances":[` + strings.Repeat("{},", tfstate.MaxObjects/100) + "{}]}"
	state := `{"version":4,"resources":[` + strings.Repeat(resource+",", 99) + resource + "]}"
	checkRejection(t, []byte(state), "", "too-large", "1000000 instances")
}

func TestReadReportsEveryCorruptInstance(t *testing.T) {
	_, diags := tfstate.Read([]byte(buildStateV4(`{"index_key":0},{"index_key":1,"attributes":{}},{"index_key":2,"status":"odd"}`)), "")
	var addresses []string
	for _, d := range diags {
		addresses = append(addresses, d.Address)
	}
	testkit.ExpectEqual(t, "addresses", addresses, []string{"a_b.c[0]", "a_b.c[2]"})
}
