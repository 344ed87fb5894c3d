package load

import (
	"context"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfplugin"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// queryInstalledProviders requests the schemas of the providers in inUse that need one. It runs no other provider.
func (l *Loader) queryInstalledProviders(
	ctx context.Context, directory terraformDirectory, opts convert.Options, inUse []addr.Provider,
) (found foundMappings, diags diag.List) {
	for _, t := range chooseTargets(inUse, opts) {
		if !t.NeedsSchema() {
			continue
		}
		mappings, err := l.queryProviderSchema(ctx, directory, t.Terraform)
		found.mappings = append(found.mappings, mappings...)
		if err != nil && t.Mapping != nil && !t.IsDynamic() {
			// The catalog may cover every configured argument. Otherwise the conversion reports the plugin to install.
			continue
		}
		if !diags.CheckError(report.CodeInstalledProvider, err) && opts.Partial && t.Mapping == nil {
			// The provider's instances then fail because they have no mapping, and the others are converted.
			diags[len(diags)-1].Severity = report.SeverityWarning
		}
	}
	return found, diags
}

func (l *Loader) queryProviderSchema(ctx context.Context, directory terraformDirectory, source addr.Provider) ([]*providers.Mapping, error) {
	provider, err := tfplugin.FindInstalledProvider(source, directory.lock, directory.dataDir)
	if err != nil {
		return nil, err
	}
	return l.schemas.Get(provider.Release, func() ([]*providers.Mapping, error) {
		data, err := provider.LoadSchema(ctx, l.PluginTimeout)
		if err != nil {
			return nil, err
		}
		return providers.Parse(data)
	})
}
