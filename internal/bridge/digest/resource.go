package digest

import (
	"bytes"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
)

// HashIdentity hashes the values that identify a cloud resource: id, and the members of outputs that properties lists.
func HashIdentity(id string, outputs *jsontree.Node, properties []string) *Digest {
	sum := new(Digest)
	// The first refresh may replace the placeholder with a real ID.
	if id != graph.MissingID {
		sum.AddText(id)
	}
	for _, property := range properties {
		sum.Add(outputs.GetMember(property))
	}
	return sum
}

// HashOutputs hashes a resource's outputs, except the bridge's reserved ones.
func HashOutputs(outputs *jsontree.Node) *Digest {
	sum := new(Digest)
	if outputs != nil {
		sum.text = make([]byte, 0, len(outputs.Raw))
	}
	sum.addMembers(outputs.Elements(), func(name []byte) bool { return !bytes.HasPrefix(name, []byte("__")) })
	return sum
}
