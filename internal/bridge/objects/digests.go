package objects

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/digest"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// HashIdentity returns a digest that uniquely identifies the object's cloud resource, or "" if there is none.
func (o *Object) HashIdentity() string {
	if o.Config.Target.Mapping.Offline || o.Result.ID == graph.MissingID {
		return ""
	}
	// An ID or ARN can contain a value that the configuration marks sensitive.
	sum := sha256.Sum256([]byte(o.State.Addr.Type + " " + cmp.Or(o.Result.Identity, o.Result.ID+o.Config.Settings.Scope)))
	return hex.EncodeToString(sum[:12])
}

// ComputeDigests returns the digests that identify the object in a stack. It reuses the buffers of parser.
func (o *Object) ComputeDigests(parser *jsontree.Parser) report.Digests {
	outputs := trimBridgeOutputs(o.Result.Outputs).ParseWithParser(parser)
	properties := o.listIdentifyingProperties(outputs)
	return report.Digests{
		Object:     digest.HashIdentity(o.Result.ID, outputs, properties).String(),
		Properties: properties,
		Values:     digest.HashOutputs(outputs).String(),
	}
}

// trimBridgeOutputs removes the bridge's reserved outputs, which come last and are about half of the encoded size.
func trimBridgeOutputs(outputs secretjson.Text) secretjson.Text {
	const first = `,"__meta":"`
	if at := bytes.LastIndex(outputs, []byte(first)); at >= 0 && bytes.Count(outputs, []byte(first)) == 1 {
		return append(outputs[:at:at], '}')
	}
	return outputs
}

// listIdentifyingProperties returns the outputs that distinguish objects with the same ID: the ARN and,
// if the ID is not unique, the provider-generated values that a refresh cannot change.
func (o *Object) listIdentifyingProperties(outputs *jsontree.Node) []string {
	var properties []string
	if !outputs.GetMember(graph.ARNProperty).IsEmpty() {
		properties = append(properties, graph.ARNProperty)
	}
	if graph.IsDistinctiveID(o.Result.ID) {
		return properties
	}
	for _, attribute := range o.Plan.Schema.Attributes {
		generated := attribute.ReadOnly && (attribute.Sensitive || o.Config.Target.Mapping.Offline)
		if generated && attribute.Name != "id" && !outputs.GetMember(attribute.PulumiName()).IsEmpty() {
			properties = append(properties, attribute.PulumiName())
		}
	}
	return properties
}
