//go:build e2e

package e2e

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/e2e/harness"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/eval"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// rootModule is an initialized root module with a local state.
type rootModule struct {
	dir, workspace, varFile string
	// runTofu runs OpenTofu in dir and returns its output. Providers log their requests to the directory requests.
	runTofu func(requests string, args ...string) string
}

func TestEvaluatorMatchesOpenTofu(t *testing.T) {
	t.Parallel()
	withMoto := (*harness.Sandbox).WithMoto
	for _, c := range []struct {
		estate, root, workspace, varFile string
		login                            func(*harness.Sandbox, *testing.T) *harness.Sandbox
		// unknown is the number of arguments that have an ephemeral value.
		unknown int
	}{
		{estate: "shop", root: "platform", workspace: "prod", varFile: "env/prod.tfvars", login: withMoto, unknown: 1},
		{estate: "shop", root: "app", workspace: "dev", varFile: "dev.tfvars", login: withMoto},
		{estate: "google", login: (*harness.Sandbox).WithGoogle},
		{estate: "azure", login: (*harness.Sandbox).WithAzure},
		{estate: "wide", login: withMoto},
		{estate: "vpn", login: withMoto},
		{estate: "edge", login: withMoto},
	} {
		t.Run(strings.Trim(c.estate+"-"+c.root, "-"), func(t *testing.T) {
			sandbox := c.login(harness.NewSandbox(t), t)
			dir := sandbox.InitRoots(t, "../estates/"+c.estate, c.root)[c.root].Dir
			counts := compareArguments(t, rootModule{dir, c.workspace, c.varFile, func(requests string, args ...string) string {
				inWorkspace := sandbox.WithEnv("TF_WORKSPACE", c.workspace).WithEnv("TF_LOG_SDK_PROTO_DATA_DIR", requests)
				return inWorkspace.RunCommand(t, dir, harness.GetLabPath(t, "conda/main/bin/tofu"), args...).ExpectExitCode(t, 0).Stdout
			}})
			if counts["unknown"] != c.unknown {
				t.Errorf("%d arguments are unknown, expected %d", counts["unknown"], c.unknown)
			}
		})
	}
}

// TFSTATE2PULUMI_ROOTS lists initialized directories as DIR[,WORKSPACE[,VAR_FILE]], separated as in PATH.
// They are planned in place, without a refresh or a lock, and with the caller's own environment.
func TestEvaluatorMatchesOpenTofuOnExternalRoots(t *testing.T) {
	roots := filepath.SplitList(os.Getenv("TFSTATE2PULUMI_ROOTS"))
	if len(roots) == 0 {
		t.Skip("TFSTATE2PULUMI_ROOTS is not set")
	}
	for _, root := range roots {
		fields := append(strings.Split(root, ","), "", "")
		t.Run(strings.Trim(filepath.Base(fields[0])+"-"+fields[1], "-"), func(t *testing.T) {
			compareArguments(t, rootModule{fields[0], fields[1], fields[2], func(requests string, args ...string) string {
				var stderr strings.Builder
				command := exec.CommandContext(t.Context(), harness.GetLabPath(t, "conda/main/bin/tofu"), args...)
				command.Dir, command.Stderr = fields[0], &stderr
				command.Env = append(os.Environ(), "TF_WORKSPACE="+fields[1], "TF_LOG_SDK_PROTO_DATA_DIR="+requests)
				output, err := command.Output()
				if err != nil {
					t.Fatalf("tofu %s: %v\n%s", args[0], err, &stderr)
				}
				return string(output)
			}})
		})
	}
}

func (r rootModule) load(t *testing.T) (*eval.Tree, *tfstate.State) {
	t.Helper()
	absolute, err := filepath.Abs(r.dir)
	if err != nil {
		t.Fatal(err)
	}
	source := &config.Source{Files: os.DirFS("/"), Workspace: cmp.Or(r.workspace, "default")}
	if source.Dir, err = module.ResolveSymlinks(source.Files, module.JoinPath(".", absolute)); err != nil {
		t.Fatal(err)
	}
	if r.varFile != "" {
		source.Variables = []config.Variables{{Name: r.varFile, File: module.JoinPath(source.Dir, r.varFile)}}
	}
	tree, err := eval.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	stateDir := r.dir
	if r.workspace != "" {
		stateDir = filepath.Join(r.dir, "terraform.tfstate.d", r.workspace)
	}
	state, diags := tfstate.Read([]byte(harness.ReadFile(t, filepath.Join(stateDir, "terraform.tfstate"))), "")
	if problem := diags.FirstError(); problem != nil {
		t.Fatal(problem.Message)
	}
	return tree, state
}

// compareArguments compares every evaluated argument with the value that OpenTofu sends to the provider. It evaluates
// without and then with the resource schemas, and returns the counts of the second evaluation.
func compareArguments(t *testing.T, r rootModule) (counts map[string]int) {
	t.Helper()
	tree, state := r.load(t)
	requests := t.TempDir()
	plan := []string{"plan", "-refresh=false", "-lock=false", "-parallelism=1", "-no-color"}
	if r.varFile != "" {
		plan = append(plan, "-var-file="+r.varFile)
	}
	r.runTofu(requests, plan...)
	schemas := harness.DecodeSchemas(t, r.runTofu(t.TempDir(), "providers", "schema", "-json"))
	sent := harness.ReadSentConfigurations(t, requests, schemas, state)

	getType := func(_ addr.Provider, resourceType string) cty.Type { return schemas[resourceType].BuildType() }
	documents := func(_ addr.Provider, dataType string) []string {
		return map[string][]string{"aws_iam_policy_document": {"json", "minified_json"}}[dataType]
	}
	for _, input := range []eval.Input{{State: state, ListDocumentAttributes: documents}, {State: state, ListDocumentAttributes: documents, GetResourceType: getType}} {
		counts = map[string]int{}
		e := tree.Evaluate(input)
		for _, o := range state.Objects {
			// A tainted object is planned without its state. The built-in terraform_data has no plugin, so no request is logged.
			if o.Addr.Data || o.Deposed != "" || o.Tainted || o.Addr.Type == "terraform_data" {
				continue
			}
			instance := e.EvaluateInstance(o.Addr)
			configuration, wasSent := sent[o.Addr.String()]
			if instance == nil || !wasSent {
				t.Errorf("%s: evaluated %t, sent %t", o.Addr, instance != nil, wasSent)
				continue
			}
			compareInstance(t, instance, configuration, schemas[o.Addr.Type], counts)
		}
		if pending := e.FindPendingChanges(); len(pending.Create)+len(pending.Destroy) > 0 || counts["agree"] == 0 {
			t.Errorf("%d arguments match, and these are pending: %v", counts["agree"], pending)
		}
		t.Logf("with types %t: %v", input.GetResourceType != nil, counts)
	}
	return counts
}

func compareInstance(t *testing.T, instance *eval.Instance, sent cty.Value, schema *harness.Block, counts map[string]int) {
	t.Helper()
	counts["instances"]++
	countLinks(&instance.Arguments, "whole", counts)
	for _, argument := range instance.Arguments.Children {
		if !sent.Type().HasAttribute(argument.Name) {
			t.Errorf("%s has no argument %s", instance.Address, argument.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sent.Type().AttributeTypes())) {
		got, expected := instance.Arguments.FindMember(name), sent.GetAttr(name)
		ignores := func(path []string) bool { return path[0] == name }
		switch reason := findUnknownReason(got); {
		case matchesSentValue(got, expected, schema.GetNestedBlock(name)) && (got == nil || got.Kind == symbolic.Null):
			counts["unset"]++
		case reason != "" && matchesSentValue(got, expected, schema.GetNestedBlock(name)):
			counts["unknown"]++
			t.Logf("%s.%s is unknown: %s", instance.Address, name, reason)
		case !expected.IsWhollyKnown():
			counts["unknown to OpenTofu"]++
		case matchesSentValue(got, expected, schema.GetNestedBlock(name)):
			counts["agree"]++
		case instance.Lifecycle.IgnoreAll || slices.ContainsFunc(instance.Lifecycle.IgnoreChanges, ignores):
			// OpenTofu sends the stored value instead of the configured one.
			counts["ignored"]++
		default:
			counts["differ"]++
			t.Errorf("%s.%s is %+v, and OpenTofu sent %#v", instance.Address, name, got, expected)
		}
	}
}

func findUnknownReason(v *symbolic.Value) (reason string) {
	if v != nil {
		v.Walk(func(part *symbolic.Value) {
			if part.Kind == symbolic.Unknown {
				reason = cmp.Or(reason, part.Text)
			}
		})
	}
	return reason
}

// countLinks counts the links to instances, grouped by the kind of their outermost enclosing origin.
func countLinks(v *symbolic.Value, within string, counts map[string]int) {
	o := v.Origin
	switch {
	case o == nil:
		for i := range v.Children {
			countLinks(&v.Children[i], within, counts)
		}
	case o.Kind == symbolic.Derived:
		counts["links: derived"] += len(o.Links)
	case o.Kind == symbolic.Whole && o.Link.Variable == "":
		counts["links: "+within]++
	default:
		if within == "whole" {
			within = [...]string{symbolic.Template: "template", symbolic.Document: "document", symbolic.Base64: "base64"}[o.Kind]
		}
		for i := range o.Parts {
			countLinks(&o.Parts[i], within, counts)
		}
	}
}

// matchesSentValue reports whether the known parts of got equal sent. block is nil unless the value consists of blocks.
func matchesSentValue(got *symbolic.Value, sent cty.Value, block *harness.Block) bool {
	t := sent.Type()
	switch {
	case !sent.IsKnown() || got != nil && got.Kind == symbolic.Unknown:
		return true
	case got == nil || got.Kind == symbolic.Null:
		return sent.IsNull() || block != nil && t.IsCollectionType() && sent.LengthInt() == 0
	case sent.IsNull():
		return false
	case got.Kind == symbolic.List && t.IsObjectType():
		return block != nil && len(got.Children) == 1 && matchesSentValue(&got.Children[0], sent, block)
	case got.Kind == symbolic.List:
		return (t.IsListType() || t.IsSetType() || t.IsTupleType()) && matchesSentElements(got.Children, sent, block)
	case got.Kind == symbolic.Object && (t.IsObjectType() || t.IsMapType() && len(got.Children) == sent.LengthInt()):
		for name, member := range sent.AsValueMap() {
			if !matchesSentValue(got.FindMember(name), member, block.GetNestedBlock(name)) {
				return false
			}
		}
		return true
	case got.Kind == symbolic.Object:
		return false
	case t == cty.Number:
		number, err := cty.ParseNumberVal(got.Text)
		return err == nil && number.Equals(sent).True()
	case t == cty.Bool:
		return got.Text == "true" && sent.True() || got.Text == "false" && sent.False()
	}
	return sent.RawEquals(cty.StringVal(got.Text))
}

func matchesSentElements(got []symbolic.Value, sent cty.Value, block *harness.Block) bool {
	elements := sent.AsValueSlice()
	same := func(a symbolic.Value, b cty.Value) bool { return matchesSentValue(&a, b, block) }
	if !sent.Type().IsSetType() {
		return slices.EqualFunc(got, elements, same)
	}
	isExtra := func(a symbolic.Value) bool {
		return !slices.ContainsFunc(elements, func(b cty.Value) bool { return same(a, b) })
	}
	isMissing := func(b cty.Value) bool {
		return !slices.ContainsFunc(got, func(a symbolic.Value) bool { return same(a, b) })
	}
	return !slices.ContainsFunc(got, isExtra) && !slices.ContainsFunc(elements, isMissing)
}
