package checkpoint

import (
	"context"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/graph"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
)

// Cipher encrypts or decrypts one secret.
type Cipher func(text string) (string, error)

// emptyManifest has no time and no version, so that the output is deterministic.
const emptyManifest = `{"time":"0001-01-01T00:00:00Z","magic":"","version":""}`

const flushSize = 256 << 10

// Write writes the checkpoint to w, one resource per line. If encrypt is nil, secrets are written as plaintext envelopes.
func (c *Checkpoint) Write(ctx context.Context, w io.Writer, encrypt Cipher) error {
	out, err := c.appendHeader(make([]byte, 0, min(2*flushSize, 4096*(1+len(c.Resources)))))
	if err != nil {
		return err
	}
	e := encoder{encrypt: encrypt, references: providerReferences{}}
	for i, r := range c.Resources {
		if i > 0 {
			out = append(out, ',')
		}
		if out = e.appendResource(append(out, '\n'), r); e.err != nil {
			return e.err
		}
		if len(out) >= flushSize {
			if err := ctx.Err(); err != nil {
				return err
			}
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	out = e.appendValue(append(out, "\n]}"...), notesKey, c.Notes.encodeJSON())
	if e.err != nil {
		return e.err
	}
	_, err = w.Write(append(out, "}\n"...))
	return err
}

func (c *Checkpoint) appendHeader(out []byte) ([]byte, error) {
	features := slices.Clone(c.features)
	addFeature := func(name string, isUsedBy func(*graph.Resource) bool) {
		if !slices.Contains(features, name) && slices.ContainsFunc(c.Resources, isUsedBy) {
			features = append(features, name)
		}
	}
	addFeature("replaceWith", func(r *graph.Resource) bool { return len(r.ReplaceWith) > 0 })
	addFeature("taint", func(r *graph.Resource) bool { return r.Taint })
	// Older clients read only version 3, so version 4 is written only if a feature requires it.
	if len(features) == 0 {
		out = append(out, `{"version":3`...)
	} else {
		out = appendStrings(append(out, `{"version":4`...), "features", features)
	}
	out = append(out, `,"deployment":{"manifest":`...)
	if c.manifest == nil {
		out = append(out, emptyManifest...)
	}
	out = append(out, c.manifest...)
	if c.Manager != nil {
		manager, err := json.Marshal(c.Manager)
		if err != nil {
			return nil, err
		}
		out = append(append(out, `,"secrets_providers":`...), manager...)
	}
	return append(append(out, c.unknownMembers...), `,"resources":[`...), nil
}

type encoder struct {
	encrypt    Cipher
	references providerReferences
	err        error
}

func (e *encoder) appendResource(out []byte, r *graph.Resource) []byte {
	out = jsontree.AppendString(append(out, `{"urn":`...), r.URN)
	if isCustom(r) {
		out = append(out, `,"custom":true`...)
	} else {
		out = append(out, `,"custom":false`...)
	}
	out = appendFlag(out, "delete", r.Delete)
	out = appendText(out, "id", r.ID)
	out = appendText(out, "type", r.Type)
	out = e.appendValue(out, "inputs", r.GetStoredInputs())
	out = e.appendValue(out, "outputs", r.Outputs)
	if r.Parent != nil {
		out = appendText(out, "parent", r.Parent.URN)
	}
	out = appendFlag(out, "protect", r.Protect)
	out = appendFlag(out, "taint", r.Taint)
	if len(r.Dependencies) > 0 {
		out = appendURNs(appendKey(out, "dependencies"), r.Dependencies)
	}
	out = appendPropertyDependencies(out, r.PropertyDependencies)
	out = appendText(out, "provider", e.references.getReference(r.Provider))
	out = appendStrings(out, "additionalSecretOutputs", r.AdditionalSecretOutputs)
	out = appendStrings(out, "ignoreChanges", r.IgnoreChanges)
	if r.Timeouts != (graph.Timeouts{}) {
		// Durations are finite, so they always encode.
		timeouts, _ := json.Marshal(r.Timeouts)
		out = append(appendKey(out, "customTimeouts"), timeouts...)
	}
	out = e.appendValue(out, "replacementTrigger", r.ReplacementTrigger)
	if len(r.ReplaceWith) > 0 {
		out = appendURNs(appendKey(out, "replaceWith"), r.ReplaceWith)
	}
	out = appendFlag(out, "retainOnDelete", r.RetainOnDelete)
	return append(e.appendWithEnvelopes(out, r.UnknownMembers), '}')
}

// appendURNs appends a JSON array of the URNs of resources, which must not be empty.
func appendURNs(out []byte, resources []*graph.Resource) []byte {
	out = append(out, '[')
	for _, r := range resources {
		out = append(jsontree.AppendString(out, r.URN), ',')
	}
	out[len(out)-1] = ']'
	return out
}

func appendPropertyDependencies(out []byte, dependencies []graph.PropertyDependency) []byte {
	if len(dependencies) == 0 {
		return out
	}
	out = append(appendKey(out, "propertyDependencies"), '{')
	for _, d := range dependencies {
		out = append(appendURNs(append(jsontree.AppendString(out, d.Property), ':'), d.On), ',')
	}
	out[len(out)-1] = '}'
	return out
}

func (e *encoder) appendValue(out []byte, key string, value secretjson.Text) []byte {
	if value == nil {
		return out
	}
	return e.appendWithEnvelopes(appendKey(out, key), value)
}

func (e *encoder) appendWithEnvelopes(out []byte, value secretjson.Text) []byte {
	if e.err == nil {
		out, e.err = value.ReplaceSecrets(out, e.appendSecret)
	}
	return out
}

func (e *encoder) appendSecret(out, secret []byte) ([]byte, error) {
	if e.encrypt == nil {
		return secretjson.AppendEnvelope(out, "plaintext", secret), nil
	}
	ciphertext, err := e.encrypt(string(secret))
	return secretjson.AppendEnvelope(out, "ciphertext", []byte(ciphertext)), err
}

func appendKey(out []byte, key string) []byte {
	return append(append(append(out, `,"`...), key...), `":`...)
}

func appendFlag(out []byte, key string, set bool) []byte {
	if !set {
		return out
	}
	return append(appendKey(out, key), "true"...)
}

func appendText(out []byte, key, text string) []byte {
	if text == "" {
		return out
	}
	return jsontree.AppendString(appendKey(out, key), text)
}

func appendStrings(out []byte, key string, texts []string) []byte {
	if len(texts) == 0 {
		return out
	}
	out = append(appendKey(out, key), '[')
	for _, text := range texts {
		out = append(jsontree.AppendString(out, text), ',')
	}
	out[len(out)-1] = ']'
	return out
}
