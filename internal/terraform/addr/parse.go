package addr

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// maxModuleDepth bounds the cost of parsing one address.
const maxModuleDepth = 64

// ParseModule parses a module instance address. The empty text is the root module.
func ParseModule(text string) (*Module, error) {
	s := scanner{rest: text}
	module := s.scanModule()
	return module, s.finishScan(text, "module")
}

// ParseInstance parses the address of a resource, an instance or a whole module.
func ParseInstance(text string) (Instance, error) {
	s := scanner{rest: text}
	instance := Instance{Module: s.scanModule()}
	if s.rest != "" || instance.Module == nil {
		instance.Data = s.acceptPrefix("data.")
		instance.Type = s.scanName()
		s.expectPrefix(".")
		instance.Name = s.scanName()
		instance.Key = s.scanKey()
	}
	return instance, s.finishScan(text, "resource")
}

// IsEphemeral reports whether text is the address of an ephemeral resource, which is never stored in the state.
func IsEphemeral(text string) bool {
	s := scanner{rest: text}
	s.scanModule()
	return s.acceptPrefix("ephemeral.") && strings.Contains(s.rest, ".")
}

// ParseProviderConfig parses a provider address as state stores it: either
// `provider["HOST/NAMESPACE/TYPE"].ALIAS` or Terraform 0.12's `provider.TYPE.ALIAS`.
func ParseProviderConfig(text string) (ProviderConfig, error) {
	s := scanner{rest: text}
	config := ProviderConfig{Module: s.scanModule()}
	s.expectPrefix("provider")
	source := s.scanKey().Text()
	if source == "" {
		s.expectPrefix(".")
		source = s.scanName()
	}
	if s.acceptPrefix(".") {
		config.Alias = s.scanName()
		config.Key = s.scanKey()
	}
	if s.err == nil {
		config.Provider, s.err = ParseProvider(source)
	}
	return config, s.finishScan(text, "provider")
}

// IsName reports whether text can be a type, a label or an alias.
func IsName(text string) bool {
	return text != "" && strings.IndexFunc(text, func(r rune) bool { return !isNameRune(r) }) < 0
}

func isNameRune(r rune) bool {
	return r == '_' || r == '-' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Pc)
}

// scanner consumes an address. After its first error it consumes nothing more.
type scanner struct {
	rest string
	err  error
}

func (s *scanner) setError(reason string) {
	if s.err == nil {
		s.err = errors.New(reason)
	}
	s.rest = ""
}

func (s *scanner) finishScan(text, addressKind string) error {
	if s.rest != "" {
		s.setError("unexpected trailing text")
	}
	if s.err != nil {
		return fmt.Errorf("%.200q is not a %s address: %w", text, addressKind, s.err)
	}
	return nil
}

// acceptPrefix consumes prefix, and the spaces that HCL allows after it.
func (s *scanner) acceptPrefix(prefix string) bool {
	rest, found := strings.CutPrefix(s.rest, prefix)
	if found {
		s.rest = strings.TrimLeft(rest, " ")
	}
	return found
}

func (s *scanner) expectPrefix(prefix string) {
	if !s.acceptPrefix(prefix) {
		s.setError("expected " + strconv.Quote(prefix))
	}
}

func (s *scanner) scanName() string {
	end := strings.IndexFunc(s.rest, func(r rune) bool { return !isNameRune(r) })
	if end < 0 {
		end = len(s.rest)
	}
	name := s.rest[:end]
	s.rest = s.rest[end:]
	if name == "" {
		s.setError("expected a name")
	}
	return name
}

func (s *scanner) scanModule() *Module {
	var module *Module
	for s.acceptPrefix("module.") {
		name := s.scanName()
		module = module.NewChild(name, s.scanKey())
		if module.Depth() > maxModuleDepth {
			s.setError(fmt.Sprintf("module nesting depth exceeds %d", maxModuleDepth))
		}
		if s.rest == "" {
			break
		}
		if s.expectPrefix("."); s.rest == "" {
			s.setError("unexpected trailing dot")
		}
	}
	return module
}

func (s *scanner) scanKey() Key {
	if !s.acceptPrefix("[") {
		return Key{}
	}
	var key Key
	if strings.HasPrefix(s.rest, `"`) {
		key = NewStringKey(s.scanQuotedString())
	} else if index, err := strconv.ParseUint(s.scanName(), 10, 64); err == nil {
		key = NewIntKey(index)
	} else {
		s.setError("a key must be a non-negative integer or a quoted string")
	}
	s.expectPrefix("]")
	return key
}

// scanQuotedString consumes an HCL string literal, or the Go string literal that Terraform 0.12 wrote.
func (s *scanner) scanQuotedString() string {
	var text strings.Builder
	rest := s.rest[1:]
	for !strings.HasPrefix(rest, `"`) {
		if strings.HasPrefix(rest, "$${") || strings.HasPrefix(rest, "%%{") {
			text.WriteString(rest[1:3])
			rest = rest[3:]
			continue
		}
		r, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil {
			s.setError("a quoted key is unterminated or has an invalid escape sequence")
			return ""
		}
		text.WriteRune(r)
		rest = tail
	}
	s.rest = rest[1:]
	return text.String()
}
