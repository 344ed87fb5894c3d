package pulumicli

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

// recordingCLI is a fake Pulumi CLI that records the arguments and stdin of its last invocation.
type recordingCLI struct {
	args  []string
	stdin []byte
}

func (r *recordingCLI) execute(_ context.Context, call invocation) (_, _ string, err error) {
	r.args = call.args
	if call.stdin != nil {
		r.stdin, err = io.ReadAll(call.stdin)
	}
	return "", "", err
}

func TestSetSecretPreservesTrailingNewlines(t *testing.T) {
	cli := new(recordingCLI)
	stack := (&CLI{execute: cli.execute}).NewStackClient(createProject(t, ""), "net", "prod")
	for _, value := range []string{"", "hidden", "hidden\n", "hidden\r", "hidden\r\n"} {
		if err := stack.SetSecret(t.Context(), "net:token", value); err != nil {
			t.Fatal(err)
		}
		testkit.ExpectEqual(t, "stdin without the trailing newline", cmdutil.RemoveTrailingNewline(string(cli.stdin)), value)
		if strings.Contains(strings.Join(cli.args, " "), "hidden") {
			t.Errorf("the secret is in the arguments: %q", cli.args)
		}
	}
}

func TestCreateDoesNotSelectStack(t *testing.T) {
	cli := new(recordingCLI)
	err := (&CLI{execute: cli.execute}).NewStackClient(createProject(t, ""), "net", "prod").Create(t.Context(), "")
	if err != nil || !slices.Contains(cli.args, "--no-select") {
		t.Errorf("ran %q: %v", cli.args, err)
	}
}
