package addr

import (
	"testing"
	"unicode/utf8"
)

var addresses = []string{
	`aws_vpc.main`, `data.aws_ami.x`, `module.a`, `module.a[0].module.b["x.y"].t.r[12]`, `t.r["a\"b\\c\n"]`,
	`t.r["arn:aws:iam::1:role/r"]`, `t.r["2001:db8::/32"]`, `t.r["$${x} %%{y}"]`, `t.r["\u001b日本"]`, `t.r["]."]`, `module.module.t.data`,
}

func TestAddressesRoundTrip(t *testing.T) {
	for _, text := range addresses {
		if parsed, err := ParseInstance(text); err != nil || parsed.String() != text {
			t.Errorf("%s was formatted as %s: %v", text, parsed, err)
		}
	}
	for _, text := range []string{``, `t`, `t.`, `t.r[`, `t.r["x]`, `t.r[-1]`, `t.r[0]x`, `module.`, `t.r.extra`, `t.r s`} {
		if parsed, err := ParseInstance(text); err == nil {
			t.Errorf("invalid address %q was parsed as %s", text, parsed)
		}
	}
}

func TestParseProviderConfigAcceptsBothFormats(t *testing.T) {
	for text, expected := range map[string]string{
		`provider.aws`:                      "aws registry.terraform.io/-/aws",
		`module.m.provider.aws.east`:        "module.m.aws.east registry.terraform.io/-/aws",
		`provider["example.com:8/A/b"].c`:   "b.c example.com:8/a/b",
		`provider["hashicorp/aws"].r["eu"]`: `aws.r["eu"] registry.terraform.io/hashicorp/aws`,
	} {
		if config, err := ParseProviderConfig(text); err != nil || config.String()+" "+config.Provider.String() != expected {
			t.Errorf("%s: got %s %s (%v), expected %s", text, config, config.Provider, err, expected)
		}
	}
}

func TestPatternMatchesInstance(t *testing.T) {
	const instance = `module.net["eu.west"].module.subnets.aws_subnet.public[1]`
	parsed, err := ParseInstance(instance)
	if err != nil {
		t.Fatal(err)
	}
	for text, expected := range map[string]bool{
		instance: true, `module.net`: true, `module.net[*]`: true, `module.n*`: true, `module.net["eu.*"]`: true,
		`module.net.module.subnets.aws_subnet.public`: true, `module.*.module.*.aws_*.*[*]`: true,
		`module.ne`: false, `module.net["us"]`: false, `module.net["eu?west"]`: false, `module.subnets`: false, `aws_subnet.public`: false, `*.*`: false,
		`module.net.module.subnets.aws_subnet.public[0]`: false, `module.net.module.subnets.aws_subnet.public["1"]`: false,
	} {
		if pattern, err := ParsePattern(text); err != nil || pattern.Matches(parsed) != expected {
			t.Errorf("%s: expected %t (%v)", text, expected, err)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for _, text := range append(addresses, `provider["a/b"].c`, `module.*.t.*[*]`) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseProviderConfig(text)
		_, _ = ParsePattern(text)
		if !utf8.ValidString(text) {
			return
		}
		keyed := Instance{Type: "t", Name: "r", Key: NewStringKey(text)}
		if again, err := ParseInstance(keyed.String()); err != nil || again.Key != keyed.Key {
			t.Errorf("the key %q round-tripped as %q: %v", text, again.Key.Text(), err)
		}
		if parsed, err := ParseInstance(text); err == nil {
			if again, err := ParseInstance(parsed.String()); err != nil || again.String() != parsed.String() {
				t.Errorf("%s round-tripped as %s: %v", parsed, again, err)
			}
		}
	})
}
