package graph

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DynamicBridgePlugin is the name of the dynamic bridge's plugin.
const DynamicBridgePlugin = "terraform-provider"

// BridgeParameter is the parameterization value that the dynamic bridge derives from its arguments.
type BridgeParameter struct {
	Remote struct {
		URL     string `json:"url"`
		Version string `json:"version"`
	} `json:"remote,omitzero"`
	Local struct {
		Path string `json:"path"`
	} `json:"local,omitzero"`
	Includes     []string `json:"includes,omitempty"`
	Excludes     []string `json:"excludes,omitempty"`
	ProviderName string   `json:"providerName,omitzero"`
}

// ParseBridgeParameter decodes the JSON in text.
func ParseBridgeParameter(text []byte) (v BridgeParameter, err error) {
	err = json.Unmarshal(text, &v)
	return v, err
}

// GetProviderSource returns the Terraform provider's address or path.
func (v BridgeParameter) GetProviderSource() string { return cmp.Or(v.Remote.URL, v.Local.Path) }

// EncodeJSON encodes v in the dynamic bridge's format.
func (v BridgeParameter) EncodeJSON() []byte {
	// Strings always encode.
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	return text
}
