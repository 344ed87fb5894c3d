package checkpoint

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Read parses the output of `pulumi stack export`, and preserves unknown members for Write. If decrypt is nil, ciphertext is preserved too.
func Read(data []byte, decrypt Cipher) (*Checkpoint, error) {
	text := codec.DecodeText(data)
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("the input is not the complete output of `pulumi stack export`: %w", err)
	}
	deployment := root.GetMember("deployment")
	if deployment == nil || deployment.Kind != jsontree.Object && !deployment.IsNull() {
		return nil, errors.New("the input has no deployment, so it is not the output of `pulumi stack export`")
	}
	if version := root.GetMember("version").Text(); version != "3" && version != "4" {
		return nil, fmt.Errorf("the checkpoint version is %.10q, and only 3 and 4 are supported", version)
	}
	r := reader{decrypt: decrypt, byURN: map[string]*graph.Resource{}, providers: map[string]*graph.Resource{}}
	for _, feature := range root.GetMember("features").Elements() {
		r.checkpoint.features = append(r.checkpoint.features, feature.Text())
	}
	for _, member := range deployment.Elements() {
		r.readMember(&member)
	}
	r.readNotes(root.GetMember(notesKey))
	if r.err != nil {
		return nil, r.err
	}
	return &r.checkpoint, nil
}

type reader struct {
	checkpoint       Checkpoint
	decrypt          Cipher
	byURN, providers map[string]*graph.Resource
	err              error
}

func (r *reader) recordErrorf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) readMember(member *jsontree.Node) {
	c := &r.checkpoint
	switch string(member.Name()) {
	case "manifest":
		c.manifest = r.expectObject(member).AppendTo(nil)
	case "secrets_providers":
		if json.Unmarshal(member.AppendTo(nil), &c.Manager) != nil || c.Manager != nil && c.Manager.Type == "" {
			r.recordErrorf("the checkpoint's secrets_providers block is malformed")
		}
	case "pending_operations":
		if !member.IsEmpty() {
			r.recordErrorf("the checkpoint has pending operations, from an update that is running or was interrupted: finish or clear them with `pulumi refresh`")
		}
	case "resources":
		for _, entry := range r.expectArray(member) {
			c.Resources = append(c.Resources, r.readResource(&entry))
		}
	default:
		c.unknownMembers = member.AppendTo(append(append(append(c.unknownMembers, ','), member.Key...), ':'))
	}
}

// expectArray returns the elements of member. Another type is an error, since treating it as empty would lose its content.
func (r *reader) expectArray(member *jsontree.Node) []jsontree.Node {
	if member.IsNull() || member.Kind == jsontree.Array {
		return member.Children
	}
	r.recordErrorf("the checkpoint's field %q is not a list", member.Name())
	return nil
}

// expectObject returns member, and records an error unless it is an object or null, as Pulumi requires.
func (r *reader) expectObject(member *jsontree.Node) *jsontree.Node {
	if !member.IsNull() && member.Kind != jsontree.Object {
		r.recordErrorf("the checkpoint's field %q is not an object", member.Name())
	}
	return member
}

func (r *reader) readResource(entry *jsontree.Node) *graph.Resource {
	res := &graph.Resource{FromCheckpoint: true, URN: entry.GetMember("urn").Text(), Type: entry.GetMember("type").Text(), ID: entry.GetMember("id").Text()}
	urn := resource.URN(res.URN)
	if !urn.IsValid() || res.Type == "" {
		r.recordErrorf("resource %d is missing a valid URN or type", len(r.checkpoint.Resources))
		return res
	}
	res.Name, res.Kind = urn.Name(), classifyResource(res.Type, entry.GetMember("custom").Text() == "true")
	for _, member := range entry.Elements() {
		r.readField(res, &member)
	}
	if r.byURN[res.URN] == nil || !res.Delete {
		r.byURN[res.URN] = res
	}
	if res.Kind == graph.Provider {
		r.providers[res.URN+"::"+res.ID] = res
	}
	return res
}

func classifyResource(token string, custom bool) graph.Kind {
	switch {
	case token == graph.StackType && !custom:
		return graph.Stack
	case !custom:
		return graph.Component
	case strings.HasPrefix(token, graph.ProviderTypePrefix):
		return graph.Provider
	default:
		return graph.Custom
	}
}

func (r *reader) readField(res *graph.Resource, member *jsontree.Node) {
	name := string(member.Name())
	switch {
	case name == "urn", name == "type", name == "id", name == "custom", member.IsNull():
	case name == "delete":
		res.Delete = !member.IsZero()
	case name == "protect":
		res.Protect = !member.IsZero()
	case name == "retainOnDelete":
		res.RetainOnDelete = !member.IsZero()
	case name == "taint":
		res.Taint = !member.IsZero()
	case name == "inputs":
		res.Inputs = r.appendWithSecretMarkers(nil, r.expectObject(member))
	case name == "outputs":
		res.Outputs = r.appendWithSecretMarkers(nil, r.expectObject(member))
	case name == "parent" && !member.IsEmpty():
		res.Parent = r.resolveURN(res, member)
	case name == "dependencies":
		for _, urn := range r.expectArray(member) {
			res.Dependencies = append(res.Dependencies, r.resolveURN(res, &urn))
		}
	case name == "replaceWith":
		for _, urn := range r.expectArray(member) {
			res.ReplaceWith = append(res.ReplaceWith, r.resolveURN(res, &urn))
		}
		r.addOrderConstraints(res, member)
	case name == "provider" && r.providers[member.Text()] != nil:
		res.Provider = r.providers[member.Text()]
	default:
		if name == "propertyDependencies" || name == "deletedWith" || name == "viewOf" {
			r.addOrderConstraints(res, member)
		}
		res.UnknownMembers = r.appendWithSecretMarkers(append(append(append(res.UnknownMembers, ','), member.Key...), ':'), member)
	}
}

func (r *reader) resolveURN(res *graph.Resource, urn *jsontree.Node) *graph.Resource {
	found := r.byURN[urn.Text()]
	if found == nil {
		r.recordErrorf("%s refers to %s, which does not precede it: fix the stack with `pulumi state repair`", res.URN, urn.Text())
	}
	return found
}

// addOrderConstraints orders res after every resource whose URN occurs in n.
func (r *reader) addOrderConstraints(res *graph.Resource, n *jsontree.Node) {
	n.Walk(func(urn *jsontree.Node) {
		if found := r.byURN[urn.Text()]; found != nil {
			res.After = append(res.After, found)
		}
	})
}

// appendWithSecretMarkers appends n to dst, converting each plaintext or decryptable envelope to a marked secret.
func (r *reader) appendWithSecretMarkers(dst secretjson.Text, n *jsontree.Node) secretjson.Text {
	return n.AppendEdited(dst, func(dst []byte, n *jsontree.Node) ([]byte, bool) {
		if !secretjson.IsEnvelope(n) {
			return dst, false
		}
		plaintext := n.GetMember("plaintext").Text()
		if ciphertext := n.GetMember("ciphertext").Text(); ciphertext != "" {
			if r.decrypt == nil {
				r.checkpoint.Encrypted = true
				return dst, false
			}
			var err error
			if plaintext, err = r.decrypt(ciphertext); err != nil {
				r.recordErrorf("a secret in the checkpoint cannot be decrypted: %w", err)
			}
		}
		value, err := jsontree.Parse([]byte(plaintext))
		if err != nil {
			r.recordErrorf("a secret in the checkpoint is malformed: %w", err)
		}
		return append(dst, secretjson.MarkSecret(value.AppendTo(nil))...), true
	})
}
