package pulumicli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
)

func TestStderrIsAttachedUnlessResourceFailed(t *testing.T) {
	const event = `{"sequence": 0, "diagnosticEvent": {"severity": %q, "urn": %q, "message": %q}}`
	for urn, expected := range map[string]string{
		"": "TypeError: x\n  at main\n",
		"urn:pulumi:prod::net::pulumi:pulumi:Stack::net-prod": "TypeError: x\n  at main\n",
		"urn:pulumi:prod::net::t:index:T::r":                  "exit code 1",
	} {
		events := fmt.Sprintf(event, "info#err", "", "TypeError: x\n") + fmt.Sprintf(event, "info#err", "", "  at main\n") +
			fmt.Sprintf(event, "error", urn, "exit code 1")
		execute := func(_ context.Context, call invocation) (_, _ string, err error) {
			path := call.args[slices.Index(call.args, "--event-log")+1]
			return "", "error: preview failed", errors.Join(os.WriteFile(path, []byte(events), 0o600), errors.New("exit status 1"))
		}
		log, err := (&CLI{execute: execute}).NewStackClient(createProject(t, ""), "net", "prod").PreviewRefresh(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		testkit.ExpectEqual(t, "first error for the URN "+urn, log.Errors[0].Message, expected)
	}
}
