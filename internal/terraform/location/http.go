package location

import (
	"fmt"
	"net/url"
	"strings"
)

// QuerySetting is the Credentials key for the complete query string of an address that contains a secret.
const QuerySetting = "query"

// ParseHTTP splits address into a printable location and its credentials.
func ParseHTTP(address string) (Location, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || (u.Scheme != SchemeHTTP && u.Scheme != SchemeHTTPS) {
		return Location{}, fmt.Errorf("%s is not a valid HTTP address. "+
			"Escape special characters, and put credentials in TF_HTTP_USERNAME and TF_HTTP_PASSWORD", Redact(address))
	}
	p := Location{Scheme: u.Scheme, Host: strings.TrimPrefix(FormatOrigin(u), u.Scheme+"://"), Path: u.EscapedPath(), Workspace: DefaultWorkspace}
	password, _ := u.User.Password()
	credentials := Settings{"username": u.User.Username(), "password": password}
	var publicParameters []string
	for parameter := range strings.SplitSeq(u.RawQuery, "&") {
		if name, _, hasValue := strings.Cut(parameter, "="); hasValue && !secretParameter.MatchString(name) {
			publicParameters = append(publicParameters, parameter)
		} else if parameter != "" {
			credentials[QuerySetting] = u.RawQuery
		}
	}
	if publicParameters != nil {
		p.Path += "?" + strings.Join(publicParameters, "&")
	}
	p.Credentials = credentials.FilterByName("username", "password", QuerySetting)
	if options, _ := url.ParseQuery(u.EscapedFragment()); options.Has(OptionCredentials) {
		p = p.WithOption(OptionCredentials, options.Get(OptionCredentials))
	}
	return p, nil
}

// FormatOrigin returns the scheme, host and port of u in canonical form.
func FormatOrigin(u *url.URL) string {
	defaultPort := ":443"
	if u.Scheme == SchemeHTTP {
		defaultPort = ":80"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// AddDefaultScheme prefixes https:// to an endpoint that has no scheme, as the backends do.
func AddDefaultScheme(endpoint string) string {
	if strings.Contains(endpoint, "://") {
		return endpoint
	}
	return "https://" + endpoint
}
