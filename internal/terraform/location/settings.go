package location

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Settings are a backend's arguments, as decoded JSON. An unset one is absent or null.
type Settings map[string]any

// GetString returns the scalar setting name converted to a string as in Terraform, or "".
func (s Settings) GetString(name string) string {
	switch value := s[name].(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case json.Number:
		return value.String()
	}
	return ""
}

// GetStringOrEnv returns the setting name, or else the first non-empty environment variable in variables.
func (s Settings) GetStringOrEnv(name string, variables ...string) string {
	value := s.GetString(name)
	for _, variable := range variables {
		if value == "" {
			value = os.Getenv(variable)
		}
	}
	return value
}

// IsTrue parses text as a boolean. Like the backends, it also accepts 1 and TRUE.
func IsTrue(text string) bool {
	enabled, _ := strconv.ParseBool(text)
	return enabled
}

// IsEnabled reports whether the setting name is true.
func (s Settings) IsEnabled(name string) bool { return IsTrue(s.GetString(name)) }

// GetBlock returns the nested object name, which old releases record as a single-element list.
func (s Settings) GetBlock(name string) Settings {
	value := s[name]
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	object, _ := value.(map[string]any)
	return object
}

// GetStrings returns the setting name as a list of strings. A scalar is converted to a single-element list.
func (s Settings) GetStrings(name string) []string {
	if text := s.GetString(name); text != "" {
		return []string{text}
	}
	var texts []string
	list, _ := s[name].([]any)
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// FilterByName returns the settings in names that are neither empty nor false, or nil if there are none.
func (s Settings) FilterByName(names ...string) Settings {
	var filtered Settings
	for _, name := range names {
		if s.GetString(name) != "false" && (len(s.GetStrings(name)) > 0 || len(s.GetBlock(name)) > 0) {
			if filtered == nil {
				filtered = Settings{}
			}
			filtered[name] = s[name]
		}
	}
	return filtered
}

var secretSetting = regexp.MustCompile(`_key$|token$|secret$|password$|_pem$|_certificate$|_proxy$|^credentials$|^query$`)

// ListSecrets returns the values that must be redacted from messages.
func (s Settings) ListSecrets() []string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if secretSetting.MatchString(name) {
			values = append(values, s.GetString(name))
		}
		values = append(values, s.GetBlock(name).ListSecrets()...)
	}
	return values
}

const (
	// DirSetting is the Credentials key for the directory against which relative paths are resolved.
	DirSetting = "\x00dir"
	// SSOSetting is the Credentials key for endpoints.sso. That endpoint receives a token, so location strings omit it.
	SSOSetting = "endpoints.sso"
)

// ResolveFilePath expands a leading "~" in path, or resolves path against DirSetting.
func (s Settings) ResolveFilePath(path string) string {
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	return ResolvePath(s.GetString(DirSetting), path)
}

// FormatNames returns the sorted, comma-separated names of the settings.
func (s Settings) FormatNames() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return name == DirSetting })
	return strings.Join(names, ", ")
}
