package convert_test

import (
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

const (
	unknown  = `"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`
	subnet   = "aws:ec2/subnet:Subnet"
	link     = "aws:ec2/routeTableAssociation:RouteTableAssociation"
	user     = "aws:iam/user:User"
	password = "random:index/randomPassword:RandomPassword"
)

// formatCreateStep returns the preview step that creates a custom resource. more contains additional members of its state.
func formatCreateStep(token, name, inputs string, more ...string) string {
	urn := urnPrefix + token + "::" + name
	return `{"op":"create","urn":"` + urn + `","newState":{` + strings.Join(append(more,
		`"urn":"`+urn+`","type":"`+token+`","custom":true,"inputs":`+inputs+`,"provider":"`+urnPrefix+`pulumi:providers:aws::default::x"`), ",") + `}}`
}

func formatPreview(steps ...string) []byte {
	return []byte(`{"steps":[` + strings.Join(steps, ",") + `]}`)
}

func TestMatchPairsInstancesWithProgramResources(t *testing.T) {
	subnets := []testkit.Instance{
		{Address: "aws_subnet.a", Attributes: `{"id":"subnet-a","region":"r","cidr_block":"10.0.0.0/24"}`},
		{Address: "aws_subnet.b", Attributes: `{"id":"subnet-b","region":"r","cidr_block":"10.0.1.0/24"}`},
	}
	swapped := []string{formatCreateStep(subnet, "b", `{"cidrBlock":"10.0.0.0/24"}`), formatCreateStep(subnet, "a", `{"cidrBlock":"10.0.1.0/24"}`)}
	from := func(name string) string {
		return `"propertyDependencies":{"subnetId":["` + urnPrefix + subnet + "::" + name + `"]}`
	}
	indistinguishable := []string{formatCreateStep(subnet, "x", `{"cidrBlock":`+unknown+`}`), formatCreateStep(subnet, "y", `{"cidrBlock":"[secret]"}`)}

	for _, c := range []struct {
		name      string
		instances []testkit.Instance
		steps     []string
		nameMap   string
		// expected contains each instance's name in the program, or the code of its error.
		expected []string
	}{
		{name: "inputs take precedence over names", instances: subnets, steps: swapped, expected: []string{"b", "a"}},
		{
			name: "references distinguish resources with equal inputs",
			instances: append(subnets[:2:2],
				testkit.Instance{Address: "aws_route_table_association.one", Attributes: `{"id":"1","region":"r","subnet_id":"subnet-a"}`},
				testkit.Instance{Address: "aws_route_table_association.two", Attributes: `{"id":"2","region":"r","subnet_id":"subnet-b"}`}),
			steps:    append(swapped[:2:2], formatCreateStep(link, "one", `{"subnetId":`+unknown+`}`, from("a")), formatCreateStep(link, "two", `{"subnetId":`+unknown+`}`, from("b"))),
			expected: []string{"b", "a", "two", "one"},
		},
		{
			name: "names break ties", instances: subnets, expected: []string{"A", "B"},
			steps: []string{formatCreateStep(subnet, "B", `{}`), formatCreateStep(subnet, "A", `{}`)},
		},
		{
			name: "a number does not override names", expected: []string{"match-ambiguous", "match-ambiguous"},
			instances: []testkit.Instance{
				{Address: "random_password.admin", Attributes: `{"id":"none","length":16}`}, {Address: "random_password.reader", Attributes: `{"id":"none","length":20}`},
			},
			steps: []string{formatCreateStep(password, "admin", `{"length":20}`), formatCreateStep(password, "reader", `{"length":16}`)},
		},
		{name: "indistinguishable resources are ambiguous", instances: subnets, steps: indistinguishable, expected: []string{"match-ambiguous", "match-ambiguous"}},
		{
			name: "one name map entry resolves the ambiguity", instances: subnets, steps: indistinguishable, expected: []string{"y", "x"},
			nameMap: `{"version":1,"resources":{"aws_subnet.a":{"name":"y"}}}`,
		},
		{
			name: "conflicting inputs never match", instances: subnets, expected: []string{"match-missing", "other"},
			steps: []string{formatCreateStep(subnet, "a", `{"cidrBlock":"10.9.9.0/24"}`), formatCreateStep(subnet, "other", `{"cidrBlock":"10.0.1.0/24"}`)},
		},
		{
			name: "the physical name overrides other inputs, unless it is auto-generated", expected: []string{"first", "second"},
			instances: []testkit.Instance{
				{Address: "aws_iam_user.a", Attributes: `{"id":"ann","name":"ann","path":"/"}`},
				{Address: "aws_iam_user.b", Attributes: `{"id":"bob","name":"bob","path":"/ops/"}`},
			},
			steps: []string{formatCreateStep(user, "first", `{"name":"ann","path":"/typo/"}`), formatCreateStep(user, "second", `{"name":"second-1a2b3c4","path":"/ops/"}`)},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			opts := convert.Options{Preview: formatPreview(c.steps...), Partial: true}
			if c.nameMap != "" {
				opts.NameMap = []byte(c.nameMap)
			}
			converted := testkit.Convert(t, testkit.EncodeState(c.instances...), opts)
			var got []string
			for _, instance := range c.instances {
				if converted.GetEntry(t, instance.Address).Status == report.StatusConverted {
					got = append(got, converted.GetResource(t, instance.Address).URN.Name())
				}
				for _, d := range converted.Report.Diagnostics {
					if d.Address == instance.Address && d.Severity == report.SeverityError {
						got = append(got, d.Code)
					}
				}
			}
			testkit.ExpectEqual(t, "pairs", got, c.expected)
		})
	}
}

func TestExcludedInstanceReservesItsMatch(t *testing.T) {
	converted := testkit.Convert(t, newState("random_password.admin", "random_password.reader"), convert.Options{
		Include: []string{"random_password.admin"}, Preview: formatPreview(formatCreateStep(password, "reader", `{}`)),
	})
	testkit.ExpectEqual(t, "missing", converted.ListAddresses("match-missing"), []string{"random_password.admin"})
}

func TestUnmatchedInstancesAndResourcesAreReported(t *testing.T) {
	converted := testkit.Convert(t, newState("aws_iam_user.a", "aws_iam_user.b", "aws_iam_role.r"), convert.Options{
		Preview: formatPreview(formatCreateStep(user, "x", `{}`), formatCreateStep(subnet, "new", `{}`)),
	})
	testkit.ExpectEqual(t, "ambiguous", converted.ListAddresses("match-ambiguous"), []string{"aws_iam_user.a", "aws_iam_user.b", urnPrefix + user + "::x"})
	testkit.ExpectEqual(t, "missing", converted.ListAddresses("match-missing"), []string{"aws_iam_role.r"})
	testkit.ExpectEqual(t, "extra", converted.ListAddresses("match-extra"), []string{urnPrefix + subnet + "::new"})
	testkit.ExpectEqual(t, "outcome", converted.Report.Outcome, report.OutcomeFailed)
}

func TestInvalidPreviewIsRejected(t *testing.T) {
	for expected, text := range map[string]string{
		"neither the output": `{"version":4}`,
		"not valid JSON":     `Previewing update`,
		"preview failed":     `{"steps":[` + formatCreateStep(user, "x", `{}`) + `],"diagnostics":[{"severity":"error"}]}`,
		"another project":    strings.ReplaceAll(string(formatPreview(formatCreateStep(user, "x", `{}`))), "::p::", "::q::"),
	} {
		found := testkit.Convert(t, newState("aws_iam_user.x"), convert.Options{Preview: []byte(text)}).ListDiagnostics("match")
		if len(found) != 1 || !strings.Contains(found[0].Message, expected) {
			t.Errorf("expected %q, got %+v", expected, found)
		}
	}
}
