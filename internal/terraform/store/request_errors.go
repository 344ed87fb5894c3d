package store

import (
	"crypto/tls"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// statusError is an HTTP status that is neither a success nor a redirect.
type statusError int

func (e statusError) Error() string {
	text := fmt.Sprintf("the server returned %d %s", int(e), http.StatusText(int(e)))
	if isTransient(int(e)) {
		text += " on every attempt. Retry later, or reduce the parallelism"
	}
	return text
}

var errMalformedResponse = errors.New("the server's response does not match the API's documented format")

// decoderErrorPattern matches decoding errors that libraries return as text, and that contain Go type names.
var decoderErrorPattern = regexp.MustCompile(`(?i:unmarshal|deserializ|jsonapi|invalid type provided)|interface ?\{|\*\w+\.[A-Z]\w+`)

// simplifyError returns a user-facing form of err, without the call chain, the URL (which may be signed) or Go type names.
func simplifyError(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		// An access-denied message identifies the principal and the missing permission. Other messages may quote the signed request.
		if strings.HasPrefix(api.ErrorMessage(), "User: ") {
			return fmt.Errorf("the server returned %s (%s)", api.ErrorCode(), api.ErrorMessage())
		}
		return fmt.Errorf("the server returned %s", api.ErrorCode())
	}
	_, badJSON := errors.AsType[*json.SyntaxError](err)
	_, badXML := errors.AsType[*xml.SyntaxError](err)
	if errors.Is(err, errMalformedResponse) || badJSON || badXML || decoderErrorPattern.MatchString(err.Error()) {
		return errMalformedResponse
	}
	return err
}

// describeRequestError simplifies err, and appends a remedy.
func describeRequestError(err error) error {
	if err == nil {
		return nil
	}
	err = simplifyError(err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, offline := errors.AsType[*net.OpError](err)
	switch {
	case untrusted:
		return fmt.Errorf("%w. Add the server's certificate authority to the system's certificates", err)
	case errors.Is(err, errTruncated):
		return fmt.Errorf("%w on every attempt. Check the network and any proxy", err)
	case offline:
		return fmt.Errorf("%w. Check the host name, the network and HTTPS_PROXY", err)
	case errors.Is(err, errMalformedResponse):
		return fmt.Errorf("%w. Check the host or endpoint, and whether a proxy or a login page responds instead", err)
	}
	return err
}

// redactedError replaces an error's message, and still matches its cause in errors.Is.
type redactedError struct {
	text  string
	cause error
}

func (e redactedError) Error() string { return e.text }

func (e redactedError) Is(target error) bool { return errors.Is(e.cause, target) }

// redactError removes secrets, and the request URL, which may be signed, from err's message.
func redactError(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if failed, ok := errors.AsType[*url.Error](err); ok {
		text = strings.ReplaceAll(text, failed.Error(), failed.Err.Error())
	}
	for _, secret := range secrets {
		// A shorter secret could match unrelated words.
		if len(secret) >= 8 {
			text = strings.ReplaceAll(text, secret, location.Redacted)
		}
	}
	if text == err.Error() {
		return err
	}
	return redactedError{text, err}
}

// newUnsupportedVariableError rejects the environment variable name, which is equivalent to an unsupported setting.
func newUnsupportedVariableError(name string) error {
	return fmt.Errorf("%s selects another backend host, which is not supported. Unset the variable, or run %s", name, location.PullAdvice)
}
