// Package workspace reads the user's Pulumi files: the project, its stack files, the selected stack and the login.
package workspace

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"github.com/spf13/pflag"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/sdkversion"
)

// Project is a Pulumi project on disk.
type Project struct {
	Dir, Name, Runtime string
	// Packages are those of Pulumi.yaml, and those that `pulumi install` recorded for Pulumi HCL.
	Packages []report.Package
	// AlwaysRefreshes is set when every update starts with a refresh.
	AlwaysRefreshes bool

	file    string
	project *sdk.Project
	// settings is the text of a large file without its program.
	settings []byte
}

// LoadProject reads the project in dir.
func LoadProject(dir string) (*Project, error) {
	for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
		file := filepath.Join(dir, name)
		if _, err := os.Stat(file); err != nil {
			continue
		}
		project, settings, err := loadSettings(file)
		if err != nil {
			return nil, newInvalidProjectError(file, err)
		}
		p := &Project{Dir: dir, Name: string(project.Name), Runtime: project.Runtime.Name(), file: file, project: project, settings: settings}
		p.AlwaysRefreshes = project.Options != nil && project.Options.Refresh == "always"
		for _, name := range slices.Sorted(maps.Keys(project.Packages)) {
			p.Packages = append(p.Packages, parsePackageSpec(name, project.Packages[name]))
		}
		if p.Runtime == "hcl" {
			installed, err := readHCLPackages(dir)
			if p.Packages = append(p.Packages, installed...); err != nil {
				return nil, err
			}
		}
		return p, nil
	}
	return nil, fmt.Errorf("%s has no Pulumi.yaml. Specify the directory of the Pulumi project, or create one there with `pulumi new`", dir)
}

// LocateProgram returns the location of the project's source code.
func (p *Project) LocateProgram() sdkversion.Program {
	resolvePath := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(p.Dir, path)
	}
	program := sdkversion.Program{Dir: resolvePath(p.project.Main), Runtime: p.Runtime}
	if info, err := os.Stat(program.Dir); err == nil && !info.IsDir() {
		program.Dir = filepath.Dir(program.Dir)
	}
	if virtualenv, isSet := p.project.Runtime.Options()["virtualenv"].(string); isSet {
		program.Virtualenv = resolvePath(virtualenv)
	}
	return program
}

func parsePackageSpec(name string, spec sdk.PackageSpec) report.Package {
	source, version, _ := strings.Cut(spec.Source, "@")
	if spec.Version != "" {
		version = spec.Version
	}
	p := report.Package{Name: name, Version: version, DownloadURL: spec.PluginDownloadURL}
	if path.Base(source) != graph.DynamicBridgePlugin || len(spec.Parameters) == 0 {
		return p
	}
	flags := pflag.NewFlagSet(graph.DynamicBridgePlugin, pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	include, exclude := flags.StringSlice("include", nil, ""), flags.StringSlice("exclude", nil, "")
	// The bridge validates these parameters itself.
	_ = flags.Parse(spec.Parameters)
	p.BridgeVersion, p.Provider, p.Version = version, flags.Arg(0), flags.Arg(1)
	p.Include, p.Exclude = strings.Join(*include, ","), strings.Join(*exclude, ",")
	return p
}

func (p *Project) getStackFilePath(stack string) string {
	return filepath.Join(p.Dir, p.project.StackConfigDir, "Pulumi."+stack+filepath.Ext(p.file))
}

// LookupPassphrase returns the passphrase from PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE, as Pulumi does.
func LookupPassphrase() (text string, found bool, err error) {
	if text, found = os.LookupEnv("PULUMI_CONFIG_PASSPHRASE"); found {
		return text, true, nil
	}
	file := os.Getenv("PULUMI_CONFIG_PASSPHRASE_FILE")
	if file == "" {
		return "", false, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return "", false, fmt.Errorf("PULUMI_CONFIG_PASSPHRASE_FILE names a file that cannot be read: %w", err)
	}
	return strings.TrimSpace(string(data)), true, nil
}
