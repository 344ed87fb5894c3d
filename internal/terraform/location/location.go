package location

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"strings"
)

// Location is the parsed address of one state, or a prefix of many.
type Location struct {
	Scheme string
	// Host is a bucket, a container or a host.
	Host string
	// Path is a file path, an object key, ORGANIZATION/WORKSPACE, or the escaped path and non-secret query of an HTTP address.
	Path      string
	Workspace string
	Options   url.Values
	// Credentials are keyed by the backend's setting names. They are never printed.
	Credentials Settings
}

// IsHTTP reports whether p is an address of the http backend.
func (p Location) IsHTTP() bool { return p.Scheme == SchemeHTTP || p.Scheme == SchemeHTTPS }

// IsEnabled reports whether option is true.
func (p Location) IsEnabled(option string) bool { return IsTrue(p.Options.Get(option)) }

// WithOption returns a copy of p with the option name set to values.
func (p Location) WithOption(name string, values ...string) Location {
	options := url.Values{}
	maps.Copy(options, p.Options)
	options[name] = values
	p.Options = options
	return p
}

// WithAWSIdentity returns a copy of p that uses profile and role, if p is an S3 location and they are not empty.
func (p Location) WithAWSIdentity(profile, role string) Location {
	if p.Scheme == SchemeS3 && profile != "" {
		p = p.WithOption(OptionProfile, profile)
	}
	if p.Scheme == SchemeS3 && role != "" {
		p = p.WithOption(OptionRole, role)
	}
	return p
}

// FormatAddress returns the location string without its options.
func (p Location) FormatAddress() string {
	switch {
	case p.Scheme == SchemeFile:
		return p.Path
	case p.IsHTTP():
		return p.Scheme + "://" + p.Host + p.Path
	}
	return p.Scheme + "://" + p.Host + (&url.URL{Path: "/" + p.Path}).EscapedPath()
}

// queryUnescaper decodes the percent escapes that are optional in a query.
var queryUnescaper = strings.NewReplacer("%3A", ":", "%2F", "/", "%40", "@")

// String returns the canonical location.
func (p Location) String() string {
	query := queryUnescaper.Replace(p.Options.Encode())
	switch {
	case query == "":
		return p.FormatAddress()
	case p.IsHTTP():
		// The query is sent to the server, so the options are encoded in the fragment, which is not.
		return p.FormatAddress() + "#" + query
	}
	return p.FormatAddress() + "?" + query
}

// GetClientKey returns a key that is equal for locations that can share a client.
func (p Location) GetClientKey() string {
	options := p.WithOption(OptionWorkspacePrefix).WithOption(OptionLockFile).WithOption(OptionCredentials).Options
	return fmt.Sprintf("%s://%s?%s %#v", p.Scheme, p.Host, options.Encode(), p.Credentials)
}

// GetServerKey returns a key that is equal for locations whose requests are sent to the same servers.
func (p Location) GetServerKey() string {
	parts := []string{p.Scheme, p.Host, p.Options.Get(OptionAccount), cmp.Or(p.Options.Get(OptionEnvironment), AzurePublic)}
	for _, name := range endpointOptions {
		parts = append(parts, p.Options.Get(name))
	}
	return strings.Join(parts, " ")
}

// GetStateKey returns a key that is equal for locations of the same state, regardless of credentials and access options.
func (p Location) GetStateKey() string {
	switch p.Scheme {
	case SchemeFile:
		if target, err := filepath.EvalSymlinks(p.Path); err == nil {
			return target
		}
	case SchemeAzure:
		// Unlike a bucket's name, a container's is unique only within its account.
		return p.FormatAddress() + "?" + OptionAccount + "=" + strings.ToLower(p.Options.Get(OptionAccount))
	case SchemeTFE:
		return strings.ToLower(p.FormatAddress())
	case SchemeS3:
		// Each S3-compatible store has its own bucket namespace.
		if endpoint := p.Options.Get(OptionEndpoint); endpoint != "" && !strings.Contains(endpoint, ".amazonaws.com") {
			return p.FormatAddress() + "?" + OptionEndpoint + "=" + strings.TrimSuffix(endpoint, "/")
		}
	}
	return p.FormatAddress()
}

// BuildOptions converts values to url.Values, omitting empty strings.
func BuildOptions(values map[string]string) url.Values {
	options := url.Values{}
	for name, value := range values {
		if value != "" {
			options.Set(name, value)
		}
	}
	return options
}

// ResolvePath resolves path against dir, unless it is absolute.
func ResolvePath(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
