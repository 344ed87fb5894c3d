//go:build unix

package check

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

// callsFileVariable is the environment variable with the path of the file in which the fake plugin logs each start and call.
const callsFileVariable = "FAKE_PLUGIN_CALLS"

// The test binary is the fake plugin when it is run under a plugin's name.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "pulumi-resource-") {
		os.Exit(m.Run())
	}
	if err := serveFakeProvider(os.Args[1]); err != nil {
		os.Exit(1)
	}
}

func logCall(format string, args ...any) {
	if file, err := os.OpenFile(os.Getenv(callsFileVariable), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintf(file, format+"\n", args...)
		file.Close()
	}
}

func serveFakeProvider(engineAddress string) error {
	// The child simulates the Terraform provider that the dynamic bridge starts. It keeps the pipe open, so the test can detect its exit.
	child := exec.Command("sleep", "600")
	pipe, err := os.OpenFile(os.Getenv(callsFileVariable)+".pipe", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	child.Stdout = pipe
	if err := child.Start(); err != nil {
		return err
	}
	logCall("start")
	engine, err := grpc.NewClient("passthrough:///"+engineAddress, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(
		func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
			logCall("%s", filepath.Base(info.FullMethod))
			return handler(ctx, request)
		}))
	pulumirpc.RegisterResourceProviderServer(server, &fakeProvider{engine: pulumirpc.NewEngineClient(engine)})
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Println(port)
	return server.Serve(listener)
}

// fakeProvider behaves as the input "act" specifies.
type fakeProvider struct {
	pulumirpc.UnimplementedResourceProviderServer
	engine pulumirpc.EngineClient
}

func getStringField(object *structpb.Struct, name string) string {
	value := object.GetFields()[name]
	if secret := value.GetStructValue(); secret != nil {
		return getStringField(secret, "value")
	}
	return value.GetStringValue()
}

func injectFault(ctx context.Context, act string) error {
	switch act {
	case "crash":
		os.Exit(2)
	case "lose-child":
		return status.Error(codes.Unknown, "rpc error: code = Unavailable desc = error reading from server: EOF")
	case "hang":
		<-ctx.Done()
		return ctx.Err()
	}
	return nil
}

func (*fakeProvider) Parameterize(context.Context, *pulumirpc.ParameterizeRequest) (*pulumirpc.ParameterizeResponse, error) {
	return new(pulumirpc.ParameterizeResponse), nil
}

func (*fakeProvider) CheckConfig(_ context.Context, r *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	switch getStringField(r.GetNews(), "act") {
	case "reject":
		return &pulumirpc.CheckResponse{Failures: []*pulumirpc.CheckFailure{{Property: "zone", Reason: "no such zone"}}}, nil
	case "complete":
		r.News.Fields["zone"] = structpb.NewStringValue("from-the-environment")
	}
	return &pulumirpc.CheckResponse{Inputs: r.GetNews()}, nil
}

func (*fakeProvider) Configure(ctx context.Context, r *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	if getStringField(r.GetArgs(), "act") == "log-in" {
		return nil, status.Errorf(codes.Unknown, "FAKE_TOKEN is not set for %s", r.GetArgs().GetFields()["user"].GetStringValue())
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true}, injectFault(ctx, getStringField(r.GetArgs(), "act"))
}

func (f *fakeProvider) Check(ctx context.Context, r *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	response := &pulumirpc.CheckResponse{Inputs: r.GetNews()}
	reject := func(reason string) {
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Reason: reason})
	}
	switch getStringField(r.GetNews(), "act") {
	case "reject":
		reject(fmt.Sprintf("%q is too long. Examine values at '%s.diskName[0].text'.", getStringField(r.GetNews(), "diskName"), r.GetName()))
		reject("Missing required property 'sizeGb'")
	case "warn":
		_, err := f.engine.Log(ctx, &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_WARNING, Urn: r.GetUrn(), Message: "acl is deprecated"})
		return response, err
	case "read":
		if _, err := os.Stat(getStringField(r.GetNews(), "chart")); err != nil {
			reject("the chart is not found")
		}
	}
	return response, injectFault(ctx, getStringField(r.GetNews(), "act"))
}

func (*fakeProvider) Diff(_ context.Context, r *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	differs := getStringField(r.GetOlds(), "size") != getStringField(r.GetNews(), "size") && len(r.GetIgnoreChanges()) == 0
	switch act := getStringField(r.GetNews(), "act"); {
	case act == "no-opinion":
		return new(pulumirpc.DiffResponse), nil
	case act == "bump-version":
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Diffs: []string{"version"}}, nil
	case act == "fail":
		return nil, status.Error(codes.Unknown, "cannot plan")
	case differs && act == "replace":
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Diffs: []string{"arn", "size"}, Replaces: []string{"size"}}, nil
	case differs:
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Diffs: []string{"size"}}, nil
	default:
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}, nil
	}
}
