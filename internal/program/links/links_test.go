package links_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/declare"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/program/links"
	projectfiles "github.com/tfstate2pulumi/tfstate2pulumi/internal/program/project"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

type value = symbolic.Value

const (
	password = `p"ss<w0rd`
	copied   = "c0pied-s3cret-t3xt"
)

// marked makes a secret of what stands between « and ».
func marked(text string) secretjson.Text {
	return secretjson.Text(strings.NewReplacer("«", "\x01", "»", "\x02").Replace(text))
}

// database returns the resource that the tests refer to, as db.main.
func database() *links.Instance {
	text, number := schema.Type{Kind: schema.String}, schema.Type{Kind: schema.Number}
	block := schema.NewObject([]*schema.Attribute{{Name: "key_arn", Type: text}})
	storage := &schema.Attribute{Name: "storage", Type: schema.Type{Kind: schema.List, Elem: &block}}
	storage.Pulumi.Flatten = true
	attributes := []*schema.Attribute{
		{Name: "id", Type: text}, {Name: "host_name", Type: text}, {Name: "port", Type: number}, {Name: "size", Type: number},
		{Name: "password", Type: text}, {Name: "tier", Type: text}, {Name: "note", Type: text}, {Name: "old", Type: text}, storage,
		{Name: "zones", Type: schema.Type{Kind: schema.Set, Elem: &text}}, {Name: "groups", Type: schema.Type{Kind: schema.Set, Elem: &text}},
		{Name: "tags", Type: schema.Type{Kind: schema.Map, Elem: &text}},
	}
	shape := schema.NewObject(attributes)
	return &links.Instance{
		Addr: addr.Instance{Type: "db", Name: "main"}, Schema: &shape, Aliases: map[string]string{"old": "hostName"},
		Resource: &graph.Resource{
			Name: "db", Type: "x:index:Db", ID: "db-123", Provider: &graph.Resource{},
			Inputs: marked(`{"tier":"2","note":"","zones":["a","b"],"writeOnly":"x"}`),
			Outputs: marked(`{"id":"db-123","hostName":"db.internal","port":5432,"size":20000000,"password":«"p\"ss<w0rd"»,"tier":"2","note":"",` +
				`"storage":{"keyArn":"arn:key"},"zones":["a","b"],"groups":["only"],"tags":{"a \"b\"":"v"}}`),
		},
	}
}

// secrecy knows the state that data.terraform_remote_state.read reads, and no other.
type secrecy struct{}

func (secrecy) IsSensitiveVariable(name string) bool { return name == "token" }

func (secrecy) IsSensitiveOutput(source addr.Instance, name string) (sensitive, known bool) {
	return source.Name == "read" && name == "pin", source.Name == "read"
}

// link reads "TYPE.NAME/STEP/STEP" or "var.NAME".
func link(text string) symbolic.Link {
	steps := strings.Split(text, "/")
	if name, isVariable := strings.CutPrefix(steps[0], "var."); isVariable {
		return symbolic.Link{Variable: name, Path: steps[1:]}
	}
	instance, _ := addr.ParseInstance(steps[0])
	return symbolic.Link{Instance: instance, Path: steps[1:]}
}

func str(text string) value { return value{Kind: symbolic.String, Text: text} }

func num(text string) value { return value{Kind: symbolic.Number, Text: text} }

func from(v value, source string) value {
	v.Origin = &symbolic.Origin{Link: link(source)}
	return v
}

func derived(v value, source string) value {
	v.Origin = &symbolic.Origin{Kind: symbolic.Derived, Links: []symbolic.Link{link(source)}}
	return v
}

func sensitive(v value) value {
	v.Sensitive = true
	return v
}

func made(kind symbolic.OriginKind, text string, parts ...value) value {
	return value{Kind: symbolic.String, Text: text, Origin: &symbolic.Origin{Kind: kind, Parts: parts}}
}

func template(parts ...value) value {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return made(symbolic.Template, text.String(), parts...)
}

func list(elements ...value) value { return value{Kind: symbolic.List, Children: elements} }

func object(members map[string]value) value {
	v := value{Kind: symbolic.Object}
	for name, member := range members {
		member.Name = name
		v.Children = append(v.Children, member)
	}
	slices.SortFunc(v.Children, func(a, b value) int { return strings.Compare(a.Name, b.Name) })
	return v
}

// user returns a resource with the one input "value".
func user(input string, origin value) *links.Instance {
	origins := object(map[string]value{"value": origin})
	return &links.Instance{
		Addr: addr.Instance{Type: "app", Name: "main"}, Origins: &origins,
		Resource: &graph.Resource{Name: "app", Type: "x:index:App", Provider: &graph.Resource{}, Inputs: marked(`{"value":` + input + `}`)},
	}
}

// project is a generated program. A secret setting's value stands between « and ».
type project struct {
	Resources map[string]struct{ Properties, Options map[string]yaml.Node }
	Outputs   map[string]yaml.Node
	settings  []string
	stack     links.Stack
}

func generate(t *testing.T, in links.Input) project {
	t.Helper()
	in.Secrecy, in.Copies = secrecy{}, secretscan.New([]secretscan.Secret{{Text: copied, Credential: true}}).NewScanner()
	p := project{stack: links.Resolve(in).Finish()}
	declared := program.StackInput{
		Input: declare.Input{Stack: "s", Outputs: in.Outputs, OutputsExpr: p.stack.Outputs}, File: projectfiles.StackConfig{Name: "s", OmitSecrets: true},
	}
	for _, instance := range in.Instances {
		declared.Resources = append(declared.Resources, declare.Resource{Resource: instance.Resource})
	}
	written, _, err := program.Generate("p", program.Languages["yaml"], []program.StackInput{declared})
	if err != nil {
		t.Fatal(err)
	}
	files := written.Files
	var stack struct{ Config map[string]string }
	if yaml.Unmarshal(files["Pulumi.yaml"], &p) != nil || yaml.Unmarshal(files["Pulumi.s.yaml"], &stack) != nil {
		t.Fatalf("the files are not YAML: %s", files)
	}
	for key, text := range stack.Config {
		p.settings = append(p.settings, key[len("p:"):]+"="+text)
	}
	for key, text := range written.Stacks[0].Secrets {
		p.settings = append(p.settings, key[len("p:"):]+"=«"+text+"»")
	}
	slices.Sort(p.settings)
	testkit.ExpectEqual(t, "the program has secrets", p.stack.HasSecrets || len(written.Stacks[0].Secrets) == 0, true)
	return p
}

// flat writes YAML on one line, without quotes.
func flat(n yaml.Node) string {
	var parts []string
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			parts[i/2] += ": " + flat(*child)
		} else {
			parts = append(parts, flat(*child))
		}
	}
	brackets := map[yaml.Kind]string{yaml.MappingNode: "{%s}", yaml.SequenceNode: "[%s]"}[n.Kind]
	if brackets == "" {
		return n.Value
	}
	return fmt.Sprintf(brackets, strings.Join(parts, ", "))
}

func sources(frozen []report.FrozenLink) (all []string) {
	for _, f := range frozen {
		all = append(all, f.Source)
	}
	return all
}

type inputCase struct {
	// input is the origin's text if it is empty, and secret if it is "«»".
	input            string
	origin           value
	want             string
	frozen, settings []string
}

func checkInputs(t *testing.T, cases map[string]inputCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			switch c.input {
			case "":
				c.input = strconv.Quote(c.origin.Text)
			case "«»":
				c.input = "«" + strconv.Quote(c.origin.Text) + "»"
			}
			db, app := database(), user(c.input, c.origin)
			app.Resource.Dependencies = []*graph.Resource{db.Resource}
			p := generate(t, links.Input{Instances: []*links.Instance{db, app}})
			testkit.ExpectEqual(t, "value", flat(p.Resources["app"].Properties["value"]), c.want)
			testkit.ExpectEqual(t, "frozen", sources(app.Frozen), c.frozen)
			testkit.ExpectEqual(t, "settings", p.settings, c.settings)
		})
	}
}

var (
	host   = from(str("db.internal"), "db.main/host_name")
	port   = from(num("5432"), "db.main/port")
	size   = from(num("20000000"), "db.main/size")
	secret = sensitive(from(str(password), "db.main/password"))
	zoneA  = from(str("a"), "db.main/zones/0")
	zoneB  = from(str("b"), "db.main/zones/1")
)

func TestReferences(t *testing.T) {
	checkInputs(t, map[string]inputCase{
		"an output":                {origin: host, want: "${db.hostName}"},
		"the ID":                   {origin: from(str("db-123"), "db.main/id"), want: "${db.id}"},
		"an alias":                 {origin: from(str("db.internal"), "db.main/old"), want: "${db.hostName}"},
		"a flattened block":        {origin: from(str("arn:key"), "db.main/storage/0/key_arn"), want: "${db.storage.keyArn}"},
		"a key with quotes":        {origin: from(str("v"), `db.main/tags/a "b"`), want: `${db.tags["a \"b\""]}`},
		"a set of one":             {origin: from(str("only"), "db.main/groups/0"), want: "${db.groups[0]}"},
		"a whole set":              {input: `["a","b"]`, origin: from(list(zoneA, zoneB), "db.main/zones"), want: "${db.zones}"},
		"a list that was sorted":   {input: `["x","db.internal"]`, origin: list(host, str("x")), want: "[x, ${db.hostName}]"},
		"a number":                 {input: "5432", origin: port, want: "${db.port}"},
		"a number as a string":     {origin: port, want: "{fn::toJSON: ${db.port}}"},
		"a secret":                 {input: "«»", origin: secret, want: "${db.password}"},
		"a plain value as secret":  {input: "«»", origin: host, want: "{fn::secret: ${db.hostName}}"},
		"no coincidence":           {origin: str("db-123"), want: "db-123"},
		"a value from the state":   {input: `"db-123"`, want: "${db.id}"},
		"a plain variable":         {origin: from(str("prod"), "var.env"), want: "prod"},
		"a position in a set":      {origin: zoneA, want: "a", frozen: []string{"db.main.zones[0]"}},
		"a string as a number":     {input: "2", origin: from(str("2"), "db.main/tier"), want: "2", frozen: []string{"db.main.tier"}},
		"an output that differs":   {origin: from(str("other"), "db.main/host_name"), want: "other", frozen: []string{"db.main.host_name"}},
		"an input that differs":    {input: `"other"`, origin: host, want: "other", frozen: []string{"db.main.host_name"}},
		"a derived value":          {origin: derived(str("DB"), "db.main/id"), want: "DB", frozen: []string{"db.main.id"}},
		"a derived fallback":       {input: `"DB"`, origin: derived(value{}, "db.main/id"), want: "DB", frozen: []string{"db.main.id"}},
		"a data source":            {origin: from(str("x"), "data.ami.a/id"), want: "x", frozen: []string{"data.ami.a.id"}},
		"an instance of next wave": {origin: from(str("x"), `db.other["k"]/id`), want: "x", frozen: []string{`db.other["k"].id`}},
		"a secret key":             {origin: from(str("x"), "db.main/tags/"+copied), want: "x", frozen: []string{"db.main.tags"}},
	})
}

func TestStrings(t *testing.T) {
	url := template(str("${x}$"), host, str(":"), port)
	encoded := base64.StdEncoding.EncodeToString([]byte(url.Text))
	checkInputs(t, map[string]inputCase{
		"a template":     {origin: url, want: "$${x}$$${db.hostName}:${db.port}"},
		"a large number": {origin: template(size, str("B")), want: "{fn::join: [, [{fn::toJSON: ${db.size}}, B]]}"},
		"a frozen part":  {origin: template(zoneA, str("."), host), want: "a.${db.hostName}", frozen: []string{"db.main.zones[0]"}},
		"base64":         {origin: made(symbolic.Base64, encoded, url), want: "{fn::toBase64: $${x}$$${db.hostName}:${db.port}}"},
		"a file's hash":  {origin: made(symbolic.FileHash, "aGFzaA==", str("../${a}.zip")), want: "{fn::filebase64sha256: ../$${a}.zip}"},
		"a secret part":  {input: "«»", origin: template(str("user:"), secret), want: "user:${db.password}"},
		"sensitive text": {
			input: "«»", origin: template(sensitive(str("key@")), host, str("/db")),
			want: "${app-value}${db.hostName}/db", settings: []string{"app-value=«key@»"},
		},
		"a secret for no reason that a part shows": {
			input: "«»", origin: template(str("key@"), host), want: "${app-value}${db.hostName}", settings: []string{"app-value=«key@»"},
		},
		"a copy of a secret": {
			input: "«»", origin: template(str(copied[:4]), str(copied[4:]), secret),
			want: "${app-value}${db.password}", settings: []string{"app-value=«" + copied + "»"},
		},
	})
}

func TestDocuments(t *testing.T) {
	login := object(map[string]value{"password": secret, "user": sensitive(str("admin"))})
	keyed := object(map[string]value{"hidden": host})
	keyed.Variables = []string{"token"}
	checkInputs(t, map[string]inputCase{
		"as jsonencode writes it": {
			input: "«»", origin: made(symbolic.Document, `{"password":"p\"ss\u003cw0rd","user":"admin"}`, login),
			want: "{fn::toJSON: {password: ${db.password}, user: ${app-value-user}}}", settings: []string{"app-value-user=«admin»"},
		},
		"laid out otherwise": {
			origin: made(symbolic.Document, `{"b": "db.internal", "a": [5432, "${x}"]}`, object(map[string]value{"a": list(port, str("${x}")), "b": list(host)})),
			want:   `{"b": "${db.hostName}", "a": [${db.port}, "$${x}"]}`,
		},
		"laid out otherwise, with a password": {
			input: "«»", origin: made(symbolic.Document, `{"password": "p\"ss\u003cw0rd", "user": "admin"}`, login),
			want:     `{fn::join: [, [{"password": , {fn::toJSON: ${db.password}}, ${app-value}]]}`,
			settings: []string{`app-value=«, "user": "admin"}»`},
		},
		"escaped otherwise": {
			input: "«»", origin: made(symbolic.Document, `["p\"ss<w0rd"]`, list(secret)), want: "${app-value}", frozen: []string{"db.main.password"},
			settings: []string{`app-value-base64=«` + base64.StdEncoding.EncodeToString([]byte(`["p\"ss<w0rd"]`)) + "»"},
		},
		"a secret key": {
			input: "«»", origin: made(symbolic.Document, `{"hidden":"db.internal"}`, keyed),
			want: "{fn::toJSON: {${app-value-key}: ${db.hostName}}}", settings: []string{"app-value-key=«hidden»"},
		},
		"nothing to refer to": {origin: made(symbolic.Document, `["a"]`, list(zoneA)), want: `["a"]`, frozen: []string{"db.main.zones[0]"}},
	})
}

func TestSettings(t *testing.T) {
	const read, unread = "data.terraform_remote_state.read/outputs/", "data.terraform_remote_state.unread/outputs/"
	token := sensitive(from(str("t0ken"), "var.token"))
	checkInputs(t, map[string]inputCase{
		"a plain output":     {origin: from(str("shop"), read+"name"), want: "${name}", settings: []string{"name=shop"}},
		"a sensitive output": {origin: from(str("a1"), read+"pin"), want: "${pin}", settings: []string{"pin=«a1»"}},
		"an assumed secret":  {origin: from(str("shop"), unread+"name"), want: "${name}", settings: []string{"name=«shop»"}},
		"an ID":              {origin: from(str("subnet-0a1b2c3d"), unread+"ids/0"), want: "${ids-0}", settings: []string{"ids-0=subnet-0a1b2c3d"}},
		"a number as text":   {origin: from(num("80"), unread+"port"), want: "{fn::toJSON: ${port}}", settings: []string{"port=80"}},
		"digits":             {origin: from(str("1"), read+"n"), want: "${n}", settings: []string{"n-base64=MQ=="}},
		"HCP's":              {origin: from(str("x"), "data.tfe_outputs.a/nonsensitive_values/n"), want: "${n}", settings: []string{"n=x"}},
		"derived from an assumed secret": {
			origin: derived(str("SHOP"), unread+"name"), want: "${app-value}", settings: []string{"app-value=«SHOP»"},
			frozen: []string{"data.terraform_remote_state.unread.outputs.name"},
		},
		"a sensitive variable, twice": {
			input: `[«"t0ken"»,«"Bearer t0ken"»]`, origin: list(token, template(str("Bearer "), token)),
			want: "[${token}, Bearer ${token}]", settings: []string{"token=«t0ken»"},
		},
		"a placeholder": {input: "«»", origin: made(symbolic.Placeholder, ""), want: "${app-value}", settings: []string{"app-value=«»"}},
	})
}

func TestWhatIsPlainlyAnID(t *testing.T) {
	for text, isID := range map[string]bool{
		"arn:aws:s3:::logs": true, "vpc-0123456789abcdef0": true, "10.0.0.0/16": true, "2001:db8::1": true, "db.example.com:5432": true,
		"eu-west-1a": true, "projects/p/global/networks/n": true, "/subscriptions/00000000-0000-0000-0000-000000000003/resourceGroups/g": true,
		"hunter2": false, "0f8fad5b-d9cb-469f-a165-70867728950e": false, "https://user:pw@example.com": false, "eyJh.eyJz.SflK": false,
		"key-0123456789abcdef0123456789abcdef": false, "https://hooks.example.com/T0/B0/x": false,
	} {
		app := user(strconv.Quote(text), from(str(text), "data.terraform_remote_state.unread/outputs/x"))
		testkit.ExpectEqual(t, text, !generate(t, links.Input{Instances: []*links.Instance{app}}).stack.HasSecrets, isID)
	}
}

func TestReferencesAreDependencies(t *testing.T) {
	db, app := database(), user(`"db.internal"`, host)
	generate(t, links.Input{Instances: []*links.Instance{db, app}})
	testkit.ExpectEqual(t, "a dependency", slices.Equal(app.Resource.Dependencies, []*graph.Resource{db.Resource}), true)
	got := app.Resource.PropertyDependencies
	testkit.ExpectEqual(t, "of the property", len(got) == 1 && got[0].Property == "value" && slices.Equal(got[0].On, app.Resource.Dependencies), true)
}

func TestAReferenceIsFrozenWithItsDroppedDependency(t *testing.T) {
	app := user(`"db.internal"`, host)
	linker := links.Resolve(links.Input{Instances: []*links.Instance{database(), app}, Secrecy: secrecy{}})
	app.Resource.Dependencies = nil
	linker.Finish()
	testkit.ExpectEqual(t, "frozen", app.Frozen, []report.FrozenLink{{Property: "value", Source: "db.main.host_name"}})
	testkit.ExpectEqual(t, "constant", app.Resource.InputsExpr.IsConstant() && app.Resource.PropertyDependencies == nil, true)
}

func TestANativeResourceStoresWhatItsProgramSends(t *testing.T) {
	app := user(`{"a":"shop"}`, object(map[string]value{"a": from(str("shop"), "data.terraform_remote_state.unread/outputs/name")}))
	app.Native = true
	generate(t, links.Input{Instances: []*links.Instance{app}})
	testkit.ExpectEqual(t, "inputs", string(app.Resource.Inputs), string(marked(`{"value":{"a":«"shop"»}}`)))
}

func TestOutputs(t *testing.T) {
	origins := object(map[string]value{"host": host, "same": str("db-123"), "zone": zoneA})
	outputs := marked(`{"host":"db.internal","same":"db-123","zone":"a","undeclared":"db-123"}`)
	p := generate(t, links.Input{Instances: []*links.Instance{database()}, Outputs: outputs, OutputOrigins: &origins})
	for name, want := range map[string]string{"host": "${db.hostName}", "same": "db-123", "zone": "a", "undeclared": "${db.id}"} {
		testkit.ExpectEqual(t, name, flat(p.Outputs[name]), want)
	}
	testkit.ExpectEqual(t, "frozen", p.stack.FrozenOutputs, []report.FrozenLink{{Property: "zone", Source: "db.main.zones[0]"}})
}

func TestTriggers(t *testing.T) {
	for _, c := range []struct {
		link, own, program, stored string
		frozen                     []string
	}{
		{link: "db.main", program: "[${db.id}, ${db.tier}]", stored: `["db-123","2"]`},
		{link: "db.main/password", program: "[${db.password}]", stored: `[«"p\"ss<w0rd"»]`},
		{link: "db.main/zones", program: "[{fn::toJSON: ${db.zones}}]", stored: `["[\"a\",\"b\"]"]`},
		{link: "db.main/port", own: `"db.internal"`, program: "[${db.hostName}, ${db.port}]", stored: `["db.internal",5432]`},
		{link: "db.other", frozen: []string{"db.other"}},
	} {
		app := user(`"x"`, str("x"))
		app.TriggeredBy = []symbolic.Link{link(c.link)}
		if c.own != "" {
			app.Resource.ReplacementTrigger, app.TriggerOrigins = marked(c.own), &host
		}
		options := generate(t, links.Input{Instances: []*links.Instance{database(), app}}).Resources["app"].Options
		testkit.ExpectEqual(t, c.link+" in the program", flat(options["replacementTrigger"]), c.program)
		testkit.ExpectEqual(t, c.link+" in the checkpoint", string(app.Resource.ReplacementTrigger), string(marked(c.stored)))
		testkit.ExpectEqual(t, c.link+" comes first", flat(options["dependsOn"]) == "[${db}]", c.frozen == nil)
		testkit.ExpectEqual(t, c.link+" is frozen", sources(app.Frozen), c.frozen)
	}
}
