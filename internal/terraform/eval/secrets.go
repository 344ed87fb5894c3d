package eval

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/addr"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// Classifier decides which scalars are confidential.
type Classifier interface {
	// IsSecret reports whether text is secret regardless of its source.
	IsSecret(text string) bool
	// IsPublic reports whether text is an identifier, or is in the repository. isCredential is set if its name denotes a credential.
	IsPublic(text string, isCredential bool) bool
}

var confidentialMark = marks{secrecy: confidential}

// ListSecrets returns the confidential values of the root variables, and of the files and data sources that were evaluated so far.
func (e *Evaluation) ListSecrets() []secretscan.Secret {
	for _, b := range e.rootScope.module.ListBlocks("variable") {
		// Members are classified when they are first computed.
		e.rootScope.evalVariable(b.Labels[0]).computeSummary()
	}
	secrets := slices.Collect(maps.Keys(e.secrets))
	slices.SortFunc(secrets, func(a, b secretscan.Secret) int { return cmp.Compare(a.Text, b.Text) })
	return secrets
}

// markLeaves marks as confidential each scalar or unknown value in v that isSecret accepts.
// isCredential is set if name, the leaf's own key or the key of its collection denotes a credential.
func markLeaves(v *value, name string, isSecret func(leaf *value, isCredential bool) bool) *value {
	var visit func(v *value, name, parentName string) *value
	visit = func(v *value, name, parentName string) *value {
		if !v.isCollection() {
			isCandidate := !v.isKnown() || v.kind == kindScalar && v.ctyValue.Type() != cty.Bool && v.toString() != ""
			if !isCandidate || !isSecret(v, secretscan.IsCredentialName(name) || secretscan.IsCredentialName(parentName)) {
				return v
			}
			if v.origin != nil && v.origin.Parts != nil && v.marks.secrecy&declassified == 0 {
				// The parts are not marked, and a program would contain them as separate plaintext strings.
				v = v.replaceOrigin(deriveOrigin(v))
			}
			return v.addMarks(confidentialMark)
		}
		marked := *v
		marked.members = &members{
			keys: v.keys, keyValues: v.keyValues, items: make([]*value, len(v.items)), element: v.element, mayHaveMoreKeys: v.mayHaveMoreKeys, hasInferredType: v.hasInferredType,
			load: func(i int) *value {
				if v.isMapping() {
					return visit(v.loadItem(i), v.keys[i], name)
				}
				return visit(v.loadItem(i), name, "")
			},
		}
		return &marked
	}
	return visit(v, name, "")
}

// isNonPublic reports whether leaf must be marked confidential when it comes from a confidential source.
func (e *Evaluation) isNonPublic(leaf *value, isCredential bool) bool {
	return !leaf.isKnown() || (leaf.isString() || isCredential) && !e.input.Classifier.IsPublic(leaf.toString(), isCredential)
}

// isKnownSecret reports whether leaf is confidential regardless of its source.
func (e *Evaluation) isKnownSecret(leaf *value, _ bool) bool {
	return leaf.isString() && e.input.Classifier.IsSecret(leaf.toString())
}

// markExternal marks a value from outside the repository, and records its secrets so that their copies can be found.
func (e *Evaluation) markExternal(v *value, name string) *value {
	return markLeaves(v, name, func(leaf *value, isCredential bool) bool {
		isSecret := e.isKnownSecret(leaf, isCredential) || e.isNonPublic(leaf, isCredential)
		if isSecret && leaf.isKnown() {
			e.secrets[secretscan.Secret{Text: leaf.toString(), Credential: isCredential}] = true
		}
		return isSecret
	})
}

// classifyVariable marks the value of the root variable name.
func (s *scope) classifyVariable(name string, d *declaration, v *value) *value {
	if s.input.Classifier == nil {
		return v
	}
	given, isGiven := s.inputs.byName[name]
	isExternal := isGiven && (given.file == "" || s.tree.source.GetFileStatus(given.file, s.module.Dir) != config.FileCommitted)
	if isExternal || !v.isKnown() || d.secrecy != 0 {
		return s.markExternal(v, name)
	}
	return markLeaves(v, name, s.isKnownSecret)
}

// markDeclassified marks the result of nonsensitive confidential: Terraform prints it, but the repository does not contain it.
func (e *Evaluation) markDeclassified(v *value) *value {
	if e.input.Classifier == nil || v.marks.secrecy&declassified == 0 {
		return v
	}
	return markLeaves(v, "", e.isNonPublic)
}

// classifyExpression marks the value v of expr if git ignores the Terraform file that contains expr.
func (s *scope) classifyExpression(expr hclsyntax.Expression, v *value) *value {
	if s.input.Classifier == nil {
		return v
	}
	ignored, isListed := s.ignoredSources[s.module]
	if !isListed {
		ignored = map[string]bool{}
		for _, name := range s.module.Files {
			_, isGenerated := s.tree.source.Generated[name]
			if module.IsSource(name) && !isGenerated && s.tree.source.GetFileStatus(path.Join(s.module.Dir, name), s.module.Dir) == config.FileExternal {
				ignored[name] = true
			}
		}
		s.ignoredSources[s.module] = ignored
	}
	if len(ignored) == 0 || !ignored[expr.Range().Filename] {
		return v
	}
	return s.markExternal(v, "")
}

// isExternalFile reports whether the repository is missing the content of the file at filePath, which may be unknown.
func (s *scope) isExternalFile(filePath *value) bool {
	return !filePath.isString() || s.tree.source.GetFileStatus(module.JoinPath(s.files.Dir, filePath.toString()), s.module.Dir) != config.FileCommitted
}

// archiveExtensions are those of build artifacts, whose digest identifies a version and reveals no content.
var archiveExtensions = []string{".zip", ".jar", ".war", ".whl", ".tar", ".tgz", ".gz"}

// classifyFileResult marks the result of a function that returns the content or a digest of an external file.
func (s *scope) classifyFileResult(function string, args []*value, result *value) *value {
	kind, readsFile := strings.CutPrefix(function, "file")
	if s.input.Classifier == nil || !readsFile || kind == "exists" || kind == "set" || len(args) != 1 {
		return result
	}
	isDigest := kind != "" && kind != "base64"
	if isDigest && args[0].isString() && slices.Contains(archiveExtensions, path.Ext(args[0].toString())) || !s.isExternalFile(args[0]) {
		return markLeaves(result, "", s.isKnownSecret)
	}
	return s.markExternal(result, "")
}

// classifyAttribute marks the stored attribute v of the instance at address, which block b configures under key.
func (s *scope) classifyAttribute(address addr.Instance, b *module.Block, key addr.Key, attribute string, v *value) *value {
	if s.input.Classifier == nil {
		return v
	}
	if address.Type == "terraform_data" && attribute == "output" {
		attribute = "input"
	}
	isArgument := b.Attributes[attribute] != nil || slices.ContainsFunc(b.Blocks, func(nested *module.Block) bool { return nested.GetArgumentName() == attribute })
	getArguments := func() *value {
		return s.memoizeValue(symbol{"arguments", address.String()}, func() *value { return s.evalBody(b, s.bindIteration(b, key), resourceMetaSchema) })
	}
	if address.Data && !isArgument && (address.Type == "external" || s.readsExternalFile(getArguments())) {
		return s.markExternal(v, attribute)
	}
	return markLeaves(v, attribute, func(leaf *value, isCredential bool) bool {
		if s.isKnownSecret(leaf, isCredential) || !address.Data && !isArgument && isGeneratedSecret(address, leaf) {
			return true
		}
		if !address.Data && !isArgument || !s.isNonPublic(leaf, isCredential) {
			return false
		}
		// An attribute inherits the secrecy of its argument, and the result of a data source that of all arguments.
		source := getArguments()
		if isArgument {
			source = cmp.Or(source.findMember(attribute), null)
		}
		return source.computeSummary().marks.secrecy&(sensitive|ephemeral|confidential) != 0
	})
}

// readsExternalFile reports whether the arguments of a data source specify an external input file.
func (s *scope) readsExternalFile(arguments *value) bool {
	// A data source that writes a file returns only digests of it.
	if !arguments.isMapping() || arguments.findMember("output_path") != nil {
		return false
	}
	for i, name := range arguments.keys {
		argument, suffix := arguments.getItem(i), name[strings.LastIndex(name, "_")+1:]
		isFile := (suffix == "file" || suffix == "filename") && (argument.isString() || !argument.isKnown())
		if suffix == "path" && argument.isString() {
			// Most *_path arguments refer to a remote service, not to a local file.
			info, err := fs.Stat(s.files.FS, module.JoinPath(s.files.Dir, argument.toString()))
			isFile = err == nil && info.Mode().IsRegular()
		}
		if isFile && s.isExternalFile(argument) {
			return true
		}
	}
	return false
}

// isGeneratedSecret reports whether a computed attribute is a random value that serves as a credential, though its provider does not mark it.
func isGeneratedSecret(address addr.Instance, leaf *value) bool {
	const minPasswordLength = 12
	if !leaf.isString() || !slices.Contains([]string{"random_string", "random_id", "random_uuid"}, address.Type) {
		return false
	}
	text := leaf.toString()
	hasMixedCase := text != strings.ToLower(text) && text != strings.ToUpper(text)
	return secretscan.IsCredentialName(address.Name) || address.Type == "random_string" && len(text) >= minPasswordLength && hasMixedCase
}
