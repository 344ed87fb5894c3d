// Package provider launches Pulumi resource plugins, and requests their mappings and previews as the engine does.
package provider

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/phrase"
)

// engineInputsKey is the key of a provider resource's engine-only inputs.
const engineInputsKey = "__internal"

// Package identifies the plugin that implements a provider resource.
type Package struct {
	Name, Version string
	// Plugin and PluginVersion differ from Name and Version for a parameterized plugin. Parameter then selects the package.
	Plugin, PluginVersion string
	Parameter             []byte
	DownloadURL           string
}

// ParsePackage derives the Package from a provider resource's type and inputs.
func ParsePackage(providerType string, inputs *jsontree.Node) (Package, error) {
	internal := inputs.GetMember(engineInputsKey)
	p := Package{Name: strings.TrimPrefix(providerType, graph.ProviderTypePrefix), Version: inputs.GetMember("version").Text()}
	p.Plugin, p.PluginVersion = cmp.Or(internal.GetMember("name").Text(), p.Name), p.Version
	p.DownloadURL = internal.GetMember("pluginDownloadURL").Text()
	if encoded := internal.GetMember("parameterization").Text(); encoded != "" {
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return p, errors.New("the provider's parameterization is not valid base64")
		}
		p.Parameter, p.PluginVersion = decoded, internal.GetMember("version").Text()
	}
	if _, err := semver.ParseTolerant(p.PluginVersion); err != nil && p.PluginVersion != "" {
		return p, fmt.Errorf("the plugin version %.40q is not a semantic version", p.PluginVersion)
	}
	if p.Plugin == "" || strings.ContainsAny(p.Plugin, `/\`) {
		return p, fmt.Errorf("%.40q is not the name of a plugin", p.Plugin)
	}
	return p, nil
}

// NotInstalledError reports a plugin or a Terraform provider that is not installed.
type NotInstalledError struct{ Subject, Remedy string }

func (m *NotInstalledError) Error() string { return m.Subject + " is not installed" }

// LocateExecutable returns the executable that the engine would run in the project directory dir. Its error is a *NotInstalledError.
func (p Package) LocateExecutable(ctx context.Context, dir string) (string, error) {
	desired := workspace.PluginDescriptor{Name: p.Plugin, Kind: apitype.ResourcePlugin}
	install := []string{"pulumi", "plugin", "install", "resource", p.Plugin}
	if version, err := semver.ParseTolerant(p.PluginVersion); err == nil {
		desired.Version, install = &version, append(install, p.PluginVersion)
	}
	if p.DownloadURL != "" {
		install = append(install, "--server", p.DownloadURL)
	}
	silent := diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never})
	path, err := workspace.GetPluginPath(ctx, silent, desired, nil)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", &NotInstalledError{strings.TrimSpace("The plugin " + p.Plugin + " " + p.PluginVersion), "Run `" + phrase.FormatCommand(install...) + "`."}
	}
	return path, p.findTerraformProvider(dir)
}

// parseBridgeParameter returns the dynamic bridge's parameter, or the zero value for any other plugin.
func (p Package) parseBridgeParameter() (value graph.BridgeParameter) {
	if p.Plugin == graph.DynamicBridgePlugin {
		// The plugin itself reports a malformed parameter.
		value, _ = graph.ParseBridgeParameter(p.Parameter)
	}
	return value
}

// GetLocalProviderPath returns the path of the dynamic bridge's Terraform provider, or "" if the parameter specifies no local path.
func (p Package) GetLocalProviderPath() string { return p.parseBridgeParameter().Local.Path }

// findTerraformProvider checks that the provider is at its local path or in the dynamic bridge's cache, since the bridge would download it.
func (p Package) findTerraformProvider(dir string) error {
	if path := p.GetLocalProviderPath(); path != "" {
		found := path
		if !filepath.IsAbs(path) {
			found = filepath.Join(dir, path)
		}
		if _, err := os.Stat(found); err != nil {
			return &NotInstalledError{"The Terraform provider " + path, "Install it at that path. A relative path is resolved from the project directory, which --to specifies."}
		}
		return nil
	}
	remote := p.parseBridgeParameter().Remote
	source, version := remote.URL, remote.Version
	if source == "" {
		return nil
	}
	cache := os.Getenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR")
	if cache == "" {
		// The plugin was found, so Pulumi's home directory resolves without error.
		cache, _ = workspace.GetPulumiPath("dynamic_tf_plugins")
	}
	if _, err := os.Stat(filepath.Join(cache, strings.ToLower(source), version, runtime.GOOS+"_"+runtime.GOARCH)); err != nil {
		fetch := phrase.FormatCommand("pulumi", "package", "get-mapping", "terraform", p.Plugin+"@"+p.PluginVersion, "",
			"--out", os.DevNull, "--", source, version)
		return &NotInstalledError{
			"The dynamic bridge's copy of " + source + " " + version,
			"Run `pulumi install` in the program's directory. Without a program, run `" + fetch + "`.",
		}
	}
	return nil
}
