package convert

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/target"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/naming"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/checkpoint"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// baseResources indexes the base's resources that a program declares, with plaintext secrets. A nil pointer is an empty index.
type baseResources struct {
	byURN map[string]*graph.Resource
	root  *graph.Resource
}

// readEarlierWaves returns the resources of the base, or nil if a program cannot declare all of them.
func (r *Result) readEarlierWaves(s Secrets) (*baseResources, diag.List) {
	count := 0
	for _, res := range r.stack.checkpoint.Resources {
		if res.FromCheckpoint && isManaged(res) {
			count++
		}
	}
	if count == 0 {
		return nil, nil
	}
	var decrypt checkpoint.Cipher
	if salt := r.stack.checkpoint.Manager.Salt(); salt != "" && s.Passphrase != nil {
		decrypt = func(ciphertext string) (string, error) { return s.Passphrase.Decrypt(salt, ciphertext) }
	}
	var diags diag.List
	base, err := checkpoint.Read(r.opts.Base, decrypt)
	if reason := r.explainUnsupportedBase(base, err); reason != "" {
		diags.Warnf(report.CodeProgramPartial, "", "The program declares only the resources of this run, and would delete the stack's others, because %s. "+
			"Copy its resources and configuration into the stack's own program.", reason)
		return nil, diags
	}
	diags.Warnf(report.CodeProgramEarlierWaves, "", "The program also declares the %s that the stack has already, with the inputs that are stored there. "+
		"Compare them with the stack's current program, and copy your own edits and any deleteBeforeReplace option.", phrase.FormatCount(count, "resource"))
	w := &baseResources{byURN: naming.IndexByURN(base.Resources)}
	if i := slices.IndexFunc(base.Resources, func(res *graph.Resource) bool { return res.Kind == graph.Stack }); i >= 0 {
		w.root = base.Resources[i]
	}
	return w, diags
}

// isManaged is false for a resource that is only read, or that is pending deletion.
func isManaged(res *graph.Resource) bool {
	return res.Kind == graph.Custom && !res.Delete && res.GetUnknownMember("external").Text() != "true"
}

// explainUnsupportedBase returns the reason why a program cannot declare base, or "". err is the error from reading base.
func (r *Result) explainUnsupportedBase(base *checkpoint.Checkpoint, err error) string {
	if err != nil {
		return "the base's secrets cannot be decrypted"
	}
	isSpecial := func(n *jsontree.Node) bool {
		return n.GetMember(secretjson.SignatureKey) != nil && !secretjson.IsEnvelope(n) && findAssetPath(n) == nil
	}
	for _, res := range base.Resources {
		needed := *res
		if res.Kind != graph.Stack {
			needed.Outputs = nil
		}
		switch {
		case needed.HasCiphertext():
			return "the base's secrets are encrypted: export it with --show-secrets"
		case res.Kind == graph.Component && runtimes[r.opts.Language] == "yaml":
			return "YAML cannot declare the base's components"
		case isManaged(res) && (res.Provider == nil || res.Inputs.Parse().ContainsFunc(isSpecial)):
			return "the base has a resource with no provider, or with a file or a resource as an input"
		}
	}
	return ""
}

// findAssetPath returns the path from which a program makes the asset n, or nil if n is no asset of a file.
func findAssetPath(n *jsontree.Node) *jsontree.Node {
	if !secretjson.IsAsset(n) {
		return nil
	}
	return n.GetMember("path")
}

// getStoredResource returns the base's version of res, with its inputs and options. It returns nil unless res is a provider or is managed.
func (w *baseResources) getStoredResource(res *graph.Resource) *graph.Resource {
	if w == nil || !res.FromCheckpoint || res.Kind != graph.Provider && !isManaged(res) {
		return nil
	}
	stored := *w.byURN[res.URN]
	if inputs := stored.Inputs.Parse(); inputs != nil {
		inputs.Walk(func(n *jsontree.Node) {
			if path := findAssetPath(n); path != nil {
				n.Kind, n.Raw, n.Children = path.Kind, path.Raw, nil
			}
			n.Children = slices.DeleteFunc(n.Children, func(member jsontree.Node) bool { return string(member.Key) == `"__defaults"` })
		})
		stored.Inputs = secretjson.MarkEnvelopes(inputs)
	}
	for _, path := range stored.GetUnknownMember("ignoreChanges").Elements() {
		stored.IgnoreChanges = append(stored.IgnoreChanges, path.Text())
	}
	for _, name := range stored.GetUnknownMember("additionalSecretOutputs").Elements() {
		stored.AdditionalSecretOutputs = append(stored.AdditionalSecretOutputs, name.Text())
	}
	if trigger := stored.GetUnknownMember("replacementTrigger"); !trigger.IsNull() {
		stored.ReplacementTrigger = secretjson.MarkEnvelopes(trigger)
	}
	// Without the member, there are no timeouts.
	_ = json.Unmarshal(stored.GetUnknownMember("customTimeouts").AppendTo(nil), &stored.Timeouts)
	return &stored
}

func (w *baseResources) getOutputs() secretjson.Text {
	if w == nil || w.root == nil {
		return nil
	}
	return w.root.Outputs
}

// findTerraformType infers the Terraform type from token, and returns it only if t maps it back to token.
func findTerraformType(t *target.Target, token string) (string, *schema.Type) {
	module, _, _ := strings.Cut(token[strings.Index(token, ":")+1:], "/")
	name := schema.ToSnakeCase(token[strings.LastIndex(token, ":")+1:])
	for _, rest := range []string{name, module + "_" + name} {
		tfType := t.Terraform.Type + "_" + rest
		if plan, _ := t.GetPlan(tfType, ""); plan != nil && plan.Schema.Token == token {
			return tfType, &plan.Schema.Type
		}
	}
	return "", nil
}
