package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/migrate/finding"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
)

// identifierProperties are the outputs that identify an object, besides its ID.
var identifierProperties = []string{graph.ARNProperty, "selfLink"}

// scopeNames are the components of an identifier that a provider's configuration selects, in order of precedence.
var scopeNames = []string{"partition", "account", "subscription", "project", "region", "zone"}

// identifier is an ID, an ARN or a self link, split into its scopes and the remainder.
type identifier struct {
	scopes    map[string]string
	remainder string
}

// parseIdentifier discards what providers normalize: letter case, and the host and API version of a self link.
func parseIdentifier(text string) identifier {
	text = strings.ToLower(text)
	if parts := strings.SplitN(text, ":", 6); len(parts) == 6 && parts[0] == "arn" {
		return identifier{map[string]string{"partition": parts[1], "region": parts[3], "account": parts[4]}, parts[2] + ":" + parts[5]}
	}
	if _, path, found := strings.Cut(text, "/projects/"); found && strings.HasPrefix(text, "https://") {
		text = "projects/" + path
	}
	scopes, segments := map[string]string{}, strings.Split(text, "/")
	for i := 0; i+1 < len(segments); i++ {
		if name, isPlural := strings.CutSuffix(segments[i], "s"); isPlural && slices.Contains(scopeNames, name) && scopes[name] == "" {
			scopes[name] = segments[i+1]
		}
	}
	return identifier{scopes, text}
}

// findChangedScope returns the first scope for which both identifiers have a value, and the values differ, or "".
func findChangedScope(stored, live identifier) string {
	for _, name := range scopeNames {
		if before, after := stored.scopes[name], live.scopes[name]; before != "" && after != "" && before != after {
			return name
		}
	}
	return ""
}

// checkIdentifiers reports whether a refresh step read the stored object, and adds a finding if it did not.
func (c *verification) checkIdentifiers(step preview.Step) bool {
	var f *finding.Finding
	for _, property := range append([]string{"id"}, identifierProperties...) {
		before, after := getIdentifier(step.Old, property), getIdentifier(step.New, property)
		if before == "" || after == "" {
			continue
		}
		stored, live := parseIdentifier(before), parseIdentifier(after)
		if scope := findChangedScope(stored, live); scope != "" {
			f = &finding.Finding{
				Property: property, Remedy: c.getScopeRemedy(step, scope, live.scopes[scope]),
				Cause: fmt.Sprintf("The resource is stored in the %s %s, but its provider read an object in the %[1]s %[3]s, which an update would overwrite.",
					scope, stored.scopes[scope], live.scopes[scope]),
			}
			break
		}
		if f == nil && stored.remainder != live.remainder {
			f = &finding.Finding{
				Property: property, Cause: "The provider read an object whose identifier differs from the stored one, which an update would overwrite.",
				Remedy: fmt.Sprintf("Check the credentials and the settings of %s. If it is the same object, run `tofu apply -refresh-only`, and convert again.",
					c.getAddress(step.New.ProviderURN())),
			}
		}
	}
	if f == nil {
		return true
	}
	f.Code, f.Address, f.Field = report.CodeIdentifierMismatch, c.getAddress(step.URN), finding.GetAttributeName(step.Old, f.Property)
	// An address alone accepts changes to the stored object, never to another one.
	if c.allow.HasCode(f.Address, step.URN, f.Code) {
		c.addFinding(f.MarkAllowed())
		return true
	}
	c.addFinding(*f)
	c.unmatched[step.URN] = true
	return false
}

// getIdentifier returns "" for a value that is absent, masked or a placeholder.
func getIdentifier(state *preview.State, property string) string {
	text := state.ID
	if output := state.Outputs.GetMember(property); property != "id" {
		text = output.Text()
		if preview.IsHidden(output) {
			return ""
		}
	}
	if !graph.IsDistinctiveID(text) {
		return ""
	}
	return text
}

// getScopeRemedy names the settings of the step's provider that contain liveValue, or else all that could select it.
func (c *verification) getScopeRemedy(step preview.Step, scope, liveValue string) string {
	urn := step.New.ProviderURN()
	var containing, others []string
	if provider := c.providerSteps[urn].New; provider != nil {
		for _, setting := range provider.Inputs.Elements() {
			switch name := string(setting.Name()); {
			case finding.IsEngineInput(name) || isPluginDefault(&setting):
			case strings.Contains(strings.ToLower(string(setting.AppendTo(nil))), liveValue):
				containing = append(containing, name)
			default:
				others = append(others, name)
			}
		}
	}
	if containing != nil {
		return fmt.Sprintf("The setting %s of the provider %s selects that %s. Convert again with the variables of Terraform's last apply, "+
			"or with --provider-config. %s", strings.Join(containing, " or "), c.getAddress(urn), scope, reimportRemedy)
	}
	return fmt.Sprintf("No setting of the provider %s contains that %s, so its credentials select it. Use the same credentials as Terraform: check %s.",
		c.getAddress(urn), scope, strings.Join(append(others, "the environment"), ", "))
}
