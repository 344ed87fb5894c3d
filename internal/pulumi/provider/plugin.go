package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
)

// pluginTimeout is long enough for the dynamic bridge to download a large provider.
const pluginTimeout = 5 * time.Minute

// Plugin is an installed resource plugin.
type Plugin struct {
	Name, Version string
	// Provider and ProviderVersion specify the Terraform provider that the dynamic bridge runs.
	Provider, ProviderVersion string
}

func (p Plugin) String() string { return p.Name + "@" + p.Version }

// isValidPluginName prevents path traversal out of the plugin directory.
func isValidPluginName(text string) bool {
	return regexp.MustCompile(`^[\pL\pN_-]+$`).MatchString(text)
}

func (p Plugin) findExecutable() (string, error) {
	if _, err := semver.Parse(p.Version); err != nil || !isValidPluginName(p.Name) {
		return "", fmt.Errorf("%q is not a plugin's name and exact version, such as aws@7.31.0", p)
	}
	dir, err := workspace.GetPluginDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "resource-"+p.Name+"-v"+p.Version, "pulumi-resource-"+p.Name)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the plugin %s is not installed. Run `pulumi plugin install resource %s %s`", p, p.Name, p.Version)
	}
	return path, nil
}

// ListInstalledVersions returns the stable versions of a resource plugin that are installed.
func ListInstalledVersions(name string) (versions []string) {
	// An unreadable directory contains no plugin that LoadMapping could run.
	installed, _ := workspace.GetPlugins()
	for _, info := range installed {
		if info.Kind == apitype.ResourcePlugin && info.Name == name && info.Version != nil && len(info.Version.Pre) == 0 {
			versions = append(versions, info.Version.String())
		}
	}
	return versions
}

// IsAvailable reports whether the plugin is installed or its mapping is cached.
func (p Plugin) IsAvailable() bool {
	_, notInstalled := p.findExecutable()
	return notInstalled == nil || p.getCacheEntry().Exists()
}

func (p Plugin) getCacheEntry() fileio.CacheEntry {
	if p.Provider != "" && p.ProviderVersion == "" {
		// The mapping of an unpinned provider can change, so it is not cached.
		return fileio.CacheEntry{}
	}
	return fileio.GetCacheEntry(p.Name, p.Version, p.Provider, p.ProviderVersion)
}

// LoadMapping returns the plugin's mapping as JSON, from the cache or else from the plugin.
// timeout limits the plugin's startup and each request. If it is 0, pluginTimeout applies.
func (p Plugin) LoadMapping(ctx context.Context, timeout time.Duration) ([]byte, error) {
	return p.getCacheEntry().GetOrFetch(func() ([]byte, error) {
		path, err := p.findExecutable()
		if err != nil {
			return nil, err
		}
		timeout = cmp.Or(timeout, pluginTimeout)
		data, err := p.requestMapping(ctx, path, timeout)
		if errors.Is(err, ErrTimeout) {
			err = fmt.Errorf("the process did not respond within %s, the limit that --timeout sets", timeout)
		}
		if err != nil {
			return nil, fmt.Errorf("the plugin %s returned no mapping: %w. "+
				"Pass the output of `tofu providers schema -json` as --mapping instead", p, err)
		}
		return data, nil
	})
}

func (p Plugin) requestMapping(ctx context.Context, path string, timeout time.Duration) ([]byte, error) {
	// The dynamic bridge resolves a provider's relative path from its working directory.
	process, err := StartProcess(ctx, path, ".", timeout)
	if err != nil {
		return nil, err
	}
	defer process.Stop()
	var args []string
	if p.Provider != "" {
		args = append(args, p.Provider)
		if p.ProviderVersion != "" {
			args = append(args, p.ProviderVersion)
		}
	}
	data, err := process.callGetMapping(ctx, args)
	if err == nil && len(data) == 0 {
		err = errors.New("the plugin is not built from a Terraform provider")
	}
	return data, err
}

// callGetMapping returns the plugin's Terraform mapping, or nil if it has none. args parameterize the plugin, unless they are empty.
func (p *Process) callGetMapping(ctx context.Context, args []string) ([]byte, error) {
	if len(args) > 0 {
		parameters := &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}}
		if _, err := invokeRPC(ctx, p, p.client.Parameterize, &pulumirpc.ParameterizeRequest{Parameters: parameters}); err != nil {
			return nil, err
		}
	}
	// Plugin Framework providers reject any provider name except their own, so the request omits it.
	response, err := invokeRPC(ctx, p, p.client.GetMapping, &pulumirpc.GetMappingRequest{Key: "terraform"})
	if errors.Is(err, errUnimplemented) {
		return nil, nil
	}
	return response.GetData(), err
}
