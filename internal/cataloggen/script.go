package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const literal = `"(?:[^"\\]|\\.)*"|true|false|-?\d+(?:\.\d+)?`

var (
	tokenLine = regexp.MustCompile(`^(?:static |\w+\.)__pulumiType = '([^']+)';`)
	inputLine = regexp.MustCompile(`^resourceInputs\["(\w+)"\] = (.*);$`)
	quoted    = regexp.MustCompile(`"([^"]+)"`)
	// A fallback follows ??, or the conditional to which older compilers lower it.
	fallback = regexp.MustCompile(`(?:\?\?|!== void 0 \? _\w+ :) (.*)$`)
	// The fallback is a literal, an environment variable, or the variable and then a literal.
	fallbackValue = regexp.MustCompile(`^(?:(` + literal + `)|\(utilities\.getEnv\w*\([^)]*\) \|\| (` + literal + `)\)|utilities\.getEnv)`)

	defaultsFunction = regexp.MustCompile(`(?s)function (\w+)ProvideDefaults\(val\) \{(.*?)\n\s*(\w+)\.\w+ProvideDefaults = `)
	defaultsMember   = regexp.MustCompile(`(?m)^\s*(\w+): (.*),$`)
)

// readClass returns the resource class that a script defines, or nil if it defines none.
func readClass(script, declarations string, types objectTable) (*Class, error) {
	lines := listCodeLines(script)
	class := new(Class)
	for _, line := range lines {
		if match := tokenLine.FindStringSubmatch(line); match != nil {
			class.Token = match[1]
		}
	}
	if class.Token == "" {
		return nil, nil
	}

	// A provider's outputs contain only its string settings, so read its arguments.
	opening := "extends pulumi.CustomResource {"
	if !strings.Contains(class.Token, ":") {
		opening = "interface ProviderArgs {"
	}
	var err error
	if class.Properties, err = types.parseBodyAfter(declarations, opening); err != nil {
		return nil, err
	}
	for _, line := range lines {
		if err := class.readConstructorLine(line); err != nil {
			return nil, err
		}
	}
	return class, nil
}

// listCodeLines returns a script's trimmed lines, without the comments, whose examples look like code.
func listCodeLines(script string) []string {
	var lines []string
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '*' && line[0] != '/' {
			lines = append(lines, line)
		}
	}
	return lines
}

func (c *Class) readConstructorLine(line string) error {
	switch {
	case strings.HasPrefix(line, "pulumi.log.warn(") && strings.Contains(line, " is deprecated"):
		c.Deprecated = true
	case strings.HasPrefix(line, "const aliasOpts = "):
		for _, match := range quoted.FindAllStringSubmatch(line, -1) {
			c.Aliases = append(c.Aliases, match[1])
		}
	case strings.HasPrefix(line, "const secretOpts = "):
		for _, match := range quoted.FindAllStringSubmatch(line, -1) {
			property := c.Properties[match[1]]
			if property == nil {
				return fmt.Errorf("secret output %s is not declared", match[1])
			}
			property.Secret = true
		}
	default:
		if match := inputLine.FindStringSubmatch(line); match != nil {
			return c.readAssignment(match[1], match[2])
		}
	}
	return nil
}

// readAssignment sets Secret and Default of the property name from the expression assigned to it.
func (o *Object) readAssignment(name, expression string) error {
	property := o.Properties[name]
	if property == nil {
		return fmt.Errorf("property %s is assigned but not declared", name)
	}
	if strings.Contains(expression, "pulumi.secret(") {
		property.Secret = true
	}
	match := fallback.FindStringSubmatch(expression)
	if match == nil {
		return nil
	}
	value := fallbackValue.FindStringSubmatch(match[1])
	if value == nil {
		return fmt.Errorf("cannot read the default of %s: %s", name, match[1])
	}
	if text := value[1] + value[2]; text != "" {
		property.Default = jsontext.Value(text)
	}
	return nil
}

// readNestedDefaults reads the functions that set the defaults of nested objects.
func (t objectTable) readNestedDefaults(script string) error {
	for _, match := range defaultsFunction.FindAllStringSubmatch(script, -1) {
		function, body, namespace := match[1], match[2], match[3]
		name := "outputs."
		if namespace != "exports" {
			name += namespace + "."
		}
		name += strings.ToUpper(function[:1]) + function[1:]
		for _, member := range defaultsMember.FindAllStringSubmatch(body, -1) {
			if err := t.getOrCreateObject(name).readAssignment(member[1], member[2]); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
