package convert_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// canarySecret is detectable under any escaping, because canaryPrefix has no special characters.
const (
	canarySecret = canaryPrefix + `<&"\%41 +`
	canaryPrefix = "k3QzT9vLx2"
)

var copyPassphrase = convert.NewPassphrase("test")

func encodeJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func newPasswordInstance(name, result string) testkit.Instance {
	return testkit.Instance{
		Address: "random_password." + name, SchemaVersion: 3, Attributes: `{"id":"none","length":20,"result":` + encodeJSON(result) + `}`,
	}
}

func newPetWithKeeper(name, text string) testkit.Instance {
	keepers := `{"plain":"in-the-clear","copy":` + encodeJSON(text) + `}`
	return testkit.Instance{Address: "random_pet." + name, Attributes: `{"id":"pet-` + name + `","keepers":` + keepers + `}`}
}

func newTerraformDataInstance(name, attribute, value, ctyType string) testkit.Instance {
	return testkit.Instance{
		Address: "terraform_data." + name, Provider: `provider["terraform.io/builtin/terraform"]`,
		Attributes: fmt.Sprintf(`{"id":"id-%s",%q:{"value":%s,"type":%s}}`, name, attribute, value, ctyType),
	}
}

func addOutputs(state []byte, outputs string) []byte {
	return append([]byte(`{"outputs":`+outputs+","), state[1:]...)
}

// renderAllOutputs returns the concatenation of the report, the encrypted checkpoint and the program.
func renderAllOutputs(t *testing.T, state []byte, opts convert.Options) string {
	t.Helper()
	opts.Project, opts.Stack = "p", "dev"
	result, err := convert.Convert(t.Context(), state, opts)
	if err != nil {
		t.Fatal(err)
	}
	secrets := convert.Secrets{Passphrase: copyPassphrase}
	all := bytes.NewBufferString(encodeJSON(result.Report()))
	if err := result.WriteCheckpoint(t.Context(), all, secrets); err != nil {
		t.Fatal(err)
	}
	program, err := result.Program(secrets)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range program.Files {
		all.Write(file)
	}
	return all.String()
}

func expectNoPlaintextSecret(t *testing.T, files string) {
	t.Helper()
	if i := strings.Index(files, canaryPrefix); i >= 0 {
		t.Errorf("%q occurs in plaintext in: %s", canaryPrefix, files[max(0, i-200):min(len(files), i+100)])
	}
}

func TestSecretCopiesAreEncryptedInAllOutputs(t *testing.T) {
	template := encodeJSON("export DB='" + canarySecret + "'")
	for name, instanceWithCopy := range map[string]testkit.Instance{
		"an input":             newPetWithKeeper("a", "pw="+canarySecret),
		"a Stash":              newTerraformDataInstance("a", "input", `{"env":`+template+`}`, `["object",{"env":"string"}]`),
		"a trigger":            newTerraformDataInstance("a", "triggers_replace", "["+template+"]", `["tuple",["string"]]`),
		"a dynamic key":        newTerraformDataInstance("a", "input", "{"+template+":1}", `["object",{`+template+`:"number"}]`),
		"a map's key":          {Address: "random_pet.a", Attributes: `{"id":"a","keepers":{` + template + `:"x"}}`},
		"an old schema's type": {Address: "aws_vpc.a", Attributes: `{"id":"a","cidr_block":[` + template + `]}`},
		"the delta":            {Address: "aws_security_group.a", Attributes: `{"id":"a","ingress":{"description":` + template + `}}`},
		"a nested block":       {Address: "aws_lambda_function.a", Attributes: `{"id":"a","environment":[{"variables":{"DB":` + template + `}}]}`},
		"default tags":         {Address: "aws_vpc.a", Attributes: `{"id":"a","tags":{},"tags_all":{"db":` + template + `}}`},
	} {
		t.Run(name, func(t *testing.T) {
			state := testkit.EncodeState(newPasswordInstance("db", canarySecret), instanceWithCopy)
			for _, naming := range []convert.Naming{convert.NamingFlat, convert.NamingHCL} {
				opts := convert.Options{Naming: naming, ProviderVersions: map[string]string{"aws": "6.0.0", "random": "3.7.2"}}
				expectNoPlaintextSecret(t, renderAllOutputs(t, state, opts))
			}
			revealed := testkit.Convert(t, state, convert.Options{}).GetResource(t, instanceWithCopy.Address)
			if !strings.Contains(encodeJSON(revealed), canaryPrefix) {
				t.Errorf("the value is lost: %s", encodeJSON(revealed))
			}
		})
	}
	t.Run("an output", func(t *testing.T) {
		state := addOutputs(testkit.EncodeState(newPasswordInstance("db", canarySecret)), `{"o":{"value":{"a":[`+template+`]}}}`)
		expectNoPlaintextSecret(t, renderAllOutputs(t, state, convert.Options{}))
	})
	t.Run("a provider's setting", func(t *testing.T) {
		state := testkit.EncodeState(newPasswordInstance("db", canarySecret), testkit.Instance{Address: "aws_vpc.a"})
		opts := convert.Options{Settings: []convert.Setting{{Provider: "aws", Name: "profile", Value: canarySecret}}}
		expectNoPlaintextSecret(t, renderAllOutputs(t, state, opts))
	})
}

func TestOnlyCopiedValueIsMarkedSecret(t *testing.T) {
	c := testkit.Convert(t, testkit.EncodeState(newPasswordInstance("db", canarySecret), newPetWithKeeper("a", canarySecret)), convert.Options{})
	pet := c.GetResource(t, "random_pet.a")
	keepers, _ := pet.Inputs["keepers"].(map[string]any)
	testkit.ExpectEqual(t, "the other key", keepers["plain"], any("in-the-clear"))
	testkit.ExpectEqual(t, "additionalSecretOutputs", encodeJSON(pet.AdditionalSecretOutputs), `["keepers"]`)
}

func TestSecretsAreDetectedInEverySource(t *testing.T) {
	secret := encodeJSON(canarySecret)
	marked := newTerraformDataInstance("marked", "input", `{"a":`+secret+`}`, `["object",{"a":"string"}]`)
	marked.Sensitive = [][]any{{"input", "a"}}
	parameter := func(value string) testkit.Instance {
		return testkit.Instance{Address: "aws_ssm_parameter.p", Attributes: `{"id":"p","value":` + encodeJSON(value) + `}`}
	}
	for name, source := range map[string]testkit.Instance{
		"the state's marks":        marked,
		"the schema":               parameter(canarySecret),
		"a JSON document":          parameter(`{"user":"app","password":` + secret + `}`),
		"a URL":                    parameter("postgres://" + url.UserPassword("app", canarySecret).String() + "@db/app"),
		"base64":                   parameter(base64.StdEncoding.EncodeToString([]byte(canarySecret))),
		"a marked data source":     {Address: "data.acme_thing.a", Attributes: `{"x":` + secret + `}`, Sensitive: [][]any{{"x"}}},
		"a data source's schema":   {Address: "data.aws_ssm_parameter.a", Attributes: `{"value":` + secret + `}`},
		"a data source's names":    {Address: "data.acme_login.a", Attributes: `{"admin_password":` + secret + `}`},
		"an excluded instance":     newPasswordInstance("later", canarySecret),
		"an excluded unknown type": {Address: "acme_thing.later", Attributes: `{"x":` + secret + `}`, Sensitive: [][]any{{"x"}}},
	} {
		t.Run(name, func(t *testing.T) {
			state := testkit.EncodeState(source, newPetWithKeeper("a", canarySecret))
			expectNoPlaintextSecret(t, renderAllOutputs(t, state, convert.Options{Include: []string{"random_pet.a"}}))
		})
	}
	t.Run("a sensitive output", func(t *testing.T) {
		state := addOutputs(testkit.EncodeState(newPetWithKeeper("a", canarySecret)), `{"o":{"value":[`+secret+`],"sensitive":true}}`)
		expectNoPlaintextSecret(t, renderAllOutputs(t, state, convert.Options{}))
	})
	t.Run("flat attributes", func(t *testing.T) {
		state := bytes.Replace(testkit.EncodeState(parameter(canarySecret), newPetWithKeeper("a", canarySecret)), []byte(`"attributes"`), []byte(`"attributes_flat"`), 1)
		expectNoPlaintextSecret(t, renderAllOutputs(t, state, convert.Options{}))
	})
}

func TestLowEntropySecretsDoNotPropagate(t *testing.T) {
	values := []string{"true", "1", "prod", "production", "eu-west-1", "123456789012", "deploy-bot", "platform-team", "10.0.0.0/16"}
	for _, value := range values {
		c := testkit.Convert(t, testkit.EncodeState(
			testkit.Instance{Address: "aws_ssm_parameter.p", Attributes: `{"id":"p","value":"` + value + `"}`},
			testkit.Instance{Address: "aws_iam_user.u", Attributes: `{"id":"deploy-bot","name":"deploy-bot","tags":{"team":"platform-team"}}`},
			testkit.Instance{Address: "aws_vpc.v", Attributes: `{"id":"vpc-1","arn":"arn:aws:ec2:eu-west-1:123456789012:vpc/vpc-1"}`},
			newPetWithKeeper("a", value),
		), convert.Options{})
		for _, address := range []string{"aws_iam_user.u", "aws_vpc.v", "aws", "random_pet.a"} {
			if text := encodeJSON(c.GetResource(t, address)); strings.Contains(text, "plaintext") {
				t.Errorf("the sensitive %q makes a secret in %s", value, text)
			}
		}
	}
}

func TestSecretsInIDsAndNamesAreReported(t *testing.T) {
	named := testkit.Instance{Address: `random_pet.named["` + canaryPrefix + `"]`, Attributes: `{"id":"b"}`}
	inID := testkit.Instance{Address: "random_pet.a", Attributes: `{"id":"` + canaryPrefix + `-cat","prefix":"` + canaryPrefix + `"}`}
	c := testkit.Convert(t, testkit.EncodeState(newPasswordInstance("db", canaryPrefix), inID, named), convert.Options{})
	testkit.ExpectEqual(t, "the ID", string(c.GetResource(t, inID.Address).ID), canaryPrefix+"-cat")
	testkit.ExpectEqual(t, "secret-in-id", c.ListAddresses("secret-in-id"), []string{inID.Address})
	testkit.ExpectEqual(t, "secret-in-name", c.ListAddresses("secret-in-name"), []string{"random_pet.named"})
	expectNoPlaintextSecret(t, encodeJSON(c.Report.Diagnostics))
}

func TestSecretsInPrivateData(t *testing.T) {
	for private, expected := range map[string]bool{
		`{"schema_version":"1"}`:                                     false,
		`{"refresh_token":"abc"}`:                                    true,
		`{"a":` + encodeJSON(canarySecret) + `}`:                     true,
		`{"a":` + encodeJSON([]byte(encodeJSON(canarySecret))) + `}`: true,
		"\xff" + canarySecret:                                        true,
	} {
		state := testkit.EncodeState(newPetWithKeeper("a", "x"), newPasswordInstance("db", canarySecret))
		state = bytes.Replace(state, []byte(`"attributes"`), []byte(`"private":`+encodeJSON([]byte(private))+`,"attributes"`), 1)
		_, plain := testkit.Convert(t, state, convert.Options{}).GetResource(t, "random_pet.a").Outputs["__meta"].(string)
		testkit.ExpectEqual(t, fmt.Sprintf("__meta of %q is secret", private), !plain, expected)
	}
}

func generatePassword(r *rand.Rand) string {
	const alphabet = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%&*()-_=+[]{}<>:?"'\`
	text := make([]byte, 16+r.IntN(16))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func TestOnlyEncodedCopiesOfSecretsAreMarked(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	encodings := []func(string) string{
		func(s string) string { return encodeJSON(map[string]string{"a": s}) },
		func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
		func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
		func(s string) string { return hex.EncodeToString([]byte(s)) },
		url.QueryEscape,
	}
	var instances []testkit.Instance
	isCopy := map[string]bool{}
	for i := range 200 {
		text, copies := generatePassword(r), r.IntN(2) == 0
		if copies {
			instances = append(instances, newPasswordInstance(fmt.Sprint("p", i), text))
		}
		for range r.IntN(4) {
			text = encodings[r.IntN(len(encodings))]("abc"[r.IntN(3):] + text + "z")
		}
		instanceWithCopy := newPetWithKeeper(fmt.Sprint("k", i), text)
		instances, isCopy[instanceWithCopy.Address] = append(instances, instanceWithCopy), copies
	}
	c := testkit.Convert(t, testkit.EncodeState(instances...), convert.Options{})
	for address, expected := range isCopy {
		pet := c.GetResource(t, address)
		for _, values := range []map[string]any{pet.Inputs, pet.Outputs} {
			testkit.ExpectEqual(t, address+" is secret", strings.Contains(encodeJSON(values["keepers"]), `"plaintext"`), expected)
		}
	}
}
