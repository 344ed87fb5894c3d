package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const urnPrefix = "urn:pulumi:dev::p::"

func newState(addresses ...string) []byte {
	instances := make([]testkit.Instance, len(addresses))
	for i, address := range addresses {
		instances[i].Address = address
	}
	return testkit.EncodeState(instances...)
}

// getNameAndParent returns the name of the resource at address and that of its parent, which is "" for the stack.
func getNameAndParent(t *testing.T, c *testkit.Conversion, address string) [2]string {
	t.Helper()
	r := c.GetResource(t, address)
	return [2]string{r.URN.Name(), strings.TrimPrefix(r.Parent.Name(), "p-dev")}
}

func TestNamingSchemesMapAddressesToNames(t *testing.T) {
	for _, c := range []struct {
		address      string
		convert, hcl [2]string
		migrate      string
	}{
		{`T.my_db`, [2]string{`my_db`}, [2]string{`my_db`}, `my_db`},
		{`T.r[0]`, [2]string{`r-0`}, [2]string{`r[0]`}, `r[0]`},
		{`T.r["a.b/c d"]`, [2]string{`r-a.b/c d`}, [2]string{`r["a.b/c d"]`}, `r["a_b/c d"]`},
		{`T.r["x\"y"]`, [2]string{`r-x"y`}, [2]string{`r["x\"y"]`}, `r["x\"y"]`},
		{`T.r["$${x}\u0001::1"]`, [2]string{"r-${x}\x01::1"}, [2]string{`r["${x}\x01::1"]`}, `r["$${x}\u0001::1"]`},
		{`module.my_net.T.my_db`, [2]string{`myNet-my_db`, `myNet`}, [2]string{`my_net.my_db`, `my_net`}, `my_net_my_db`},
		{`module.a.module.b.T.r`, [2]string{`a-b-r`, `a-b`}, [2]string{`a.b.r`, `a.b`}, `a_b_r`},
		{`module.a[0].T.r[1]`, [2]string{`a-0-r-1`, `a-0`}, [2]string{`a[0].r[1]`, `a[0]`}, `a[0]_r[1]`},
		{`module.a["eu"].T.r`, [2]string{`a-eu-r`, `a-eu`}, [2]string{`a["eu"].r`, `a["eu"]`}, `a["eu"]_r`},
		{`module.a["x.y"].T.r`, [2]string{`a-x.y-r`, `a-x.y`}, [2]string{`a["x.y"].r`, `a["x.y"]`}, `a["x_r`},
		{`module.my-net.T.r`, [2]string{`my-net-r`, `my-net`}, [2]string{`my-net.r`, `my-net`}, `my-net_r`},
		{`module.MY_NET.T.r`, [2]string{`MY_NET-r`, `MY_NET`}, [2]string{`MY_NET.r`, `MY_NET`}, `MY_NET_r`},
		{`module.range.T.r`, [2]string{`rangeComponent-r`, `rangeComponent`}, [2]string{`range.r`, `range`}, `range_r`},
	} {
		address := strings.Replace("."+c.address, ".T.", ".null_resource.", 1)[1:]
		for naming, expected := range map[convert.Naming][2]string{
			convert.NamingConvert: c.convert, convert.NamingFlat: {c.convert[0]}, convert.NamingHCL: c.hcl, convert.NamingMigrate: {c.migrate},
		} {
			converted := testkit.Convert(t, newState(address), convert.Options{Naming: naming})
			testkit.ExpectEqual(t, string(naming)+" "+address, getNameAndParent(t, converted, address), expected)
		}
	}
}

func TestEqualLabelsOfDifferentTypesDoNotCollide(t *testing.T) {
	for _, naming := range []convert.Naming{convert.NamingConvert, convert.NamingHCL, convert.NamingMigrate} {
		converted := testkit.Convert(t, newState("random_pet.x", "random_id.x"), convert.Options{Naming: naming})
		testkit.ExpectEqual(t, string(naming), [][2]string{getNameAndParent(t, converted, "random_pet.x"), getNameAndParent(t, converted, "random_id.x")}, [][2]string{{"x"}, {"x"}})
	}
}

func TestComponentTypes(t *testing.T) {
	const address = "module.my_net.aws_vpc.main[0]"
	for _, c := range []struct{ source, version, convert, hcl string }{
		{"./modules/my-net", "", "MyNet", "MyNet"},
		{"terraform-aws-modules/vpc/aws", "5.1.2", "Vpc512", "Vpc"},
		{"registry.terraform.io/terraform-aws-modules/vpc/aws//modules/vpc-endpoints", "5.1.2", "VpcEndpoints", "VpcEndpoints"},
		{"git::https://user:token@host/net.git?sshkey=secret&ref=v1", "", "NetGit?ref=v1", "Net"},
	} {
		configuration := testkit.Files{
			"main.tf":                         fmt.Sprintf(`module "my_net" { source = %q }`, c.source),
			".terraform/modules/modules.json": fmt.Sprintf(`{"Modules":[{"Key":"my_net","Source":%q,"Version":%q,"Dir":"modules/my-net"}]}`, c.source, c.version),
			"modules/my-net/main.tf":          `resource "aws_vpc" "main" { count = 1 }`,
		}.BuildConfiguration()
		for naming, expected := range map[convert.Naming]string{
			convert.NamingConvert: "components:index:" + c.convert + "$aws:ec2/vpc:Vpc::myNet-main-0",
			convert.NamingHCL:     "components:index:" + c.hcl + "$aws:index/vpc:Vpc::my_net.main[0]",
			convert.NamingMigrate: "aws:ec2/vpc:Vpc::my_net_main[0]",
		} {
			converted := testkit.Convert(t, newState(address), convert.Options{Naming: naming, Configuration: configuration})
			testkit.ExpectEqual(t, c.source, converted.GetEntry(t, address).URN, urnPrefix+expected)
			testkit.ExpectEqual(t, "inferred types", converted.ListAddresses("component-type-guessed"), nil)
		}
	}
}

func TestModuleNameCollisionsGetSuffixes(t *testing.T) {
	converted := testkit.Convert(t, newState("module.my_vpc.null_resource.r", "module.myVpc.null_resource.r"), convert.Options{
		Configuration: testkit.Files{"a/main.tf": `resource "null_resource" "r" {}`, "main.tf": `
			variable "my_vpc" {}
			module "my_vpc" { source = "./a" }
			module "myVpc" { source = "./a" }`,
		}.BuildConfiguration(),
	})
	testkit.ExpectEqual(t, "first", getNameAndParent(t, converted, "module.my_vpc.null_resource.r")[1], "myVpcComponent")
	testkit.ExpectEqual(t, "second", getNameAndParent(t, converted, "module.myVpc.null_resource.r")[1], "myVpcComponent2")
}

func TestCollidingInstancesAreNamedByAddress(t *testing.T) {
	for naming, addresses := range map[convert.Naming][]string{
		convert.NamingConvert: {`null_resource.r[0]`, `null_resource.r["0"]`, `null_resource.r-0`},
		convert.NamingFlat:    {`module.a.null_resource.b`, `null_resource.a-b`},
		convert.NamingMigrate: {`null_resource.r["a.b"]`, `null_resource.r["a_b"]`},
	} {
		converted := testkit.Convert(t, newState(addresses...), convert.Options{Naming: naming})
		for _, address := range addresses {
			testkit.ExpectEqual(t, string(naming), getNameAndParent(t, converted, address)[0], address)
		}
		testkit.ExpectEqual(t, "warnings", converted.ListAddresses("name-collision"), addresses)

		// A wave must not use a name that collides with an instance of a later wave.
		wave := testkit.Convert(t, newState(addresses...), convert.Options{Naming: naming, Include: addresses[:1]})
		testkit.ExpectEqual(t, "in a wave", getNameAndParent(t, wave, addresses[0])[0], addresses[0])
	}
}

func TestNameMapComponentCausesNoCollision(t *testing.T) {
	converted := testkit.Convert(t, newState("module.net.null_resource.r"), convert.Options{NameMap: []byte(`{"version": 1,
		"resources": {"module.net.null_resource.r": {"parent": "matched"}},
		"components": {"matched": {"type": "components:index:Net", "name": "net"}}}`)})
	testkit.ExpectEqual(t, "warnings", converted.ListAddresses("name-collision"), nil)
}

func TestHCLProviders(t *testing.T) {
	const source = `provider["hashicorp/aws"]`
	converted := testkit.Convert(t, testkit.EncodeState(
		testkit.Instance{Address: "aws_iam_user.a"},
		testkit.Instance{Address: "aws_iam_user.b", Provider: source + ".east"},
		testkit.Instance{Address: "aws_iam_user.c", Provider: source + `.each["k"]`},
		testkit.Instance{Address: "module.m.aws_iam_user.d", Provider: "module.m." + source},
		testkit.Instance{Address: "random_pet.e"},
	), convert.Options{Naming: convert.NamingHCL, Configuration: testkit.Files{"main.tf": `
		terraform {
			required_providers { amazon = { source = "hashicorp/aws" } }
		}
		provider "amazon" {}`,
	}.BuildConfiguration()})
	var urns []string
	for _, p := range converted.Report.Providers {
		urns = append(urns, strings.TrimPrefix(p.URN, urnPrefix))
	}
	testkit.ExpectEqual(t, "providers", urns, []string{
		"pulumi:providers:aws::amazon", "pulumi:providers:aws::east", `pulumi:providers:aws::each["k"]`,
		"components:index:M$pulumi:providers:aws::m.aws", "pulumi:providers:random::default_3_9_0",
	})
}

func TestNameMap(t *testing.T) {
	state := testkit.EncodeState(
		testkit.Instance{Address: "null_resource.a"}, testkit.Instance{Address: "null_resource.b"},
		testkit.Instance{Address: "module.m.null_resource.c"}, testkit.Instance{Address: "random_pet.d"},
	)
	converted := testkit.Convert(t, state, convert.Options{NameMap: []byte(`{"version": 1,
		"resources": {
			"null_resource.a": {"name": "first", "parent": "net"},
			"null_resource.b": {"parent": "null_resource.a", "provider": "second"}},
		"components": {"net": {"type": "acme:net:Network"}, "module.m": {"name": "renamed", "type": "acme:index:M"}},
		"providers": {"null": {"name": "main"}, "second": {"configuration": "null", "parent": "net"}}}`)})
	const null = "null:index/resource:Resource"
	for address, expected := range map[string]string{
		"null_resource.a":          "acme:net:Network$" + null + "::first",
		"null_resource.b":          "acme:net:Network$" + null + "$" + null + "::b",
		"module.m.null_resource.c": "acme:index:M$" + null + "::renamed-c",
		"null":                     "pulumi:providers:null::main",
		"second":                   "acme:net:Network$pulumi:providers:null::second",
	} {
		testkit.ExpectEqual(t, address, string(converted.GetResource(t, address).URN), urnPrefix+expected)
	}
	testkit.ExpectEqual(t, "provider", converted.GetEntry(t, "null_resource.b").Provider, "second")

	for entries, expected := range map[string]string{
		`"resources": {"null_resource.typo": {"name": "x"}}`:                                           "no such resource instance",
		`"components": {"module.typo": {"name": "x"}}`:                                                 "no such module instance",
		`"providers": {"null.typo": {"name": "x"}}`:                                                    "no such provider configuration",
		`"resources": {"null_resource.a": {"parent": "typo"}}`:                                         `the parent "typo"`,
		`"resources": {"null_resource.a": {"provider": "typo"}}`:                                       `the provider "typo"`,
		`"resources": {"null_resource.a": {"provider": "random"}}`:                                     "package is random, not null",
		`"resources": {"null_resource.a": {"label": "x"}}`:                                             `unknown field "label"`,
		`"resources": {"null_resource.a": {"parent": "null_resource.a"}}`:                              "creates a cycle",
		`"providers": {"null": {"parent": "null_resource.a"}}`:                                         "creates a cycle",
		`"resources": {"null_resource.a": {"name": "x"}, "null_resource.b": {"name": "x"}}`:            `would both be named "x"`,
		`"components": {"a": {"type": "t:t:T", "parent": "b"}, "b": {"type": "t:t:T", "parent": "a"}}`: "creates a cycle",
	} {
		rejected := testkit.Convert(t, state, convert.Options{Naming: convert.NamingFlat, NameMap: []byte(`{"version": 1, ` + entries + `}`)})
		if d := rejected.Report.Diagnostics; rejected.Checkpoint != nil || !strings.Contains(d[0].Message, expected) {
			t.Errorf("%s: expected an error with %q, got %+v", entries, expected, d)
		}
	}
}
