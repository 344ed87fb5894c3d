// Command host replaces Pulumi's language hosts for Node.js and Python, which are in no package registry.
//
// Installed as pulumi-language-nodejs, it runs programs with Pulumi's real library. Under that
// name or pulumi-language-python, it generates SDKs with Pulumi's real generators. It downloads nothing.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

type runtime struct {
	pulumirpc.UnimplementedLanguageRuntimeServer
	isPython bool
	// engine is the address of the process that started this one.
	engine string
}

func main() {
	r := &runtime{isPython: strings.HasSuffix(os.Args[0], "python"), engine: os.Args[len(os.Args)-1]}
	register := func(server *grpc.Server) error {
		pulumirpc.RegisterLanguageRuntimeServer(server, r)
		return nil
	}
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: register})
	if err == nil {
		fmt.Println(handle.Port)
		err = <-handle.Done
	}
	log.Fatal(err)
}

func (*runtime) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return new(pulumirpc.PluginInfo), nil
}

// GetRequiredPackages lists the plugins of the project's local SDKs, from which the engine resolves an explicit provider's version.
func (*runtime) GetRequiredPackages(_ context.Context, request *pulumirpc.GetRequiredPackagesRequest) (*pulumirpc.GetRequiredPackagesResponse, error) {
	response := new(pulumirpc.GetRequiredPackagesResponse)
	sdks, err := filepath.Glob(filepath.Join(request.GetInfo().GetProgramDirectory(), "sdks/*/package.json"))
	for _, path := range sdks {
		sdk, err := readManifest(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		plugin := sdk.Pulumi
		response.Packages = append(response.Packages, &pulumirpc.PackageDependency{
			Kind: "resource", Name: plugin.Name, Version: plugin.Version, Parameterization: plugin.Parameterization,
		})
	}
	return response, err
}

func (r *runtime) Run(ctx context.Context, request *pulumirpc.RunRequest) (*pulumirpc.RunResponse, error) {
	if r.isPython {
		return &pulumirpc.RunResponse{Error: "cannot run a Python program: the lab has no Pulumi SDK for Python"}, nil
	}
	settings, err := json.Marshal(request.GetConfig())
	if err != nil {
		return nil, err
	}
	secretKeys, err := json.Marshal(request.GetConfigSecretKeys())
	if err != nil {
		return nil, err
	}
	info := request.GetInfo()
	node := exec.CommandContext(ctx, "node", "node_modules/@pulumi/pulumi/cmd/run",
		"--engine", r.engine, "--monitor", request.GetMonitorAddress(), "--root-directory", info.GetRootDirectory(),
		"--organization", request.GetOrganization(), "--project", request.GetProject(), "--stack", request.GetStack(),
		fmt.Sprint("--parallel=", request.GetParallel()), fmt.Sprint("--dry-run=", request.GetDryRun()), info.GetEntryPoint())
	node.Env = append(os.Environ(), "PULUMI_NODEJS_TYPESCRIPT=true", "PULUMI_CONFIG="+string(settings), "PULUMI_CONFIG_SECRET_KEYS="+string(secretKeys))
	node.Dir, node.Stdout, node.Stderr = info.GetProgramDirectory(), os.Stdout, os.Stderr
	response := new(pulumirpc.RunResponse)
	if err := node.Run(); err != nil {
		response.Error = "node: " + err.Error()
	}
	return response, nil
}
