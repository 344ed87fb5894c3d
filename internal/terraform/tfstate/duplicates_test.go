package tfstate_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// The expected values are the output of `tofu show -json` in OpenTofu 1.11.5 for these duplicate members.
func TestLastDuplicateAttributeTakesPrecedence(t *testing.T) {
	for members, expected := range map[string]string{
		`"attributes":{"id":"1","id":"1"}`:                               `{"id":"1"}`,
		`"attributes":{"id":"1","a":0,"id":"2", "\u0069d" : "3"}`:        `{"a":0,"\u0069d":"3"}`,
		`"attributes":{"a":{"k":1},"a":null}`:                            `{"a":null}`,
		`"attributes":{"a":{"k":1,"k":2},"a":{"m":[{"k":3,"k":4}]}}`:     `{"a":{"m":[{"k":4}]}}`,
		`"attributes":{"id":"0","only_first":1},"attributes":{"id":"1"}`: `{"id":"1"}`,
	} {
		state, _ := mustRead(t, []byte(buildStateV4("{"+members+"}")), "")
		got := jsontext.Value(state.Objects[0].Attributes).Clone()
		if err := got.Compact(); err != nil {
			t.Fatal(err)
		}
		testkit.ExpectEqual(t, members, string(got), expected)
	}
}

func TestLastDuplicateFieldTakesPrecedence(t *testing.T) {
	text := []byte(`{"version":4,"serial":1,"lineage":"a","serial":2,"resources":[],
		"outputs":{"o":{"value":1,"sensitive":true},"o":{"value":{"k":1,"k":2}}},
		"resources":[{"mode":"managed","type":"a_b","name":"x","name":"c","provider":"provider.a","instances":[
			{"schema_version":1,"dependencies":["a_b.d"],"attributes":{},"schema_version":2,"dependencies":["a_b.e"]}]}]}`)
	state, _ := mustRead(t, text, "")
	testkit.ExpectEqual(t, "state", summarizeState(state), []string{"a_b.c by a v2 after [a_b.e]", `output o = {"k":2}, sensitive false`})
	testkit.ExpectEqual(t, "serial", state.Serial, 2)

	_, serial, err := tfstate.ReadLineageAndSerial(text, "")
	if err != nil || serial != 2 {
		t.Errorf("ReadLineageAndSerial returned the serial %d (%v), expected 2", serial, err)
	}
}
