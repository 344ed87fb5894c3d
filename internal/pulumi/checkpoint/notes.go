package checkpoint

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// notesKey is the JSON key of the notes. It is a sibling of "deployment", which Pulumi ignores.
const notesKey = "tfstate2pulumi"

// Notes is the metadata that a conversion passes to `tfstate2pulumi import`.
type Notes struct {
	// Base and BaseOutputs are the URNs and the stack outputs that came from --base.
	Base, BaseOutputs []string
	// Config is the secret configuration of the program that was generated, by key. It is nil if there is no program.
	// A value that was not decrypted is empty.
	Config map[string]string
}

// NewBaseNotes returns the notes of a checkpoint that extends the resources in base.
func NewBaseNotes(base []*graph.Resource) Notes {
	var notes Notes
	for _, r := range base {
		notes.Base = append(notes.Base, r.URN)
		if r.Kind != graph.Stack {
			continue
		}
		for _, output := range r.Outputs.Parse().Elements() {
			notes.BaseOutputs = append(notes.BaseOutputs, string(output.Name()))
		}
	}
	return notes
}

// encodeJSON returns nil if n is empty.
func (n Notes) encodeJSON() secretjson.Text {
	if n.Base == nil && n.Config == nil {
		return nil
	}
	members := appendStrings(appendStrings(nil, "base", n.Base), "baseOutputs", n.BaseOutputs)
	if n.Config != nil {
		var config []byte
		for _, key := range slices.Sorted(maps.Keys(n.Config)) {
			config = append(jsontree.AppendString(append(config, ','), key), ':')
			config = append(config, secretjson.MarkSecret(jsontree.AppendString(nil, n.Config[key]))...)
		}
		members = append(appendKey(members, "config"), wrapInBraces(config)...)
	}
	return wrapInBraces(members)
}

// wrapInBraces returns a JSON object of members, each of which is preceded by a comma.
func wrapInBraces(members []byte) []byte {
	return slices.Concat([]byte("{"), bytes.TrimPrefix(members, []byte(",")), []byte("}"))
}

func (r *reader) readNotes(n *jsontree.Node) {
	notes := &r.checkpoint.Notes
	for _, urn := range n.GetMember("base").Elements() {
		notes.Base = append(notes.Base, urn.Text())
	}
	for _, name := range n.GetMember("baseOutputs").Elements() {
		notes.BaseOutputs = append(notes.BaseOutputs, name.Text())
	}
	if config := n.GetMember("config"); config != nil {
		notes.Config = map[string]string{}
		for _, entry := range r.appendWithSecretMarkers(nil, config).Parse().Elements() {
			notes.Config[string(entry.Name())] = secretjson.UnwrapSecret(&entry).Text()
		}
	}
}
