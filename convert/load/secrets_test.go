package load_test

import (
	"crypto/md5"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/load"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

var (
	sharedPassphrase = convert.NewPassphrase("passphrase")
	programLanguages = []convert.Language{convert.LanguageYAML, convert.LanguageTypeScript, convert.LanguagePython}
)

// secrecyCase is a configuration whose random_pet.consumer has the keeper expression, with the value stored in the state.
type secrecyCase struct {
	declarations, expression, stored string
	// files are by their path from the Terraform directory, which ignores *.local*.
	files     map[string]string
	instances []testkit.Instance
	// environment is the value of TF_VAR_input, if it is set.
	environment string
	// absent must not occur in plaintext, in addition to stored.
	absent string
}

func (c secrecyCase) generateProgram(t *testing.T, language convert.Language) (*convert.Program, error) {
	t.Helper()
	return c.convertState(t, language).Program(convert.Secrets{Passphrase: sharedPassphrase})
}

func (c secrecyCase) convertState(t *testing.T, language convert.Language) *convert.Result {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "terraform")
	consumer := testkit.Instance{Address: "random_pet.consumer", Attributes: `{"id":"cat","keepers":{"k":` + strconv.Quote(c.stored) + `}}`}
	files := map[string]string{
		".gitignore": "*.local*\n", "terraform.tfstate": string(testkit.EncodeState(append(slices.Clone(c.instances), consumer)...)),
		"main.tf": c.declarations + "\nresource \"random_pet\" \"consumer\" {\n keepers = { k = " + c.expression + " }\n}\n",
	}
	maps.Copy(files, c.files)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if c.environment != "" {
		t.Setenv("TF_VAR_input", c.environment)
	}
	options := convert.Options{Project: "p", Stack: "dev", Language: language}
	if language == convert.LanguageYAML {
		options.Naming = convert.NamingFlat
	}
	in, err := (&load.Loader{Passphrase: sharedPassphrase}).Load(t.Context(), load.Request{Source: load.Source{Location: dir}, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	result, err := convert.Convert(t.Context(), in.State, in.Options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// runForEachLanguage calls check with the concatenated files of each case's program.
func runForEachLanguage(t *testing.T, cases map[string]secrecyCase, check func(t *testing.T, c secrecyCase, text string, program *convert.Program)) {
	t.Helper()
	for name, c := range cases {
		for _, language := range programLanguages {
			t.Run(name+"/"+string(language), func(t *testing.T) {
				program, err := c.generateProgram(t, language)
				if err != nil {
					t.Fatal(err)
				}
				var text strings.Builder
				for _, content := range program.Files {
					text.Write(content)
				}
				check(t, c, text.String(), program)
			})
		}
	}
}

const inputVariable = "variable \"input\" {}\n"

func TestExternalValuesAreSecret(t *testing.T) {
	const value, upper = "canary value", "CANARY VALUE"
	const sensitiveVariable = "variable \"input\" { sensitive = true }\n"
	const localProvider = `provider["registry.opentofu.org/hashicorp/local"]`
	cases := map[string]secrecyCase{
		"environment":        {declarations: inputVariable, expression: "var.input", environment: value, stored: value},
		"short value":        {declarations: inputVariable, expression: `"x-${var.input}"`, environment: "q7!z", stored: "x-q7!z", absent: "q7!z"},
		"through functions":  {declarations: inputVariable, expression: "upper(var.input)", environment: value, stored: upper, absent: value},
		"digest":             {declarations: inputVariable, expression: "md5(var.input)", environment: value, stored: fmt.Sprintf("%x", md5.Sum([]byte(value)))},
		"missing variable":   {declarations: inputVariable, expression: "upper(var.input)", stored: upper},
		"overridden default": {declarations: `variable "input" { default = "unset" }`, expression: "var.input", stored: value},
		"ignored variable file": {
			declarations: inputVariable, expression: "upper(var.input.a[0])", stored: upper,
			files: map[string]string{"a.local.auto.tfvars": `input = { a = ["canary value"] }`},
		},
		"credential with the format of a host": {
			declarations: `variable "db_password" {}`, expression: "var.db_password", stored: "canary.horse.battery",
			files: map[string]string{"a.local.auto.tfvars": `db_password = "canary.horse.battery"`},
		},
		"ignored file":   {expression: `upper(file("a.local"))`, stored: upper, files: map[string]string{"a.local": value}},
		"outside file":   {expression: `file("../a.txt")`, stored: value, files: map[string]string{"../a.txt": value}},
		"missing file":   {expression: `file("~/.ssh/id_rsa")`, stored: value},
		"decoded member": {expression: `jsondecode(file("a.local")).a`, stored: "q7!z", files: map[string]string{"a.local": `{"a":"q7!z"}`}},
		"ignored template": {
			declarations: sensitiveVariable, environment: "other", expression: `templatefile("a.local", { a = var.input })`,
			stored: "canary other", absent: "canary", files: map[string]string{"a.local": "canary ${a}"},
		},
		"ignored Terraform file": {
			declarations: sensitiveVariable, environment: "other", expression: "local.a",
			stored: "canary other", absent: "canary", files: map[string]string{"a.local.tf": `locals { a = "canary ${var.input}" }`},
		},
		"data source that reads an ignored file": {
			declarations: `data "local_file" "a" { filename = "a.local" }`, expression: "upper(data.local_file.a.content)", stored: upper,
			files:     map[string]string{"a.local": value},
			instances: []testkit.Instance{{Address: "data.local_file.a", Provider: localProvider, Attributes: `{"filename":"a.local","content":"canary value"}`}},
		},
		"result of a data source": {
			declarations: inputVariable + `data "template_file" "a" { template = upper(var.input) }`, environment: value,
			expression: "data.template_file.a.rendered", stored: upper,
			instances: []testkit.Instance{{Address: "data.template_file.a", Attributes: `{"rendered":"CANARY VALUE"}`}},
		},
		"attribute of a resource": {
			declarations: inputVariable + `resource "random_pet" "a" { keepers = { k = var.input } }`, environment: value,
			expression: "upper(random_pet.a.keepers.k)", stored: upper, absent: value,
			instances: []testkit.Instance{{Address: "random_pet.a", Attributes: `{"id":"dog","keepers":{"k":"canary value"}}`}},
		},
		"nonsensitive": {
			declarations: inputVariable, expression: "upper(nonsensitive(sensitive(var.input)))", stored: upper,
			files: map[string]string{"terraform.tfvars": `input = "canary value"`},
		},
		"generated password": {
			declarations: `resource "random_string" "db_password" { length = 8 }`, expression: "upper(random_string.db_password.result)", stored: "CANARY12",
			instances: []testkit.Instance{{Address: "random_string.db_password", Attributes: `{"id":"canary12","result":"canary12","length":8}`}},
		},
		"variable of a sensitive argument": {
			declarations: inputVariable + "resource \"local_sensitive_file\" \"a\" {\n filename = \"/a\"\n content = var.input\n}", expression: "var.input",
			stored: "q7!z", files: map[string]string{"terraform.tfvars": `input = "q7!z"`},
			instances: []testkit.Instance{{Address: "local_sensitive_file.a", Provider: localProvider, Attributes: `{"id":"1","filename":"/a","content":"q7!z"}`}},
		},
		"secret in a description": {
			declarations: "variable \"input\" {}\nvariable \"api_token\" { description = \"such as canary+Zx81\" }", expression: "var.api_token",
			stored: "canary+Zx81", files: map[string]string{"a.local.auto.tfvars": `api_token = "canary+Zx81"`},
		},
		"password in a URL": {expression: `"amqp://app:q7z@queue"`, stored: "amqp://app:q7z@queue", absent: ":q7z"},
		"private key": {
			expression: `file("a.pem")`, stored: "-----BEGIN PRIVATE KEY-----\ncanaryAAAABBBBCCCC\n-----END PRIVATE KEY-----", absent: "canaryAAAA",
			files: map[string]string{"a.pem": "-----BEGIN PRIVATE KEY-----\ncanaryAAAABBBBCCCC\n-----END PRIVATE KEY-----"},
		},
	}
	runForEachLanguage(t, cases, func(t *testing.T, c secrecyCase, text string, program *convert.Program) {
		if strings.Contains(text, c.stored) || c.absent != "" && strings.Contains(text, c.absent) || len(program.Config) == 0 {
			t.Errorf("expected %q only in secret configuration:\n%s", c.stored, text)
		}
	})
}

func TestIdentifiersAndCommittedValuesArePlaintext(t *testing.T) {
	const policy = "committed value"
	runForEachLanguage(t, map[string]secrecyCase{
		"cloud identifier": {declarations: inputVariable, expression: "var.input", environment: "vpc-0123456789abcdef0", stored: "vpc-0123456789abcdef0"},
		"port":             {declarations: inputVariable, expression: "var.input", environment: "54321", stored: "54321"},
		"part of an ID": {
			declarations: inputVariable, expression: "var.input", environment: "acme-shop", stored: "acme-shop",
			instances: []testkit.Instance{{Address: "random_pet.a", Attributes: `{"id":"acme-shop-dog"}`}},
		},
		"value in the source files": {
			declarations: `variable "input" { default = "db.t3.micro2" }`, expression: "var.input", environment: "db.t3.micro2", stored: "db.t3.micro2",
		},
		"variable file": {
			declarations: inputVariable, expression: "var.input", stored: policy, files: map[string]string{"terraform.tfvars": `input = "committed value"`},
		},
		"file": {expression: `file("files/a.txt")`, stored: policy, files: map[string]string{"files/a.txt": policy}},
		"file of a module outside the directory": {
			declarations: `module "a" { source = "../module" }`, expression: "module.a.text", stored: policy,
			files: map[string]string{"../module/main.tf": `output "text" { value = file("${path.module}/a.txt") }`, "../module/a.txt": policy},
		},
		"digest of an archive": {
			expression: `filemd5("a.local.zip")`, stored: fmt.Sprintf("%x", md5.Sum([]byte(policy))), files: map[string]string{"a.local.zip": policy},
		},
	}, func(t *testing.T, c secrecyCase, text string, program *convert.Program) {
		if !strings.Contains(text, c.stored) || len(program.Config) > 0 {
			t.Errorf("expected %q in plaintext, and no secret:\n%s", c.stored, text)
		}
	})
}

func TestProgramWithSecretInPlaintextIsRejected(t *testing.T) {
	const secret = "Zx81Qw7Lm2Pv9Rt4"
	c := secrecyCase{expression: `"a"`, stored: "a", instances: []testkit.Instance{
		{Address: "random_password.a", Attributes: `{"id":"none","length":16,"result":"` + secret + `"}`},
		{Address: `random_pet.keyed["` + secret + `"]`, Attributes: `{"id":"dog"}`},
	}}
	for _, language := range programLanguages {
		program, err := c.generateProgram(t, language)
		if program != nil || err == nil || !strings.Contains(err.Error(), "would contain a secret") || strings.Contains(err.Error(), secret) {
			t.Errorf("%s: the error is %v, expected one that reports the leak without the secret", language, err)
		}
	}
}

func TestProgramWithCredentialOfProducerIsRejected(t *testing.T) {
	const token = "Zx81Qw7Lm2Pv9Rt4"
	producer := secrecyCase{declarations: inputVariable, expression: "var.input", environment: token, stored: token}
	consumer := secrecyCase{expression: strconv.Quote(token), stored: token}
	_, err := convert.ProgramOf(convert.Member{
		Result:    consumer.convertState(t, convert.LanguageYAML),
		Producers: map[string]*convert.Result{"data.terraform_remote_state.a": producer.convertState(t, convert.LanguageYAML)},
	})
	if err == nil || !strings.Contains(err.Error(), "data.terraform_remote_state.a reads") {
		t.Errorf("the error is %v, expected one that names the data source", err)
	}
}

func TestYAMLEncodesNoObjectWithSecretKeys(t *testing.T) {
	program, err := secrecyCase{
		declarations: "variable \"input\" {\n sensitive = true\n type = map(string)\n}", environment: `{ canary = "q7!z" }`,
		expression: "jsonencode(var.input)", stored: `{"canary":"q7!z"}`,
	}.generateProgram(t, convert.LanguageYAML)
	if err != nil {
		t.Fatal(err)
	}
	if text := string(program.Files["Pulumi.yaml"]); strings.Contains(text, "fn::toJSON") || strings.Contains(text, "canary") {
		t.Errorf("expected the document as one secret string:\n%s", text)
	}
}
