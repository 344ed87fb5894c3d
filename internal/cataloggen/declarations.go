package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/scanner"
)

// objectTable contains the SDK's interfaces by qualified name, such as
// "outputs.ec2.InstanceCpuOptions". A reference may come before its declaration.
type objectTable map[string]*Object

func (t objectTable) getOrCreateObject(name string) *Object {
	if t[name] == nil {
		t[name] = new(Object)
	}
	return t[name]
}

func (t objectTable) checkDeclared() error {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if t[name].Properties == nil {
			return fmt.Errorf("type %s is used but not declared", name)
		}
	}
	return nil
}

// declareInterfaces reads a file of interfaces in nested namespaces.
func (t objectTable) declareInterfaces(source, scope string) error {
	p := newParser(source, t)
	for scopes := []string{scope}; p.token != ""; {
		switch p.nextToken() {
		case "namespace":
			scopes = append(scopes, p.nextToken())
			p.expectTokens("{")
		case "interface":
			name := strings.Join(scopes, ".") + "." + p.nextToken()
			p.expectTokens("{")
			t.getOrCreateObject(name).Properties = p.parseBody()
		case "}":
			scopes = scopes[:max(len(scopes)-1, 1)]
		}
	}
	return p.err
}

// parseBodyAfter reads the class or interface body that follows the text opening.
func (t objectTable) parseBodyAfter(source, opening string) (map[string]*Property, error) {
	// opening must end its line, which distinguishes the declaration from a quotation in a comment.
	_, rest, found := strings.Cut(source, opening+"\n")
	if !found {
		return nil, fmt.Errorf("no declaration contains %q", opening)
	}
	p := newParser(rest, t)
	return p.parseBody(), p.err
}

// parser reads TypeScript declarations. After an error it behaves as at the end of its input.
type parser struct {
	scanner scanner.Scanner
	// token is the next token, or "" at the end.
	token string
	types objectTable
	err   error
}

func newParser(source string, types objectTable) *parser {
	p := &parser{types: types}
	p.scanner.Init(strings.NewReader(source))
	p.scanner.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	p.scanner.Error = func(_ *scanner.Scanner, message string) { p.recordError(message) }
	p.nextToken()
	return p
}

func (p *parser) recordError(message string) {
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", p.scanner.Pos().Line, message)
	}
	p.token = ""
}

func (p *parser) nextToken() string {
	consumed := p.token
	p.token = ""
	if p.scanner.Scan() != scanner.EOF && p.err == nil {
		p.token = p.scanner.TokenText()
	}
	return consumed
}

func (p *parser) acceptToken(token string) bool {
	if p.token != token {
		return false
	}
	p.nextToken()
	return true
}

func (p *parser) expectTokens(tokens ...string) {
	for _, token := range tokens {
		if !p.acceptToken(token) {
			p.recordError(fmt.Sprintf("expected %q, found %q", token, p.token))
		}
	}
}

// parseBody reads properties up to and including the closing brace, and skips methods.
func (p *parser) parseBody() map[string]*Property {
	properties := map[string]*Property{}
	for p.token != "}" && p.token != "" {
		name := p.nextToken()
		if name == "readonly" && p.token != ":" && p.token != "?" {
			name = p.nextToken()
		}
		p.acceptToken("?")
		if !p.acceptToken(":") {
			p.skipMember()
			continue
		}
		properties[strings.Trim(name, `"`)] = &Property{Shape: p.parseUnion()}
		p.expectTokens(";")
	}
	p.expectTokens("}")
	return properties
}

func (p *parser) skipMember() {
	for depth := 0; p.token != ""; {
		switch p.nextToken() {
		case "{":
			depth++
		case "}":
			depth--
		case ";":
			if depth == 0 {
				return
			}
		}
	}
}

// parseUnion returns the first alternative, which corresponds to the Terraform type.
func (p *parser) parseUnion() Shape {
	first := p.parseArray()
	for p.acceptToken("|") {
		p.parseArray()
	}
	return first
}

func (p *parser) parseArray() Shape {
	shape := p.parsePrimary()
	for p.acceptToken("[") {
		p.expectTokens("]")
		elem := shape
		shape = Shape{Kind: Array, Elem: &elem}
	}
	return shape
}

func (p *parser) parsePrimary() Shape {
	if p.acceptToken("{") {
		p.expectTokens("[", "key", ":", "string", "]", ":")
		elem := p.parseUnion()
		p.expectTokens(";", "}")
		return Shape{Kind: Map, Elem: &elem}
	}
	name := p.nextToken()
	for p.acceptToken(".") {
		name += "." + p.nextToken()
	}
	switch scope, _, _ := strings.Cut(name, "."); {
	case name == "pulumi.Input" || name == "pulumi.Output":
		p.expectTokens("<")
		wrapped := p.parseUnion()
		p.expectTokens(">")
		return wrapped
	case name == "string" || name == "number" || name == "boolean":
		return Shape{Kind: Kind(name)}
	case name == "pulumi.asset.Asset":
		return Shape{Kind: Asset}
	case name == "pulumi.asset.Archive":
		return Shape{Kind: Archive}
	case scope == "enums":
		return Shape{Kind: Opaque, Enum: name}
	case name == "any" || name == "undefined":
		return Shape{Kind: Opaque}
	case scope == "inputs" || scope == "outputs":
		return Shape{Kind: Nested, Object: p.types.getOrCreateObject(name)}
	default:
		p.recordError(fmt.Sprintf("unknown type %q", name))
		return Shape{}
	}
}
