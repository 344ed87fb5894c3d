package naming

import (
	"encoding/base64"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

func TestRemoveTypeFiltersUnlessBothProvidersHaveTheSame(t *testing.T) {
	inputs := func(filter string) secretjson.Text {
		parameter := base64.StdEncoding.EncodeToString([]byte(`{"remote":{"url":"hashicorp/aws"}` + filter + `}`))
		return secretjson.Text(`{"region":"eu-west-1","__internal":{"parameterization":"` + parameter + `"}}`)
	}
	const vpc, queue = `,"includes":["aws_vpc"]`, `,"includes":["aws_sqs_queue"]`
	for joining, expected := range map[string]string{vpc: vpc, queue: "", "": ""} {
		if got := removeTypeFilters(inputs(vpc), inputs(joining)); string(got) != string(inputs(expected)) {
			t.Errorf("inputs for the added filter %q are %s, expected %s", joining, got, inputs(expected))
		}
	}
}
