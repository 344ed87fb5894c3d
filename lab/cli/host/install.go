package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func (r *runtime) GeneratePackage(_ context.Context, request *pulumirpc.GeneratePackageRequest) (*pulumirpc.GeneratePackageResponse, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal([]byte(request.GetSchema()), &spec); err != nil {
		return nil, err
	}
	loader, err := schema.NewLoaderClient(request.GetLoaderTarget())
	if err != nil {
		return nil, err
	}
	described, err := schema.ImportSpec(spec, nil, loader, schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return nil, err
	}
	const tool = "the lab's language host"
	var files map[string][]byte
	if r.isPython {
		files, err = python.GeneratePackage(tool, described, request.GetExtraFiles(), loader)
	} else {
		files, err = nodejs.GeneratePackage(tool, described, request.GetExtraFiles(), request.GetLocalDependencies(), request.GetLocal(), loader)
	}
	for name, content := range files {
		path := filepath.Join(request.GetDirectory(), name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	return new(pulumirpc.GeneratePackageResponse), err
}

// Link is a no-op, so a project's manifest must already list its SDKs.
func (*runtime) Link(context.Context, *pulumirpc.LinkRequest) (*pulumirpc.LinkResponse, error) {
	return new(pulumirpc.LinkResponse), nil
}

type manifest struct {
	Name, Version                 string
	Dependencies, DevDependencies map[string]string
	Pulumi                        struct {
		Name, Version    string
		Parameterization *pulumirpc.PackageParameterization
	}
}

func readManifest(dir string) (m manifest, err error) {
	text, err := os.ReadFile(filepath.Join(dir, "package.json"))
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	return m, err
}

// InstallDependencies emulates npm install with the lab's packages: it links each dependency, and compiles the local SDKs.
func (r *runtime) InstallDependencies(request *pulumirpc.InstallDependenciesRequest, server pulumirpc.LanguageRuntime_InstallDependenciesServer) error {
	if r.isPython {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, labModules := request.GetInfo().GetProgramDirectory(), filepath.Join(self, "../../node/node_modules")
	project, err := readManifest(dir)
	if err != nil {
		return err
	}
	var sdks []string
	for _, list := range []map[string]string{project.Dependencies, project.DevDependencies} {
		for name, version := range list {
			path, isLocal := strings.CutPrefix(version, "file:")
			source, link := filepath.Join(labModules, name), filepath.Join(dir, "node_modules", name)
			if isLocal {
				source = filepath.Join(dir, path)
				sdks = append(sdks, source)
			}
			if found, err := readManifest(source); err != nil || found.Name != name || !isLocal && found.Version != version {
				return errors.Join(errors.New("the lab has no "+name+" "+version), err)
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.RemoveAll(link), os.Symlink(source, link)); err != nil {
				return err
			}
		}
	}
	for _, sdk := range sdks {
		tsc := exec.CommandContext(server.Context(), "node", filepath.Join(labModules, "typescript/bin/tsc"), "--project", sdk, "--noCheck")
		if output, err := tsc.CombinedOutput(); err != nil {
			return errors.Join(errors.New(string(output)), err)
		}
		// An SDK reads its version from the manifest beside its code.
		if text, err := os.ReadFile(filepath.Join(sdk, "package.json")); err != nil {
			return err
		} else if err := os.WriteFile(filepath.Join(sdk, "bin/package.json"), text, 0o600); err != nil {
			return err
		}
	}
	return nil
}
