package module

import (
	"bytes"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// Cloud is the Kind of a Backend that a cloud block declares.
const Cloud = "cloud"

// Backend is the backend or cloud block of a root module.
type Backend struct {
	// Kind is empty if there is no such block.
	Kind string
	// Literals are the arguments that need no evaluation, as decoded JSON. A nested block is an object.
	Literals   map[string]any
	AllLiteral bool
	// HasFiles is set if the directory contains any Terraform file.
	HasFiles bool
}

// ReadBackend returns the backend declared in dir. It parses only the files that may declare one.
func ReadBackend(files fs.FS, dir string) (Backend, error) {
	r := NewReader(files, dir, nil)
	names, err := r.listFiles(dir)
	if err != nil {
		return Backend{}, err
	}
	texts := map[string]string{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !IsSource(name) }) {
		file := path.Join(dir, name)
		if info, err := fs.Stat(files, file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, err := r.readText(file)
		if err != nil {
			return Backend{}, err
		}
		texts[name] = string(text)
	}
	return FindBackend(texts), nil
}

// FindBackend returns the backend declared in texts, which maps file names to contents. An override file takes precedence.
func FindBackend(texts map[string]string) Backend {
	found := Backend{AllLiteral: true}
	primary, overrides := selectSourceFiles(slices.Collect(maps.Keys(texts)))
	ordered := slices.Concat(primary, overrides)
	for i, name := range ordered {
		if found.Kind != "" && i < len(primary) {
			continue
		}
		if declared := parseBackend(name, codec.DecodeText([]byte(texts[name]))); declared.Kind != "" {
			found = declared
		}
	}
	found.HasFiles = len(ordered) > 0
	return found
}

func parseBackend(name string, text []byte) Backend {
	if !bytes.Contains(text, []byte("terraform")) || !bytes.Contains(text, []byte("backend")) && !bytes.Contains(text, []byte(Cloud)) {
		return Backend{}
	}
	content, hasErrors := parseLeniently(name, text)
	for _, terraform := range content.ListBlocks("terraform") {
		for _, b := range terraform.Blocks {
			found := Backend{Kind: Cloud}
			if b.Kind == "backend" && len(b.Labels) == 1 {
				found.Kind = b.Labels[0]
			} else if b.Kind != Cloud {
				continue
			}
			found.Literals, found.AllLiteral = decodeLiterals(b)
			return found
		}
	}
	if hasErrors {
		// Terraform 0.11 syntax may fail to parse, so search the tokens for a backend block.
		tokens := Tokenize(text)
		for i := range len(tokens) - 2 {
			if tokens[i] == "backend" && tokens[i+1] != "=" && tokens[i+2] == "{" {
				return Backend{Kind: tokens[i+1]}
			}
		}
	}
	return Backend{}
}

// parseLeniently returns the blocks of text that parse despite syntax errors, which may be none.
func parseLeniently(name string, text []byte) (content *Block, hasErrors bool) {
	if !isJSON(name) {
		file, diags := Parse(name, text)
		if body, ok := file.Body.(*hclsyntax.Body); ok && body != nil {
			return convertNativeBody(body), diags.HasErrors()
		}
		return new(Block), true
	}
	body, diags := parseJSON(name, text)
	if !diags.HasErrors() {
		content, diags = convertJSONBody("", body, layout{"terraform": fileLayout["terraform"]})
	}
	if diags.HasErrors() {
		return new(Block), true
	}
	return content, false
}

func decodeLiterals(b *Block) (literals map[string]any, complete bool) {
	literals, complete = map[string]any{}, true
	for name, expr := range b.Attributes {
		var decoded any
		text, err := ctyjson.SimpleJSONValue{Value: EvalLiteral(expr)}.MarshalJSON()
		if err != nil || json.Unmarshal(text, &decoded) != nil {
			complete = false
			continue
		}
		literals[name] = decoded
	}
	for _, child := range b.Blocks {
		nested, all := decodeLiterals(child)
		literals[child.Kind] = nested
		complete = complete && all
	}
	return literals, complete
}

// Tokenize splits HCL 1 or HCL 2 text into names, unquoted strings and punctuation, without comments.
func Tokenize(text []byte) []string {
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	var found []string
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote:
		default:
			found = append(found, string(token.Bytes))
		}
	}
	return found
}
