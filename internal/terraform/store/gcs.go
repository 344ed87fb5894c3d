package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const gcsEndpoint = "https://storage.googleapis.com/storage/v1/"

// gcsStore reads like the gcs backend: it downloads through the XML API, and lists through the JSON API.
type gcsStore struct {
	client *http.Client
	// api is the root of the JSON API. The XML API is at the root of its host.
	api         *url.URL
	bucket      string
	customerKey []byte
}

func (cs *Clients) openGCS(ctx context.Context, p location.Location) (remoteClient, error) {
	emulator := os.Getenv("STORAGE_EMULATOR_HOST")
	if emulator != "" && !strings.Contains(emulator, "://") {
		emulator = "http://" + emulator
	}
	api, err := getGCSAPIRoot(cmp.Or(emulator, p.Options.Get(location.OptionEndpoint)))
	if err != nil {
		return nil, err
	}
	authorize := func(*http.Request) error { return nil }
	if emulator == "" {
		tokens, err := cs.newGoogleTokenSource(ctx, p)
		if err != nil {
			return nil, fmt.Errorf("no Google credentials were obtained: %w. "+
				"Run `gcloud auth application-default login`, or set GOOGLE_CREDENTIALS", err)
		}
		authorize = newGoogleAuthorizer(tokens)
	}
	client := cs.newOriginClient(api, nil, authorize)
	store := &gcsStore{client: &http.Client{Transport: client, CheckRedirect: checkSameOriginRedirect}, api: api, bucket: p.Host}
	key, err := readPathOrContents(p.Credentials, p.Credentials.GetStringOrEnv("encryption_key", "GOOGLE_ENCRYPTION_KEY"))
	if err == nil {
		store.customerKey, err = base64.StdEncoding.DecodeString(strings.TrimSpace(string(key)))
	}
	if err != nil {
		return nil, errors.New("the encryption key is neither base64 nor the path of a base64 file. Check GOOGLE_ENCRYPTION_KEY")
	}
	return &bucket{store: store, transport: client.originTransport}, nil
}

// getGCSAPIRoot returns the root URL of the JSON API. endpoint is the location's endpoint option, or "".
func getGCSAPIRoot(endpoint string) (*url.URL, error) {
	endpoint = cmp.Or(endpoint, os.Getenv("GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT"), os.Getenv("GOOGLE_STORAGE_CUSTOM_ENDPOINT"))
	for _, variable := range []string{"GOOGLE_BACKEND_UNIVERSE_DOMAIN", "GOOGLE_CLOUD_UNIVERSE_DOMAIN"} {
		if endpoint == "" && cmp.Or(os.Getenv(variable), location.GoogleUniverse) != location.GoogleUniverse {
			return nil, newUnsupportedVariableError(variable)
		}
	}
	api, err := url.Parse(location.AddDefaultScheme(cmp.Or(endpoint, gcsEndpoint)))
	if err != nil || api.Host == "" {
		return nil, errors.New("the storage endpoint is not a URL. Check GOOGLE_STORAGE_CUSTOM_ENDPOINT")
	}
	// The backend also accepts an endpoint that ends in /b, which is below the root.
	api.Path = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(api.Path, "/"), "/b"), "/storage/v1")
	return api, nil
}

// gcsError is an error response, with the XML API's error code.
type gcsError struct {
	statusError
	code string
}

func (g *gcsStore) sendGet(ctx context.Context, address string, header http.Header) ([]byte, http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header = header
	response, err := g.client.Do(request) //nolint:bodyclose // readBody closes it.
	if err != nil {
		return nil, nil, err
	}
	data, err := readBody(response.Body)
	if response.StatusCode < http.StatusMultipleChoices {
		return data, response.Header, err
	}
	var result struct{ Code string }
	// If the body contains no code, only the status is reported.
	_ = xml.Unmarshal(data, &result)
	return nil, nil, gcsError{statusError(response.StatusCode), result.Code}
}

func (g *gcsStore) downloadObject(ctx context.Context, key string, length int64) ([]byte, error) {
	header := http.Header{}
	if length != unlimitedLength {
		header.Set("Range", formatRangeHeader(length))
	}
	// The backend does not encrypt its lock files.
	if len(g.customerKey) > 0 && !strings.HasSuffix(key, location.LockSuffix) {
		header.Set("X-Goog-Encryption-Algorithm", customerCipher)
		header.Set("X-Goog-Encryption-Key", base64.StdEncoding.EncodeToString(g.customerKey))
		header.Set("X-Goog-Encryption-Key-Sha256", hashCustomerKey(g.customerKey))
	}
	data, result, err := g.sendGet(ctx, location.FormatOrigin(g.api)+"/"+g.bucket+"/"+url.PathEscape(key), header)
	if err == nil && length == unlimitedLength && !matchesChecksum(data, result) {
		return nil, errors.New("the download does not match its checksum. Try again, and check any proxy")
	}
	return data, err
}

// matchesChecksum verifies data against the CRC32C in header. It skips a gzip object, whose checksum covers the compressed bytes.
func matchesChecksum(data []byte, header http.Header) bool {
	_, expected, given := strings.Cut(strings.Join(header.Values("X-Goog-Hash"), ","), "crc32c=")
	if !given || header.Get("X-Goog-Stored-Content-Encoding") == "gzip" {
		return true
	}
	sum := binary.BigEndian.AppendUint32(nil, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	return strings.HasPrefix(expected, base64.StdEncoding.EncodeToString(sum))
}

func (g *gcsStore) listPage(ctx context.Context, prefix, token string) (keys []string, next string, err error) {
	address := g.api.JoinPath("b", g.bucket, "o")
	address.RawQuery = location.BuildOptions(map[string]string{
		"prefix": prefix, "pageToken": token, "fields": "items(name),nextPageToken",
	}).Encode()
	data, _, err := g.sendGet(ctx, address.String(), http.Header{})
	if isErrorResponse, ok := errors.AsType[gcsError](err); ok && isErrorResponse.statusError == http.StatusNotFound {
		return nil, "", gcsError{http.StatusNotFound, codeNoBucket}
	}
	if err != nil {
		return nil, "", err
	}
	var listing struct {
		Items         []struct{ Name string }
		NextPageToken string
	}
	if json.Unmarshal(data, &listing) != nil {
		return nil, "", errMalformedResponse
	}
	for _, item := range listing.Items {
		keys = append(keys, item.Name)
	}
	return keys, listing.NextPageToken, nil
}

func (*gcsStore) parseErrorResponse(err error) (errorResponse, bool) {
	if result, ok := errors.AsType[gcsError](err); ok {
		return errorResponse{status: int(result.statusError), code: result.code, isBucketMissing: result.code == codeNoBucket}, true
	}
	// A status that is wrapped in a token error comes from the token endpoint, not from the store.
	status, ok := simplifyError(err).(statusError) //nolint:errorlint // See above.
	return errorResponse{status: int(status)}, ok
}

func (*gcsStore) getAccessAdvice() string {
	return "Use an account with the role Storage Object Viewer: run `gcloud auth application-default login`, or set GOOGLE_CREDENTIALS"
}

// readLock treats denied access as an error, because the gcs backend always uses a lock file.
func (*gcsStore) readLock(ctx context.Context, b *bucket, p location.Location) (holder string, locked bool, err error) {
	return b.readLockFile(ctx, strings.TrimSuffix(p.Path, location.StateSuffix)+location.LockSuffix)
}
