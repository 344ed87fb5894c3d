package inputs

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/outputs"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/schema"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/secretjson"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/symbolic"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
)

// builder encodes compared arguments as Pulumi inputs.
type builder struct {
	Request
	result Result
}

// input is an encoded Pulumi value and its origins. text is nil if the input is omitted.
type input struct {
	text    secretjson.Text
	origins symbolic.Value
}

func (b *builder) buildValue(a argument, path []string) input {
	if a.field != nil && (a.field.Secret || a.field.IsWriteOnly()) {
		a.marks = tfstate.FullyMarked
	}
	var built input
	switch {
	case a.fallback != "":
		return b.buildFallback(a, path)
	case a.value == nil || a.value.Kind == symbolic.Null:
		return input{}
	case a.shape.Kind == schema.Object:
		built = b.buildObject(a, path)
	case a.value.Kind == symbolic.Object:
		built = b.buildMap(a, path)
	case a.value.Kind == symbolic.List:
		built = b.buildList(a, path)
	default:
		built = b.buildScalar(a)
	}
	if built.text != nil && a.marks.IsFullyMarked() {
		built.text = secretjson.MarkSecret(built.text)
	}
	if a.field != nil && (a.field.Sensitive || a.field.IsWriteOnly()) {
		built.origins = markSensitive(built.origins)
	}
	return built
}

// markSensitive returns v with every nested value and origin part marked sensitive: the literal text around a reference may be the secret.
func markSensitive(v symbolic.Value) symbolic.Value {
	marked := func(values []symbolic.Value) []symbolic.Value {
		values = slices.Clone(values)
		for i := range values {
			values[i] = markSensitive(values[i])
		}
		return values
	}
	v.Sensitive, v.Children = true, marked(v.Children)
	if v.Origin != nil {
		origin := *v.Origin
		origin.Parts = marked(origin.Parts)
		v.Origin = &origin
	}
	return v
}

func (b *builder) buildScalar(a argument) input {
	// compareScalar has already set a fallback for a type mismatch.
	text, _ := encodeScalar(a.value, a.shape)
	if a.value.Sensitive || b.Writer.SecretScanner.ContainsSecret([]byte(a.value.Text)) {
		text = secretjson.MarkSecret(text)
	}
	return input{text, *a.value}
}

// encodeScalar converts v to the Pulumi kind of s, with Terraform's conversion rules. It returns false for a type mismatch.
func encodeScalar(v *symbolic.Value, s *schema.Shape) (secretjson.Text, bool) {
	n := jsontree.Node{Kind: jsontree.Number, Raw: []byte(v.Text)}
	switch v.Kind {
	case symbolic.String:
		n = jsontree.NewString(v.Text)
	case symbolic.Bool:
		n.Kind = jsontree.Bool
	}
	if s.Scalar != "" && s.Scalar != outputs.ScalarKinds[n.Kind] {
		converted, ok := outputs.ConvertScalar(&n, s.Scalar)
		if !ok {
			return nil, false
		}
		n = converted
	}
	if s.Scalar == schema.Number && !outputs.IsExactFloat64(n.Raw) && !bytes.ContainsAny(n.Raw, ".") {
		// The outputs store such a number as a string too.
		return jsontree.AppendString(nil, n.Raw), true
	}
	return n.Raw, !outputs.OverflowsFloat64(n.Raw) || n.Kind != jsontree.Number
}

func (b *builder) buildList(a argument, path []string) input {
	if a.shape.Flatten || len(a.children) == 0 && a.isBlock() {
		if len(a.children) != 1 {
			a.fallback = reasonTypeMismatch
			return b.buildFallbackIf(len(a.children) > 1, a, path)
		}
		return b.buildValue(a.children[0], append(path, "0"))
	}
	built := input{text: secretjson.Text{'['}, origins: symbolic.Value{Kind: symbolic.List, Origin: a.value.Origin}}
	seen := map[string]bool{}
	for i, element := range a.children {
		next := b.buildValue(element, append(path, strconv.Itoa(i)))
		switch plaintext := string(next.text.RemoveMarkers()); {
		case a.shape.Kind == schema.Set && (seen[plaintext] || next.text == nil):
			continue
		case next.text == nil:
			next.text = secretjson.Text("null")
		case a.shape.Kind == schema.Set:
			seen[plaintext] = true
		}
		built.text, built.origins.Children = append(append(built.text, next.text...), ','), append(built.origins.Children, next.origins)
	}
	built.text = append(outputs.TrimTrailingComma(built.text), ']')
	return built
}

func (b *builder) buildMap(a argument, path []string) input {
	var object secretjson.Object
	origins := symbolic.Value{Kind: symbolic.Object, Origin: a.value.Origin}
	hasSecretKey := false
	for _, entry := range a.children {
		// Pulumi's languages do not send a null entry.
		if next := b.buildValue(entry, append(path, entry.name)); next.text != nil {
			object.Add(entry.name, next.text)
			next.origins.Name = entry.name
			origins.Children = append(origins.Children, next.origins)
			hasSecretKey = hasSecretKey || b.Writer.SecretScanner.ContainsSecret([]byte(entry.name))
		}
	}
	if hasSecretKey {
		return input{secretjson.MarkSecret(object.Text()), origins}
	}
	return input{object.Text(), origins}
}

func (b *builder) buildObject(a argument, path []string) input {
	members := b.selectMembers(a, path)
	var object secretjson.Object
	origins := symbolic.Value{Kind: symbolic.Object}
	for _, member := range members {
		if next := b.buildValue(member, append(path, member.name)); next.text != nil {
			next.origins.Name = member.field.PulumiName()
			object.Add(next.origins.Name, next.text)
			origins.Children = append(origins.Children, next.origins)
		}
	}
	for _, f := range b.Writer.Selector.ListEmptyBlocks(a.shape, len(path) == 0) {
		if origins.FindMember(f.PulumiName()) == nil {
			object.Add(f.PulumiName(), secretjson.Text("[]"))
			origins.Children = append(origins.Children, symbolic.Value{Kind: symbolic.List, Name: f.PulumiName()})
		}
	}
	return input{object.Text(), origins}
}

// selectMembers returns the members of a that may be inputs. A fallback is included only if the stored
// value would be an input without a configuration, and conflicts with no configured member.
func (b *builder) selectMembers(a argument, path []string) []argument {
	topLevel := len(path) == 0
	members := slices.Clone(a.children)
	isSet := map[string]bool{}
	for i := range members {
		m := &members[i]
		if m.field.IsWriteOnly() {
			b.resolveWriteOnly(m, a, path)
		}
		isSet[m.name] = m.fallback == "" && m.value != nil && !IsUnset(m.value)
		if topLevel && b.Writer.Selector.Overrides[m.name] && !isSet[m.name] && b.Overrides[m.name] == nil {
			m.fallback = reasonPackageDefault
		}
	}
	var stored []outputs.Member
	for _, m := range members {
		isConflicting := func(name string) bool { return isSet[name] }
		if m.fallback != "" && !m.stored.IsNull() && !slices.ContainsFunc(m.field.Conflicts, isConflicting) {
			stored = append(stored, outputs.Member{Node: m.stored, Field: m.field})
		}
	}
	b.Writer.Selector.SelectInputs(stored, topLevel)
	return slices.DeleteFunc(members, func(m argument) bool {
		chosen := outputs.FindMember(stored, m.name)
		return m.fallback != "" && (chosen == nil || chosen.Priority == outputs.NotInput)
	})
}

// reasonPackageDefault is the fallback reason for an unset argument that a rule requires as an input.
const reasonPackageDefault = "the Pulumi package would apply its own default"

// resolveWriteOnly replaces the value of the write-only argument m with a placeholder, unless it is known and its variables are trusted.
// A provider requires the argument whenever its version is set, and treats the empty string as no value.
func (b *builder) resolveWriteOnly(m *argument, parent argument, path []string) {
	isUntrusted := func(name string) bool { return !b.Configured.Variables.IsTrusted(name) }
	if m.fallback == "" && (m.value == nil || !HasUnknownValue(m.value) && !slices.ContainsFunc(collectVariables(m.value), isUntrusted)) {
		return
	}
	m.value, m.fallback, m.children = nil, "", nil
	version := parent.shape.FindVersionField(m.field)
	if version == nil {
		return
	}
	// A stored 0 can mean unset, but a configured 0 is a version.
	configured := parent.value.FindMember(version.Name)
	isConfigured := configured != nil && configured.Kind > symbolic.Unknown
	if !isConfigured && parent.stored.GetMember(version.Name).IsZero() {
		return
	}
	m.value = &symbolic.Value{Kind: symbolic.String, Origin: &symbolic.Origin{Kind: symbolic.Placeholder}}
	if m.shape.Kind == schema.Map {
		m.value = &symbolic.Value{Kind: symbolic.Object}
	}
	b.result.Placeholders = append(b.result.Placeholders, m.name)
	if property, found := b.Plan.FormatPropertyPath(append(slices.Clip(path), version.Name)); found {
		b.result.IgnoreChanges = append(b.result.IgnoreChanges, property)
	}
}

func (b *builder) buildFallbackIf(condition bool, a argument, path []string) input {
	if !condition {
		return input{}
	}
	return b.buildFallback(a, path)
}

// buildFallback returns the input that the stored value of a implies without a configuration.
func (b *builder) buildFallback(a argument, path []string) input {
	text := b.Writer.InferInput(a.stored, a.shape, a.marks)
	if text == nil {
		return input{}
	}
	fallback := report.Fallback{Argument: path[0], Reason: a.fallback}
	if a.fallback != reasonPackageDefault && !slices.Contains(b.result.Fallbacks, fallback) {
		b.result.Fallbacks = append(b.result.Fallbacks, fallback)
	}
	built := input{text: text}
	if links := collectLinks(a.value); links != nil {
		// The value is now a constant, so its references remain only as dependencies.
		built.origins.Origin = &symbolic.Origin{Kind: symbolic.Derived, Links: links}
	}
	return built
}

func collectLinks(value *symbolic.Value) (links []symbolic.Link) {
	if value != nil {
		value.Walk(func(v *symbolic.Value) { links = append(links, v.Origin.CollectLinks()...) })
	}
	return links
}
