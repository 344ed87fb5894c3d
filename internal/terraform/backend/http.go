package backend

import (
	"errors"
	"maps"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

var httpKind = kind{
	resolveRoot: Backend.parseHTTPSettings,
	settings: knownSettings{
		supported: "address " + httpCredentials,
		ignored:   "update_method lock_address lock_method unlock_address unlock_method retry_max retry_wait_min retry_wait_max",
	},
	variables: map[string][]string{"address": {"TF_HTTP_ADDRESS"}, "username": {"TF_HTTP_USERNAME"}, "password": {"TF_HTTP_PASSWORD"}},
}

// These settings are omitted from a location string, and reloaded from the backend record.
const httpCredentials = `username password headers skip_cert_verification
	client_ca_certificate_pem client_certificate_pem client_private_key_pem`

func (b Backend) parseHTTPSettings() (location.Location, error) {
	address := b.Config.GetStringOrEnv("address", "TF_HTTP_ADDRESS")
	if address == "" {
		return location.Location{}, errors.New("the setting address is not known. Set TF_HTTP_ADDRESS")
	}
	p, err := location.ParseHTTP(address)
	p.Options = nil
	if credentials := b.Config.FilterByName(strings.Fields(httpCredentials)...); credentials != nil {
		maps.Copy(credentials, p.Credentials)
		p.Credentials = credentials
	}
	return p, err
}
