package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfplugin"
)

// lab is the directory into which lab/catalog.sh installs providers and SDKs.
type lab string

// findProviderBinary returns the path of a provider's binary.
func (l lab) findProviderBinary(p pin) (string, error) {
	for _, environment := range []string{"main", "catalog"} {
		binary := filepath.Join(string(l), "conda", environment, "plugins", p.formatMirrorAddress(), p.Version, runtime.GOOS+"_"+runtime.GOARCH,
			"terraform-provider-"+p.getProviderName()+"_v"+p.Version)
		if _, err := os.Stat(binary); err == nil {
			return binary, nil
		}
	}
	return "", fmt.Errorf("%s %s is not installed in %s: run lab/catalog.sh", p.Source, p.Version, l)
}

func (l lab) readSDK(p pin) (*SDKPackage, error) {
	tarball, err := os.ReadFile(filepath.Join(string(l), "npm", p.formatTarballName()))
	if err != nil {
		return nil, err
	}
	return ReadSDK(bytes.NewReader(tarball))
}

// fetchSchemas starts binary, a release of the provider p, and requests its schemas.
func fetchSchemas(ctx context.Context, p pin, binary string, env []string) (Provider, error) {
	process, err := tfplugin.Start(ctx, binary, env)
	if err != nil {
		return Provider{}, err
	}
	defer process.Stop()
	source, err := process.GetSchema(ctx)
	if err != nil {
		return Provider{}, err
	}
	provider := Provider{Name: p.getProviderName(), Config: schema.ConvertTerraformSchema(source.ConfigSchema), Resources: map[string]*schema.Resource{}}
	for tfType, s := range source.ResourceSchemas {
		provider.Resources[tfType] = schema.ConvertTerraformSchema(s)
	}
	return provider, nil
}
