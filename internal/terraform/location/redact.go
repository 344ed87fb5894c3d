package location

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Redacted replaces a secret in a message.
const Redacted = "REDACTED"

// secretParameter matches the names of query parameters that commonly contain credentials.
var secretParameter = regexp.MustCompile(`(?i)token|secret|passw|pwd|sig(nature)?$|credential$|auth|jwt|` +
	`(api|access|account|private).?key|^(code|pass|sas)$`)

// Redact returns a location that is safe to print, even if it is malformed.
func Redact(location string) string {
	match := URLScheme.FindStringSubmatch(location)
	if match == nil {
		return location
	}
	scheme, rest := strings.ToLower(match[1]), location[len(match[0]):]
	address, query, hasQuery := strings.Cut(stripUserInfo(rest), "?")
	if !hasQuery {
		return match[0] + address
	}
	query, fragment, hasFragment := strings.Cut(query, "#")
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, value, hasValue := strings.Cut(parameter, "=")
		isPublic := slices.Contains(schemeOptions[scheme], name)
		if scheme == SchemeHTTP || scheme == SchemeHTTPS {
			isPublic = !secretParameter.MatchString(name)
		}
		value, _ = url.QueryUnescape(value)
		switch {
		case !hasValue:
			parameters[i] = Redacted
		case !isPublic, strings.Contains(name, OptionEndpoint) && strings.ContainsAny(value, "@?"):
			parameters[i] = name + "=" + Redacted
		}
	}
	location = match[0] + address + "?" + strings.Join(parameters, "&")
	if hasFragment && strings.HasPrefix(fragment, OptionCredentials+"=") {
		location += "#" + fragment
	}
	return location
}

// stripUserInfo removes USER:PASSWORD@ from rest, the part of a URL after the scheme.
func stripUserInfo(rest string) string {
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if index := strings.LastIndex(authority, "@"); index >= 0 && networkHost.MatchString(authority[index+1:]) {
		return rest[index+1:]
	}
	// An authority that is not a valid host is the start of a password that contains an unescaped slash.
	if index := strings.LastIndex(rest, "@"); index >= 0 && !networkHost.MatchString(authority) {
		return rest[index+1:]
	}
	return rest
}
