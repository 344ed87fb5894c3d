package workspace

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// readHCLPackages reads the package descriptors that `pulumi install` wrote for the Pulumi HCL project in dir.
func readHCLPackages(dir string) (packages []report.Package, err error) {
	// The pattern is valid.
	files, _ := fs.Glob(os.DirFS(dir), "sdks/*/hcl.sdk.json")
	for _, file := range files {
		path := filepath.Join(dir, filepath.FromSlash(file))
		p, err := readDescriptor(path)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w. Run `pulumi install` to write it again", path, err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}

func readDescriptor(path string) (p report.Package, err error) {
	text, err := fileio.ReadFile(path)
	if err != nil {
		return p, err
	}
	var descriptor sdk.PackageDescriptor
	if err := json.Unmarshal(codec.DecodeText(text), &descriptor); err != nil {
		return p, err
	}
	p = report.Package{Name: descriptor.Name, DownloadURL: descriptor.PluginDownloadURL}
	if descriptor.Version != nil {
		p.Version = descriptor.Version.String()
	}
	if descriptor.Parameterization == nil || descriptor.Name != graph.DynamicBridgePlugin {
		return p, nil
	}
	value, err := graph.ParseBridgeParameter(descriptor.Parameterization.Value)
	p.BridgeVersion, p.Provider = p.Version, value.GetProviderSource()
	p.Name, p.Version = descriptor.Parameterization.Name, descriptor.Parameterization.Version.String()
	return p, err
}
