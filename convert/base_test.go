package convert_test

import (
	"bytes"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
)

func TestMergeIntoBaseDetectsConflicts(t *testing.T) {
	const east = `provider["hashicorp/aws"].east`
	role := func(address, account string) testkit.Instance {
		return testkit.Instance{Address: address, Provider: east, Attributes: `{"id":"app","arn":"arn:aws:iam::` + account + `:role/app"}`}
	}
	file := func(address, name string) testkit.Instance {
		return testkit.Instance{Address: address, Attributes: `{"id":"hash of the content","filename":"` + name + `"}`}
	}
	pet := func(address string) testkit.Instance {
		return testkit.Instance{Address: address, Attributes: `{"id":"same-cat"}`}
	}
	base := testkit.Convert(t, testkit.EncodeState(role("aws_iam_role.a", "111111111111"), file("local_file.a", "a.txt"), pet("random_pet.a")), convert.Options{})
	other := role("aws_iam_role.b", "222222222222")

	for name, c := range map[string]struct {
		instance testkit.Instance
		opts     convert.Options
		// expected is the severity and code of the only diagnostic about merging.
		expected []string
	}{
		"the same role under another name": {instance: role("aws_iam_role.b", "111111111111"), expected: []string{"error object-taken"}},
		"the same file under another name": {instance: file("module.m.local_file.a", "a.txt"), expected: []string{"error object-taken"}},
		"one ID in another account":        {instance: other},
		"one ID for another file":          {instance: file("local_file.b", "b.txt")},
		"one ID for a value":               {instance: pet("random_pet.b")},
		"another bridge":                   {instance: other, opts: convert.Options{Bridge: convert.BridgeDynamic}, expected: []string{"error provider-conflict"}},
		"a setting that is missing from the stack's provider": {
			instance: other, opts: convert.Options{Settings: []convert.Setting{{Provider: "aws.east", Name: "profile", Value: "other"}}},
			expected: []string{"warning provider-conflict"},
		},
	} {
		c.opts.Base = base.Checkpoint
		joined := testkit.Convert(t, testkit.EncodeState(c.instance), c.opts)
		var got []string
		for _, d := range append(joined.ListDiagnostics("object-taken"), joined.ListDiagnostics("provider-conflict")...) {
			got = append(got, string(d.Severity)+" "+d.Code)
		}
		testkit.ExpectEqual(t, name, got, c.expected)
	}
}

func TestReportFingerprintMatchesCheckpoint(t *testing.T) {
	result, err := convert.Convert(t.Context(), testkit.ReadFile(t, "../golden/estates/edge/terraform.tfstate"), convert.Options{Project: "p", Stack: "dev"})
	if err != nil {
		t.Fatal(err)
	}
	for _, secrets := range []convert.Secrets{{Plaintext: true}, {Passphrase: convert.NewPassphrase("x")}} {
		var out bytes.Buffer
		if err := result.WriteCheckpoint(t.Context(), &out, secrets); err != nil {
			t.Fatal(err)
		}
		for text, same := range map[string]bool{out.String(): true, string(bytes.Replace(out.Bytes(), []byte(`"max":100`), []byte(`"max":101`), 1)): false} {
			read, err := checkpoint.Read([]byte(text), nil)
			if err != nil {
				t.Fatal(err)
			}
			testkit.ExpectEqual(t, "the fingerprints are equal", read.ComputeFingerprint() == result.Report().Fingerprint, same)
		}
	}
}
