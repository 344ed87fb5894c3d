package location

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// URLScheme matches the start of a URL, and captures its scheme.
var URLScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+)://`)

// Parse parses a path or a URL. It does not use url.Parse for buckets, because users pass unescaped object keys.
func Parse(location string) (Location, error) {
	match := URLScheme.FindStringSubmatch(location)
	if match == nil {
		if location == "" {
			return Location{}, errors.New("the source is empty. Specify a state file, a Terraform directory or a URL")
		}
		return ParseFilePath(location)
	}
	p := Location{Scheme: strings.ToLower(match[1])}
	if p.IsHTTP() {
		return ParseHTTP(location)
	}
	if _, known := schemeOptions[p.Scheme]; !known {
		return p, fmt.Errorf("%s:// is not a supported URL scheme. "+
			"Use s3://, gs://, azblob://, tfe:// or https://, or pipe the state in: %s", p.Scheme, PullAdvice)
	}
	address, query, _ := strings.Cut(location[len(match[0]):], "?")
	p.Host, p.Path, _ = strings.Cut(address, "/")
	if unescaped, err := url.PathUnescape(p.Path); err == nil {
		p.Path = unescaped
	}
	var err error
	p.Options, err = url.ParseQuery(query)
	if err != nil {
		return p, fmt.Errorf("the query of %s is malformed. Write NAME=VALUE&NAME=VALUE, with %%25 for a percent sign", Redact(location))
	}
	p, err = p.Normalize()
	if err != nil {
		return p, fmt.Errorf("%s is not a valid source: %w", Redact(location), err)
	}
	p.Workspace = p.InferWorkspace()
	return p, nil
}

// ParseFilePath returns the location of a local file or directory.
func ParseFilePath(path string) (Location, error) {
	path, err := filepath.Abs(path)
	p := Location{Scheme: SchemeFile, Path: path}
	p.Workspace = p.InferWorkspace()
	return p, err
}

var (
	bucketName       = regexp.MustCompile(`^[\w$][\w.-]*$`)
	hostLabelPattern = regexp.MustCompile(`^[a-zA-Z0-9-]*$`)
	networkHost      = regexp.MustCompile(`^([^\s/@:?#\\\[\]%]+|\[[0-9a-fA-F:]+\])(:\d+)?$`)
)

// Normalize validates the location of a bucket object or an HCP workspace, and returns its canonical form.
func (p Location) Normalize() (Location, error) {
	if p.Scheme == SchemeTFE {
		p.Host, p.Path = strings.TrimSuffix(strings.ToLower(p.Host), ":443"), strings.TrimSuffix(p.Path, "/")
		organization, workspace, _ := strings.Cut(p.Path, "/")
		if !networkHost.MatchString(p.Host) || organization == "" || strings.Contains(workspace, "/") {
			return p, errors.New("write tfe://HOST/ORGANIZATION/WORKSPACE, such as tfe://app.terraform.io/acme/network")
		}
	} else if !bucketName.MatchString(p.Host) {
		return p, fmt.Errorf("write %s://BUCKET/KEY, and set credentials in the environment", p.Scheme)
	}
	allowed := schemeOptions[p.Scheme]
	for _, name := range slices.Sorted(maps.Keys(p.Options)) {
		if !slices.Contains(allowed, name) {
			return p, fmt.Errorf("the query may contain only %s. Set credentials in the environment", strings.Join(allowed, ", "))
		}
	}
	for _, name := range endpointOptions {
		if text := p.Options.Get(name); text != "" {
			text = AddDefaultScheme(text)
			u, err := url.Parse(text)
			if err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || (u.Scheme != SchemeHTTP && u.Scheme != SchemeHTTPS) {
				return p, fmt.Errorf("the parameter %s must be an HTTP or HTTPS URL without credentials or a query", name)
			}
			p = p.WithOption(name, text)
		}
	}
	for _, name := range booleanOptions {
		if _, err := strconv.ParseBool(cmp.Or(p.Options.Get(name), "false")); err != nil {
			return p, fmt.Errorf("the parameter %s must be true or false", name)
		}
	}
	if p.Scheme == SchemeAzure {
		account := cmp.Or(p.Options.Get(OptionAccount), os.Getenv("AZURE_STORAGE_ACCOUNT"))
		if account == "" {
			return p, errors.New("the storage account is missing. Add ?storage_account=NAME")
		}
		p = p.WithOption(OptionAccount, account)
	}
	// These values are interpolated into the host name that receives the credentials.
	if !hostLabelPattern.MatchString(p.Options.Get(OptionAccount) + p.Options.Get(OptionRegion) + p.Options.Get(OptionSTSRegion)) {
		return p, errors.New("region, sts_region and storage_account may contain only letters, digits and hyphens")
	}
	return p, nil
}
