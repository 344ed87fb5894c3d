package configured

import (
	"context"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// resolveSecrets returns result with Secrets set. It evaluates again if a sensitive argument shows that a variable is secret.
func (e *evaluator) resolveSecrets(ctx context.Context, result *EvaluatedConfig) *EvaluatedConfig {
	c := secretCollector{classifier: e.classifier, variables: result.variables}
	for i, o := range result.objects {
		if stored := &e.State.Objects[i]; o.instance != nil {
			c.inspectArgument(&o.instance.Arguments, &e.getPlan(stored.Provider.Provider, stored.Addr.Type).Schema.Type)
		}
	}
	if len(e.classifier.secretTexts) > 0 {
		result = e.evaluateWithVariables(ctx, result.sources)
	}
	for i := range result.objects {
		if o := &result.objects[i]; o.instance != nil {
			c.markFallbacks(o, &e.State.Objects[i])
		}
	}
	// Provider settings have no sensitivity marks, so they are secret only if they contain a known secret.
	for _, provider := range result.evaluation.CollectFacts().Providers {
		provider.Origins.Walk(func(v *symbolic.Value) {
			if v.Kind == symbolic.String && v.Sensitive && !c.IsPublic(v.Text, false) {
				c.secrets = append(c.secrets, secretscan.Secret{Text: v.Text})
			}
		})
	}
	// An output may read a file that no resource does.
	for _, output := range e.State.Outputs {
		result.evaluation.EvaluateOutput(output.Name)
	}
	for _, secret := range append(c.secrets, result.evaluation.ListSecrets()...) {
		result.Secrets = statesecrets.AppendSecretAndParts(result.Secrets, secret)
	}
	return result
}

// secretCollector finds the secrets that can be detected only by combining arguments, schema and state.
type secretCollector struct {
	*classifier
	variables *variableChecker
	secrets   []secretscan.Secret
}

// inspectArgument collects the credentials in v, and the variables that its sensitive attributes receive. valueType may be nil.
func (c *secretCollector) inspectArgument(v *symbolic.Value, valueType *schema.Type) {
	if v.Kind == symbolic.String {
		// The state may have only a hash of the argument.
		c.secrets = append(c.secrets, secretscan.FindCredentials(v.Text)...)
	}
	for i := range v.Children {
		child, childType := &v.Children[i], valueType
		if valueType != nil && v.Kind == symbolic.Object {
			childType = nil
			if attribute := valueType.UnwrapCollections().Attribute(child.Name); attribute != nil {
				childType = &attribute.Type
				if attribute.Sensitive || attribute.IsWriteOnly() {
					c.addSecretVariables(child, child.Name, true)
				}
			}
		}
		c.inspectArgument(child, childType)
	}
}

// addSecretVariables collects the variable that is the whole of the sensitive argument v, and those inside it that are named as credentials.
func (c *secretCollector) addSecretVariables(v *symbolic.Value, name string, isWhole bool) {
	if v.Origin != nil && v.Origin.Link.Variable != "" {
		isCredential := secretscan.IsCredentialName(name) || slices.ContainsFunc(v.Origin.Link.Path, secretscan.IsCredentialName)
		if isWhole || isCredential {
			c.addSecretText(v, isCredential)
		}
	}
	for _, variable := range v.Variables {
		if secretscan.IsCredentialName(variable) {
			c.addSecretText(&c.variables.getVariable(variable).Value, true)
		}
	}
	for i := range v.Children {
		c.addSecretVariables(&v.Children[i], v.Children[i].Name, false)
	}
	if v.Origin != nil {
		for i := range v.Origin.Parts {
			c.addSecretVariables(&v.Origin.Parts[i], "", false)
		}
	}
}

func (c *secretCollector) addSecretText(v *symbolic.Value, isCredential bool) {
	if v.Kind == symbolic.String && v.Text != "" && !v.Sensitive && !c.secretTexts[v.Text] && !c.IsPublic(v.Text, isCredential) {
		c.secretTexts[v.Text] = true
		c.secrets = append(c.secrets, secretscan.Secret{Text: v.Text, Credential: isCredential})
	}
}
