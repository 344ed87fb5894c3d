package storetest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// bucketPageSize is small, so that every listing has several pages.
const bucketPageSize = 2

// Bucket is a fake bucket named "b" that implements the documented API of S3, GCS or Azure.
type Bucket struct {
	Scheme, Query, URL string

	mu      sync.Mutex
	Objects map[string]string
	// Leases are lock information by key, for Azure.
	Leases map[string]string
	// intercept may handle a request before the bucket does, and reports whether it did.
	intercept func(http.ResponseWriter, *http.Request) bool
}

// BucketSchemes are the schemes that a Bucket can serve.
var BucketSchemes = []string{location.SchemeS3, location.SchemeGCS, location.SchemeAzure}

// NewBucket starts a server that runs until the test ends, and fails the test on any write request.
func NewBucket(t *testing.T, scheme string, objects map[string]string) *Bucket {
	t.Helper()
	s := &Bucket{Scheme: scheme, Objects: objects, Leases: map[string]string{}}
	s.URL = StartServer(t, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch {
		case s.intercept != nil && s.intercept(w, r):
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			t.Errorf("%s %s would change the bucket", r.Method, r.URL)
		case scheme == location.SchemeS3:
			s.ServeS3(w, r)
		case scheme == location.SchemeGCS:
			s.serveGCS(w, r)
		default:
			s.serveAzure(w, r)
		}
	}).URL
	s.Query = "?endpoint=" + s.URL + map[string]string{
		location.SchemeS3: "&region=eu-west-1", location.SchemeAzure: "&storage_account=a",
	}[scheme]
	return s
}

// FormatLocation returns the location string of key.
func (s *Bucket) FormatLocation(key string) string { return s.Scheme + "://b/" + key + s.Query }

// RunLocked calls change while no request is being served.
func (s *Bucket) RunLocked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// SetInterceptor sets a function that may handle a request before the bucket does.
func (s *Bucket) SetInterceptor(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.RunLocked(func() { s.intercept = intercept })
}

func (s *Bucket) listPage(prefix, from string) (keys []string, next string) {
	keys = slices.DeleteFunc(slices.Sorted(maps.Keys(s.Objects)), func(key string) bool {
		return !strings.HasPrefix(key, prefix) || key < from
	})
	if len(keys) > bucketPageSize {
		return keys[:bucketPageSize], keys[bucketPageSize]
	}
	return keys, ""
}

// WriteBucketError writes an error response whose body contains Secret.
func WriteBucketError(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Ms-Error-Code", code)
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, Secret)
}

func (s *Bucket) serveObject(w http.ResponseWriter, r *http.Request, key, missing string) {
	text, found := s.Objects[key]
	switch {
	case !found:
		WriteBucketError(w, http.StatusNotFound, missing)
	case text == "" && r.Header.Get("Range")+r.Header.Get("X-Ms-Range") != "":
		WriteBucketError(w, http.StatusRequestedRangeNotSatisfiable, "InvalidRange")
	default:
		_, _ = io.WriteString(w, text)
	}
}

// ServeS3 handles r as an S3 request.
func (s *Bucket) ServeS3(w http.ResponseWriter, r *http.Request) {
	name, key, _ := strings.Cut(r.URL.Path[1:], "/")
	switch query := r.URL.Query(); {
	case !strings.HasPrefix(r.Header.Get("Authorization"), "AWS4-HMAC-SHA256 "):
		WriteBucketError(w, http.StatusForbidden, "AccessDenied")
	case name != "b":
		WriteBucketError(w, http.StatusNotFound, "NoSuchBucket")
	case key != "":
		s.serveObject(w, r, key, "NoSuchKey")
	default:
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		keys, next := s.listPage(query.Get("prefix"), query.Get("continuation-token"))
		fmt.Fprint(w, "<ListBucketResult>")
		for _, key := range keys {
			fmt.Fprintf(w, "<Contents><Key>%s</Key><LastModified>2026-01-02T03:04:05Z</LastModified><Size>1</Size></Contents>",
				html.EscapeString(key))
		}
		if next != "" {
			fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", html.EscapeString(next))
		}
		fmt.Fprint(w, "</ListBucketResult>")
	}
}

func (s *Bucket) serveGCS(w http.ResponseWriter, r *http.Request) {
	key, isObject := strings.CutPrefix(r.URL.Path, "/b/")
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Secret:
		WriteBucketError(w, http.StatusUnauthorized, "AuthenticationRequired")
	case isObject:
		s.serveObject(w, r, key, "NoSuchKey")
	case r.URL.Path != "/storage/v1/b/b/o":
		WriteBucketError(w, http.StatusNotFound, "NoSuchBucket")
	default:
		keys, next := s.listPage(r.URL.Query().Get("prefix"), r.URL.Query().Get("pageToken"))
		var items []map[string]string
		for _, key := range keys {
			items = append(items, map[string]string{"name": key})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"items": items, "nextPageToken": next})
	}
}

func (s *Bucket) serveAzure(w http.ResponseWriter, r *http.Request) {
	name, key, _ := strings.Cut(r.URL.Path[1:], "/")
	switch query := r.URL.Query(); {
	case query.Get("sig") != Secret && !strings.HasPrefix(r.Header.Get("Authorization"), "SharedKey a:"):
		WriteBucketError(w, http.StatusForbidden, "AuthenticationFailed")
	case name != "b":
		WriteBucketError(w, http.StatusNotFound, "ContainerNotFound")
	case key != "":
		if info, leased := s.Leases[key]; leased {
			w.Header().Set("X-Ms-Lease-Status", "locked")
			w.Header().Set("X-Ms-Meta-Terraformlockid", base64.StdEncoding.EncodeToString([]byte(info)))
		}
		s.serveObject(w, r, key, "BlobNotFound")
	default:
		keys, next := s.listPage(query.Get("prefix"), query.Get("marker"))
		fmt.Fprint(w, "<EnumerationResults><Blobs>")
		for _, key := range keys {
			fmt.Fprintf(w, "<Blob><Name>%s</Name><Properties><Last-Modified>Fri, 02 Jan 2026 03:04:05 GMT</Last-Modified>"+
				"<Content-Length>1</Content-Length></Properties></Blob>", html.EscapeString(key))
		}
		fmt.Fprintf(w, "</Blobs><NextMarker>%s</NextMarker></EnumerationResults>", html.EscapeString(next))
	}
}
