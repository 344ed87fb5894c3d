package functions

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"gopkg.in/yaml.v3"
)

// The limits far exceed the needs of real configurations. docs/configuration.md lists them.
const (
	maxSize       = 16 << 20 // of a call's arguments together, of its result, and of a file that becomes a string
	valueSize     = 64       // the fixed size of each value, added to the length of its text
	maxValues     = maxSize / valueSize
	maxHashedSize = 256 << 20 // bytes of a file that is only hashed
	maxDepth      = 200
	maxDigits     = 1200    // of a number in decimal notation
	maxExponent   = 4096    // binary; conversion to a string expands every digit
	maxPairwise   = 10_000  // elements, where cty compares each with every other
	maxRegexWork  = 1 << 28 // instructions of a pattern, times bytes of text
)

// measureSize returns the total size of values. It stops early and returns more than maxSize if any limit is exceeded.
func measureSize(values ...cty.Value) int {
	size := 0
	for _, value := range values {
		size = addSize(size, value, 0)
	}
	return size
}

func addSize(size int, value cty.Value, depth int) int {
	size += valueSize
	switch {
	case size > maxSize || depth > maxDepth:
		return maxSize + 1
	case !value.IsKnown() || value.IsNull():
	case value.Type() == cty.String:
		size += len(value.AsString())
	case value.Type() == cty.Number:
		exponent := value.AsBigFloat().MantExp(nil)
		if exponent > maxExponent || exponent < -maxExponent {
			return maxSize + 1
		}
	case value.CanIterateElements():
		for it := value.ElementIterator(); size <= maxSize && it.Next(); {
			key, element := it.Element()
			if key.Type() == cty.String && !value.Type().IsSetType() {
				size += len(key.AsString())
			}
			size = addSize(size, element, depth+1)
		}
	}
	return size
}

// exceedsMaxSize reports whether count*size > maxSize, without overflow.
func exceedsMaxSize(count, size int) bool { return size > 0 && count > maxSize/size }

// convertWithinLimits converts value to targetType, or returns ErrUnknown if that would exceed a limit.
func convertWithinLimits(value cty.Value, targetType cty.Type) (cty.Value, error) {
	sourceType := value.Type()
	switch {
	case targetType == cty.DynamicPseudoType || sourceType.Equals(targetType):
		return value, nil
	case sourceType.IsTupleType() && sourceType.Length() > maxPairwise,
		sourceType.IsObjectType() && len(sourceType.AttributeTypes()) > maxPairwise,
		sourceType == cty.Number && measureSize(value) > maxSize,
		targetType == cty.Number && isOversizedNumberString(value):
		return cty.NilVal, ErrUnknown
	}
	return convert.Convert(value, targetType)
}

// isOversizedNumberString reports whether value is a string that would convert to a number over the limits.
func isOversizedNumberString(value cty.Value) bool {
	if !isKnownString(value) {
		return false
	}
	if hasLongNumber(value.AsString()) {
		return true
	}
	number, err := cty.ParseNumberVal(value.AsString())
	return err == nil && measureSize(number) > maxSize
}

func isKnownString(value cty.Value) bool {
	return value.Type() == cty.String && value.IsKnown() && !value.IsNull()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// hasLongNumber reports whether text contains more than maxDigits consecutive digits, which take quadratic time to parse.
func hasLongNumber(text string) bool {
	run := 0
	for i := range len(text) {
		run++
		if !isDigit(text[i]) {
			run = 0
		}
		if run > maxDigits {
			return true
		}
	}
	return false
}

func isParseIntTooLarge(args []cty.Value) bool {
	return isKnownString(args[0]) && len(args[0].AsString()) > maxDigits
}

func isDistinctTooLarge(args []cty.Value) bool { return args[0].LengthInt() > maxPairwise }

func isSplitTooLarge(args []cty.Value) bool {
	return strings.Count(args[1].AsString(), args[0].AsString()) > maxValues
}

func isIndentTooLarge(args []cty.Value) bool {
	spaces, _ := args[0].AsBigFloat().Int64()
	return spaces > maxSize || exceedsMaxSize(strings.Count(args[1].AsString(), "\n"), int(spaces))
}

func isJoinTooLarge(args []cty.Value) bool {
	count := 0
	for _, list := range args[1:] {
		count += list.LengthInt()
	}
	return exceedsMaxSize(count-1, len(args[0].AsString()))
}

func isFormatTooLarge(args []cty.Value) bool {
	return estimateFormatSize(args[0].AsString(), args[1:]) > maxSize
}

func isFormatListTooLarge(args []cty.Value) bool {
	rows := 1
	var columns [][]cty.Value
	for _, arg := range args[1:] {
		column := []cty.Value{arg}
		if !arg.IsNull() && (isSequence(arg.Type()) || arg.Type().IsSetType()) {
			column = arg.AsValueSlice()
		}
		if len(column) == 0 {
			return false
		}
		columns = append(columns, column)
		rows = max(rows, len(column))
	}
	size := 0
	row := make([]cty.Value, len(columns))
	for i := 0; i < rows && size <= maxSize; i++ {
		for j, column := range columns {
			row[j] = column[i%len(column)]
		}
		size += estimateFormatSize(args[0].AsString(), row)
	}
	return size > maxSize
}

// estimateFormatSize estimates the size of the formatted string from format, its widths and precisions, and values.
func estimateFormatSize(format string, values []cty.Value) int {
	size := len(format)
	numeric, indexed := false, 0
	for verb := range strings.SplitSeq(format[strings.IndexByte(format+"%", '%'):], "%") {
		rest := strings.TrimLeft(verb, "0123456789#+-. []")
		numeric = numeric || rest != "" && strings.ContainsAny(rest[:1], "bdoxXeEfgG")
		flags := verb[:len(verb)-len(rest)]
		indexed += strings.Count(flags, "[")
		number := 0
		for i := range len(flags) {
			if isDigit(flags[i]) {
				number = min(number*10+int(flags[i]-'0'), maxSize+1)
				continue
			}
			size, number = size+number, 0
		}
		size += number
	}
	for _, value := range values {
		if numeric && isOversizedNumberString(value) {
			return maxSize + 1
		}
	}
	return size + (1+indexed)*measureSize(values...)
}

func isRegexTooLarge(args []cty.Value) bool {
	return exceedsRegexWork(args[0].AsString(), args[1].AsString())
}

func exceedsRegexWork(pattern, text string) bool {
	// Each byte of pattern compiles to at most two instructions, which a repetition count can multiply by 1000.
	if len(pattern)*2000 < maxRegexWork/(len(text)+1000) {
		return false
	}
	if len(pattern) > maxValues {
		return true
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return false
	}
	program, err := syntax.Compile(parsed.Simplify())
	return err == nil && len(program.Inst) > maxRegexWork/(len(text)+1000)
}

func isRegexAllTooLarge(args []cty.Value) bool {
	pattern, text := args[0].AsString(), args[1].AsString()
	return exceedsRegexWork(pattern, text) || hasTooManyMatches(pattern, text, valueSize*(1+strings.Count(pattern, "(")))
}

// hasTooManyMatches reports whether the matches of pattern in text, at size bytes each, exceed the limits.
func hasTooManyMatches(pattern, text string, size int) bool {
	if !exceedsMaxSize(len(text)+1, size) {
		return false
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return false
	}
	maxMatchCount := min(maxSize/size, maxValues)
	return len(compiled.FindAllStringIndex(text, maxMatchCount+1)) > maxMatchCount
}

func isCSVTooLarge(args []cty.Value) bool {
	text := args[0].AsString()
	return strings.Count(text, ",")+strings.Count(text, "\n") > maxValues
}

func isJSONTooLarge(args []cty.Value) bool {
	text := args[0].AsString()
	depth, values, quoted := 0, 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',':
			values++
		}
	}
	return depth > maxDepth || values > maxValues || hasLongNumber(text)
}

// isYAMLTooLarge measures the document with its aliases expanded.
func isYAMLTooLarge(args []cty.Value) bool {
	text := args[0].AsString()
	if isCSVTooLarge(args) || hasLongNumber(text) {
		return true
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		// Let yamldecode report the syntax error, unless deep nesting or aliases make parsing unsafe.
		return strings.Contains(err.Error(), "max depth") || strings.Contains(text, "&") && strings.Contains(text, "*")
	}
	return addYAMLSize(0, &document, 0) > maxSize
}

func addYAMLSize(size int, node *yaml.Node, depth int) int {
	if size > maxSize || depth > maxDepth {
		return maxSize + 1
	}
	if node.Alias != nil {
		return addYAMLSize(size, node.Alias, depth+1)
	}
	size += valueSize + len(node.Value)
	for _, child := range node.Content {
		size = addYAMLSize(size, child, depth+1)
	}
	return size
}
