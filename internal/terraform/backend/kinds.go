package backend

import (
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// kinds contains the supported backends, keyed by the label of the backend block.
var kinds = map[string]kind{
	Local:         localKind,
	"s3":          s3Kind,
	"gcs":         gcsKind,
	"azurerm":     azureKind,
	"azure":       azureKind,
	"http":        httpKind,
	backendRemote: remoteKind,
	backendCloud:  cloudKind,
}

// kind describes one backend type.
type kind struct {
	// resolveRoot converts the settings to the default workspace's location.
	resolveRoot func(Backend) (location.Location, error)
	settings    knownSettings
	// variables are the fallback environment variables of each setting. A Terragrunt unit may set them.
	variables map[string][]string
}

// GetFallbackVariables returns the fallback environment variables of each setting, highest precedence first.
func (b Backend) GetFallbackVariables() map[string][]string { return kinds[b.Kind].variables }
