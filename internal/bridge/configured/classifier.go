package configured

import (
	"index/suffixarray"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unicode"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/config"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/bridge/statesecrets"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/jsontree"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/module"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/tfstate"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/secretscan"
)

// classifier implements eval.Classifier.
type classifier struct {
	// credentials finds the state's credentials, and secretTexts are the variables' values that sensitive arguments receive.
	credentials *secretscan.Scanner
	secretTexts map[string]bool
	// getPublicText is lazy, since most configurations have no external value.
	getPublicText func() publicText
}

// publicText is the text that is stored as plaintext regardless of classification.
type publicText struct {
	// identifiers are the IDs, names and instance keys in the state.
	identifiers map[string]bool
	// index contains the identifiers and the repository's source files, in the format of normalizeWords.
	index *suffixarray.Index
}

func newClassifier(in Input) *classifier {
	return &classifier{
		credentials: secretscan.New(in.StateSecrets).SelectCredentials().NewScanner(), secretTexts: map[string]bool{},
		getPublicText: sync.OnceValue(func() publicText { return buildPublicText(in) }),
	}
}

func (c *classifier) IsSecret(text string) bool {
	return c.secretTexts[text] || c.credentials.ContainsSecret([]byte(text)) || secretscan.FindCredentials(text) != nil
}

func (c *classifier) IsPublic(text string, isCredential bool) bool {
	const maxQuantityLength = 6
	if isCredential {
		return c.getPublicText().identifiers[text]
	}
	text = strings.TrimSpace(text)
	isQuantity := len(text) <= maxQuantityLength && strings.Trim(text, "0123456789.-") == ""
	if isQuantity || text == "true" || text == "false" || secretscan.IsIdentifier(text) {
		return true
	}
	words := normalizeWords(text)
	// Text that is mostly punctuation would match by coincidence.
	return 2*len(strings.ReplaceAll(words, " ", "")) >= len(text) && len(c.getPublicText().index.Lookup([]byte(words), 1)) > 0
}

// normalizeWords returns the alphanumeric runs of text between single spaces, so that a substring match is one of whole words.
func normalizeWords(text string) string {
	return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}

func buildPublicText(in Input) publicText {
	identifiers := map[string]bool{in.Stack: true, in.Source.Workspace: true}
	var parser jsontree.Parser
	for i := range in.State.Objects {
		if o := &in.State.Objects[i]; !o.Addr.Data {
			addIdentifiers(identifiers, o, &parser)
		}
	}
	var corpus []byte
	add := func(text string) { corpus = append(append(corpus, normalizeWords(text)...), 0) }
	for identifier := range identifiers {
		add(identifier)
	}
	for _, file := range listSourceFiles(in.Source) {
		// A file that cannot be read makes no value public.
		text, _ := fs.ReadFile(in.Source.Files, file)
		add(string(text))
	}
	return publicText{identifiers, suffixarray.New(corpus)}
}

func addIdentifiers(identifiers map[string]bool, o *tfstate.Object, parser *jsontree.Parser) {
	identifiers[o.Addr.Key.Text()] = true
	for m := o.Addr.Module; m != nil; m = m.Parent {
		identifiers[m.Key.Text()] = true
	}
	// Translation reports attributes that cannot be parsed.
	attributes, _ := parser.Parse(o.Attributes)
	for _, attribute := range attributes.Elements() {
		name := string(attribute.Name())
		// The ID of a random value is that value.
		isID := name == "arn" || name == "id" && (!strings.HasPrefix(o.Addr.Type, "random_") || o.Addr.Type == "random_pet")
		if attribute.Kind == jsontree.String && (isID || statesecrets.IsNamingAttribute(name) && o.Sensitive.GetChild(name) == nil) {
			identifiers[strings.Clone(attribute.Text())] = true
		}
	}
}

// listSourceFiles returns the root module's Terraform files that git does not ignore, and Terragrunt's files.
func listSourceFiles(source *config.Source) []string {
	var files []string
	// The root module has been read, so it can be listed.
	entries, _ := fs.ReadDir(source.Files, source.Dir)
	for _, entry := range entries {
		file := path.Join(source.Dir, entry.Name())
		if entry.Type().IsRegular() && module.IsSource(entry.Name()) && source.GetFileStatus(file, source.Dir) != config.FileExternal {
			files = append(files, file)
		}
	}
	return append(files, source.TerragruntFiles...)
}
