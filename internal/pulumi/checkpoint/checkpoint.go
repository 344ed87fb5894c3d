// Package checkpoint reads and writes the deployment format of `pulumi stack export` and `pulumi stack import`.
package checkpoint

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/snapshot"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// Checkpoint is a deployment.
type Checkpoint struct {
	Resources []*graph.Resource
	Manager   *SecretsManager
	// Encrypted is set if a resource that was read contains ciphertext, which only Manager can decrypt.
	Encrypted bool
	Notes     Notes

	features []string
	manifest []byte
	// unknownMembers contains the deployment's uninterpreted JSON members, each preceded by a comma.
	unknownMembers []byte
}

// SecretsManager is a deployment's secrets_providers block.
type SecretsManager struct {
	Type  string         `json:"type"`
	State jsontext.Value `json:"state,omitzero"`
}

// ServiceManagerType is the type of the secrets manager whose key is stored in Pulumi Cloud.
const ServiceManagerType = "service"

type passphraseState struct {
	Salt string `json:"salt"`
}

// NewPassphraseManager returns the manager of a stack file's encryptionsalt.
func NewPassphraseManager(salt string) *SecretsManager {
	state, _ := json.Marshal(passphraseState{salt}, jsontext.AllowInvalidUTF8(true))
	return &SecretsManager{Type: "passphrase", State: state}
}

// Salt returns the salt of a passphrase manager, or "" for any other.
func (m *SecretsManager) Salt() string {
	var state passphraseState
	if m == nil || m.Type != "passphrase" || json.Unmarshal(m.State, &state) != nil {
		return ""
	}
	return state.Salt
}

// MergeFeatures returns a copy of c that also declares the features of other.
func (c *Checkpoint) MergeFeatures(other *Checkpoint) *Checkpoint {
	joined := *c
	joined.features = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.features, other.features))))
	return &joined
}

// HasSecrets reports whether any resource contains an unencrypted secret.
func (c *Checkpoint) HasSecrets() bool {
	return slices.ContainsFunc(c.Resources, (*graph.Resource).HasSecrets)
}

// VerifyIntegrity runs Pulumi's own integrity check, which reads no inputs or outputs.
func (c *Checkpoint) VerifyIntegrity() error {
	skeleton := make([]apitype.ResourceV3, len(c.Resources))
	references := providerReferences{}
	for i, r := range c.Resources {
		entry := &skeleton[i]
		entry.URN, entry.Type, entry.ID = resource.URN(r.URN), tokens.Type(r.Type), resource.ID(r.ID)
		entry.Custom, entry.Delete, entry.Provider = isCustom(r), r.Delete, references.getReference(r.Provider)
		if r.Parent != nil {
			entry.Parent = resource.URN(r.Parent.URN)
		}
		entry.Dependencies = make([]resource.URN, 0, len(r.Dependencies)+len(r.After))
		for _, earlier := range [...][]*graph.Resource{r.Dependencies, r.After} {
			for _, other := range earlier {
				entry.Dependencies = append(entry.Dependencies, resource.URN(other.URN))
			}
		}
	}
	return snapshot.VerifyIntegrity(&apitype.DeploymentV3{Resources: skeleton})
}

func isCustom(r *graph.Resource) bool { return r.Kind == graph.Custom || r.Kind == graph.Provider }

// providerReferences caches the "URN::ID" reference of each provider.
type providerReferences map[*graph.Resource]string

func (p providerReferences) getReference(provider *graph.Resource) string {
	if provider != nil && p[provider] == "" {
		p[provider] = provider.URN + "::" + provider.ID
	}
	return p[provider]
}
