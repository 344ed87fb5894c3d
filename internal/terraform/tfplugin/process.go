// Package tfplugin finds the Terraform providers that `init` installed, and runs them over plugin protocol 5 or 6.
package tfplugin

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/process"
)

// maxStartTime replaces the library's limit of a minute, so that the caller's context sets the timeout.
const maxStartTime = time.Hour

// Method is the name of an RPC in each protocol version.
type Method struct{ protocol5, protocol6 string }

// The supported RPCs. Their messages have the same encoding in both protocols, except for schema attributes.
var (
	Configure = Method{"Configure", "ConfigureProvider"}
	Validate  = Method{"ValidateResourceTypeConfig", "ValidateResourceConfig"}
	Plan      = Method{"PlanResourceChange", "PlanResourceChange"}
	Import    = Method{"ImportResourceState", "ImportResourceState"}
	getSchema = Method{"GetSchema", "GetProviderSchema"}
)

// Process is a running provider. It must be stopped.
type Process struct {
	client     *plugin.Client
	connection *grpc.ClientConn
	tree       process.Tree
}

// Start runs binary with the environment env, and kills it when ctx is done. The provider's output is discarded.
func Start(ctx context.Context, binary string, env []string) (*Process, error) {
	command := exec.CommandContext(ctx, binary)
	// A nil Env would inherit this process's.
	command.Env = append([]string{}, env...)
	tree, err := process.Track(command)
	if err != nil {
		return nil, err
	}
	command.Cancel = func() error {
		tree.Kill()
		return command.Process.Kill()
	}
	client := plugin.NewClient(&plugin.ClientConfig{
		Cmd:          command,
		SkipHostEnv:  true,
		StartTimeout: maxStartTime,
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
	})
	protocol, _ := client.Client()
	started, ok := protocol.(*plugin.GRPCClient)
	if !ok || started == nil {
		tree.Kill()
		client.Kill()
		// The library's error is long, and includes the provider's output.
		return nil, fmt.Errorf("%s failed the handshake for plugin protocol 5 or 6", binary)
	}
	return &Process{client, started.Conn, tree}, nil
}

// Stop kills the process and its descendants.
func (p *Process) Stop() {
	p.client.Kill()
	p.tree.Kill()
}

func (p *Process) usesProtocol6() bool { return p.client.NegotiatedVersion() == 6 }

// Call invokes method with request, and decodes the result into response.
func (p *Process) Call(ctx context.Context, method Method, request, response proto.Message) error {
	name := "/tfplugin5.Provider/" + method.protocol5
	if p.usesProtocol6() {
		name = "/tfplugin6.Provider/" + method.protocol6
	}
	return p.connection.Invoke(ctx, name, request, response)
}
