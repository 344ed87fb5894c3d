package provider

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/process"
)

// After either of these errors, the Process is unusable.
var (
	ErrCrashed = errors.New("the provider crashed")
	ErrTimeout = errors.New("the provider did not respond before the timeout")
)

// Process is a running plugin. It is safe for concurrent use once it is configured.
type Process struct {
	client pulumirpc.ResourceProviderClient
	engine engineServer
	// timeout limits the duration of each RPC.
	timeout       time.Duration
	acceptSecrets bool
	// dir is the plugin's working directory, or "" for an empty temporary directory.
	dir string
	// cleanup releases the resources of StartProcess, in reverse order.
	cleanup []func()
}

// StartProcess runs a plugin in dir, or in an empty temporary directory if dir is "". The caller must call Stop.
func StartProcess(ctx context.Context, executable, dir string, timeout time.Duration) (*Process, error) {
	p := &Process{timeout: timeout, dir: dir}
	if err := p.startAndConnect(ctx, executable, dir); err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

func (p *Process) startAndConnect(ctx context.Context, executable, dir string) error {
	address, err := p.serveEngine()
	if err != nil {
		return err
	}
	// A killed provider does not remove its socket, so it gets a private TMPDIR.
	tempDir, err := os.MkdirTemp("", "check")
	if err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, func() { _ = os.RemoveAll(tempDir) })
	command := exec.Command(executable, address)
	command.Dir, command.Env = dir, append(os.Environ(), "TMPDIR="+tempDir)
	if dir == "" {
		command.Dir = tempDir
	}
	port, err := p.launchPlugin(ctx, command)
	if err != nil {
		return err
	}
	connection, err := grpc.NewClient("passthrough:///127.0.0.1:"+port,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), rpcutil.GrpcChannelOptions())
	if err != nil {
		return err
	}
	p.cleanup = append(p.cleanup, func() { _ = connection.Close() })
	p.client = pulumirpc.NewResourceProviderClient(connection)
	return nil
}

// serveEngine returns the engine's address. A plugin exits if the health check of that address fails.
func (p *Process) serveEngine() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := grpc.NewServer()
	pulumirpc.RegisterEngineServer(server, &p.engine)
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	go func() { _ = server.Serve(listener) }()
	p.cleanup = append(p.cleanup, server.Stop)
	return listener.Addr().String(), nil
}

// launchPlugin starts command and returns the port that it prints. Other output is discarded, since it may contain secret values.
func (p *Process) launchPlugin(ctx context.Context, command *exec.Cmd) (string, error) {
	stdout, err := command.StdoutPipe()
	if err != nil {
		return "", err
	}
	// The dynamic bridge's Terraform provider is in the group too, and would outlive the plugin.
	cmdutil.RegisterProcessGroup(command)
	tree, err := process.Track(command)
	if err != nil {
		return "", err
	}
	if err := command.Start(); err != nil {
		return "", err
	}
	p.cleanup = append(p.cleanup, func() {
		_ = cmdutil.KillChildren(command.Process.Pid)
		_ = command.Process.Kill()
		tree.Kill()
		_ = command.Wait()
	})
	firstLine := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(stdout).ReadSlice('\n')
		firstLine <- strings.TrimSpace(string(line))
		_, _ = io.Copy(io.Discard, stdout)
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(p.timeout):
		return "", ErrTimeout
	case port := <-firstLine:
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return "", fmt.Errorf("%s did not print a port number at startup, as the plugin protocol requires", command.Path)
		}
		return port, nil
	}
}

// Stop kills the plugin and its child processes.
func (p *Process) Stop() {
	for i := len(p.cleanup) - 1; i >= 0; i-- {
		p.cleanup[i]()
	}
	p.cleanup = nil
}

// errUnimplemented reports an optional RPC that the plugin does not implement.
var errUnimplemented = errors.New("the provider does not implement an RPC that a preview requires")

// invokeRPC calls method within p.timeout, and distinguishes a crash or a timeout from an error response.
func invokeRPC[Request, Response any](
	ctx context.Context, p *Process, method func(context.Context, Request, ...grpc.CallOption) (Response, error), request Request,
) (Response, error) {
	// gRPC would propagate a context deadline to the plugin, which could then report it as its own error.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(p.timeout, func() { cancel(ErrTimeout) }).Stop()
	response, err := method(ctx, request)
	rpcStatus := status.Convert(err)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return response, context.Cause(ctx)
	case rpcStatus.Code() == codes.Unimplemented:
		return response, errUnimplemented
	// The dynamic bridge survives a crash of its provider, and forwards the connection error as text.
	case rpcStatus.Code() == codes.Unavailable, strings.Contains(rpcStatus.Message(), "code = "+codes.Unavailable.String()):
		return response, ErrCrashed
	default:
		return response, errors.New(rpcStatus.Message())
	}
}

// engineServer collects the warnings that a plugin logs, by URN.
type engineServer struct {
	pulumirpc.UnimplementedEngineServer
	mu       sync.Mutex
	warnings map[string][]string
}

func (e *engineServer) Log(_ context.Context, entry *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if entry.GetSeverity() >= pulumirpc.LogSeverity_WARNING {
		if e.warnings == nil {
			e.warnings = map[string][]string{}
		}
		e.warnings[entry.GetUrn()] = append(e.warnings[entry.GetUrn()], entry.GetMessage())
	}
	return new(emptypb.Empty), nil
}

// drainWarnings returns and removes the warnings for urn.
func (e *engineServer) drainWarnings(urn string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer delete(e.warnings, urn)
	return e.warnings[urn]
}
