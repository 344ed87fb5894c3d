package store_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/source/sourcetest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/store/storetest"
)

func readHCPVariables(t *testing.T, f *source.Fetcher, stateLocation string) *store.HCPVariables {
	t.Helper()
	found, err := f.ReadHCPVariables(t.Context(), location.Spec{Location: stateLocation})
	storetest.RequireNoError(t, err)
	return found
}

// listValuesOfX returns the value of the variable x in each source, or "?" for an opaque source.
func listValuesOfX(sources []config.Variables) (values []string) {
	for _, item := range sources {
		if item.Opaque {
			values = append(values, "?")
		} else {
			values = append(values, item.Values["x"].Text)
		}
	}
	return values
}

func newVariableX(value string) []storetest.HCPVariable {
	return []storetest.HCPVariable{{Key: "x", Value: value}}
}

func TestHCPVariablesPreserveSyntax(t *testing.T) {
	f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net", Variables: []storetest.HCPVariable{
		{Key: "text", Value: "[1]"},
		{Key: "list", Value: "[1]", HCL: true},
		{Key: "password", Value: storetest.Secret, Sensitive: true},
		{Key: "TF_VAR_text", Value: "weaker", Env: true},
		{Key: "TF_VAR_token", Value: storetest.Secret, Env: true, Sensitive: true},
		{Key: "AWS_SECRET_ACCESS_KEY", Value: storetest.Secret, Env: true},
	}})
	found := readHCPVariables(t, f, server.FormatLocation()+"/net")
	testkit.ExpectEqual(t, "the variables", found.Variables, []config.Variables{
		{Name: "TF_VAR_ in the HCP workspace's variables", Early: true, Values: map[string]config.Variable{
			"text":  {Text: "weaker", Syntax: config.SyntaxEnvironment},
			"token": {Syntax: config.SyntaxHidden},
		}},
		{Name: "the HCP workspace's variables", Values: map[string]config.Variable{
			"text":     {Text: "[1]", Syntax: config.SyntaxString},
			"list":     {Text: "[1]", Syntax: config.SyntaxHCL},
			"password": {Syntax: config.SyntaxHidden},
		}},
	})
	testkit.ExpectEqual(t, "the warnings", len(found.Warnings), 0)
}

func TestHCPVariablesAreOrderedByPrecedence(t *testing.T) {
	f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net", Project: "Core", Variables: newVariableX("own")})
	net, core := []string{"net"}, []string{"Core"}
	for _, set := range []storetest.HCPVariableSet{
		{Name: "global", Global: true},
		{Name: "org-project", Projects: core},
		{Name: "org-workspace", Workspaces: net},
		{Name: "Upper", Workspaces: net},
		{Name: "both", Workspaces: net, Projects: core},
		{Name: "project-project", Owner: "Core", Projects: core},
		{Name: "project-workspace", Owner: "Core", Workspaces: net},
		{Name: "elsewhere", Workspaces: []string{"other"}},
	} {
		set.Variables = newVariableX(set.Name)
		server.AddVariableSets(set)
		set.Name += "!"
		set.Priority, set.Variables = true, newVariableX(set.Name)
		server.AddVariableSets(set)
	}
	run := config.Variables{Values: map[string]config.Variable{"x": {Text: "run"}}}
	testkit.ExpectEqual(t, "the order", listValuesOfX(readHCPVariables(t, f, server.FormatLocation()+"/net").InsertRunVariables(run)), []string{
		"global", "org-project", "org-workspace", "both", "Upper", "project-project", "project-workspace",
		"own", "run",
		"project-workspace!", "project-project!", "org-workspace!", "Upper!", "org-project!", "both!", "global!",
	})
}

func TestHCPVariablesArePaginated(t *testing.T) {
	var variables []storetest.HCPVariable
	for i := range 250 {
		variables = append(variables, storetest.HCPVariable{Key: fmt.Sprint("v", i)})
	}
	f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net", Variables: variables})
	server.AddVariableSets(storetest.HCPVariableSet{Name: "many", Global: true, Variables: variables})
	var counts []int
	for _, item := range readHCPVariables(t, f, server.FormatLocation()+"/net").Variables {
		counts = append(counts, len(item.Values))
	}
	testkit.ExpectEqual(t, "the numbers of variables", counts, []int{250, 250})
}

func TestUnreadableHCPVariablesAreOpaque(t *testing.T) {
	for name, c := range map[string]struct {
		request  string
		expected []string
	}{
		"the workspace":       {"/workspaces/net", []string{"?"}},
		"workspace variables": {"6e6574/vars?", []string{"set", "?"}},
		"variable sets":       {"6e6574/varsets", []string{"own", "?"}},
		"a set's variables":   {"/relationships/vars", []string{"?", "own"}},
	} {
		for _, status := range []int{http.StatusNotFound, http.StatusForbidden, http.StatusBadGateway} {
			t.Run(fmt.Sprint(name, " ", status), func(t *testing.T) {
				f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net", Variables: newVariableX("own")})
				server.AddVariableSets(storetest.HCPVariableSet{Name: "set", Global: true, Variables: newVariableX("set")})
				server.InjectFault(c.request, status, 100)
				found := readHCPVariables(t, f, server.FormatLocation()+"/net")
				testkit.ExpectEqual(t, "the sources", listValuesOfX(found.Variables), c.expected)
				if len(found.Warnings) != 1 || !found.Warnings[0].Is(report.CodeHCPVariablesUnread) {
					t.Fatalf("got the warnings %v", found.Warnings)
				}
				if strings.Contains(found.Warnings[0].Message, storetest.HCPToken) {
					t.Error("the warning contains the token")
				}
			})
		}
	}
}

func TestHCPCLIArgumentsWithVariablesAreOpaque(t *testing.T) {
	for variable, expected := range map[storetest.HCPVariable]string{
		{Key: "TF_CLI_ARGS_plan", Value: "-var-file=prod.tfvars", Env: true}: "?",
		{Key: "TF_CLI_ARGS", Env: true, Sensitive: true}:                     "?",
		{Key: "TF_CLI_ARGS_plan", Value: "-parallelism=2", Env: true}:        "own",
		{Key: "TF_CLI_ARGS", Value: "-var x=1"}:                              "own",
	} {
		f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net", Variables: append(newVariableX("own"), variable)})
		values := listValuesOfX(readHCPVariables(t, f, server.FormatLocation()+"/net").Variables)
		testkit.ExpectEqual(t, fmt.Sprint("the highest-precedence source with ", variable), values[len(values)-1], expected)
	}
}

func TestHCPVariablesApplyOnlyToRemoteRuns(t *testing.T) {
	f, server := newOrganizationServer(t, storetest.HCPWorkspace{Name: "net-prod", Variables: newVariableX("own")})
	settings := fmt.Sprintf(`{"hostname": %q, "organization": "acme", "workspaces": {"prefix": "net-"}}`, server.Host)
	dir := storetest.WriteInitializedDir(t, storetest.BuildBackendRecord("remote", settings))
	t.Setenv("TF_WORKSPACE", "prod")
	for mode, expected := range map[string]string{"remote": "true net-prod [own]", "agent": "true net-prod [own]", "local": "false  []"} {
		server.UpdateWorkspace("net-prod", func(w *storetest.HCPWorkspace) { w.ExecutionMode = mode })
		found := readHCPVariables(t, f, dir)
		testkit.ExpectEqual(t, mode, fmt.Sprintf("%v %s %v", found.Remote, found.Workspace, listValuesOfX(found.Variables)), expected)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.ReadHCPVariables(ctx, location.Spec{Location: dir}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation, got %v", err)
	}
}

func TestOtherSourcesHaveNoHCPVariables(t *testing.T) {
	f := sourcetest.NewFetcher(t)
	for _, stateLocation := range []string{location.Stdin, "net.tfstate", t.TempDir()} {
		if found := readHCPVariables(t, f, stateLocation); found != nil {
			t.Errorf("%s has %v", stateLocation, found)
		}
	}
}
