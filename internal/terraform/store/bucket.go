package store

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const (
	// maxListedObjects limits a listing. A typical state bucket contains thousands of objects.
	maxListedObjects = 1_000_000
	// unlimitedLength is the length argument that downloads a complete object.
	unlimitedLength = 0
	// customerCipher is the algorithm that every store uses with a customer-provided key.
	customerCipher = "AES256"
	// codeNoBucket is the error code of both S3 and GCS.
	codeNoBucket = "NoSuchBucket"
)

func formatRangeHeader(length int64) string { return fmt.Sprintf("bytes=0-%d", length-1) }

// hashCustomerKey returns the digest with which GCS and Azure verify a customer-provided key.
func hashCustomerKey(key []byte) string {
	sum := sha256.Sum256(key)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// objectStore contains the operations that differ between S3, GCS and Azure.
type objectStore interface {
	// downloadObject reads the first length bytes of key, or all of them if length is unlimitedLength.
	downloadObject(ctx context.Context, key string, length int64) ([]byte, error)
	// listPage lists one page of the keys under prefix. token is empty for the first page, and next for the last.
	listPage(ctx context.Context, prefix, token string) (keys []string, next string, err error)
	// parseErrorResponse extracts the store's error response from err.
	parseErrorResponse(err error) (errorResponse, bool)
	// getAccessAdvice returns a remedy that lists the credential sources and the required permissions.
	getAccessAdvice() string
	readLock(ctx context.Context, b *bucket, p location.Location) (holder string, locked bool, err error)
}

// errorResponse is an object store's response to a failed request.
type errorResponse struct {
	status int
	code   string
	// isBucketMissing distinguishes a 404 for the bucket from a 404 for the object.
	isBucketMissing bool
	remedy          string
}

// bucket reads from an S3 or GCS bucket, or an Azure container.
type bucket struct {
	store     objectStore
	transport *http.Transport
}

func (b *bucket) close() { b.transport.CloseIdleConnections() }

func (b *bucket) readState(ctx context.Context, p location.Location) ([]byte, error) {
	if p.Path == "" || p.Path[len(p.Path)-1] == '/' {
		return nil, errors.New("the location specifies a prefix. Add the state's key, or use `tfstate2pulumi batch` for every state under it")
	}
	return b.readObject(ctx, p.Path, unlimitedLength)
}

func (b *bucket) readObject(ctx context.Context, key string, length int64) ([]byte, error) {
	data, err := b.store.downloadObject(ctx, key, length)
	return data, b.translateError(err)
}

func (b *bucket) readLock(ctx context.Context, p location.Location) (holder string, locked bool, err error) {
	return b.store.readLock(ctx, b, p)
}

// readLockFile reads the lock that is stored in the object key.
func (b *bucket) readLockFile(ctx context.Context, key string) (holder string, locked bool, err error) {
	info, err := b.readObject(ctx, key, unlimitedLength)
	if errors.Is(err, ErrNoState) {
		return "", false, nil
	}
	if err != nil {
		return "", false, fmt.Errorf("reading the lock file: %w", err)
	}
	return formatLockHolder(info), true, nil
}

// listKeys returns the keys that start with prefix.
func (b *bucket) listKeys(ctx context.Context, prefix string) ([]string, error) {
	var keys []string
	for token := ""; len(keys) < maxListedObjects; {
		page, next, err := b.store.listPage(ctx, prefix, token)
		if err != nil {
			return nil, b.translateError(err)
		}
		keys = append(keys, page...)
		if next == "" {
			return keys, nil
		}
		if next == token {
			return nil, errors.New("the server repeats a page token of the object listing. List the states in a manifest instead")
		}
		token = next
	}
	return nil, fmt.Errorf("the prefix contains more than %d objects. Specify a longer prefix", maxListedObjects)
}

var (
	// ErrDenied is wrapped by the error for a request that the credentials do not allow.
	ErrDenied = errors.New("access was denied")
	// errEmptyObject is the result of a range request for an empty object.
	errEmptyObject = errors.New("the object is empty")
)

// translateError reports only the status and code of an error response, because its body may contain a signature.
func (b *bucket) translateError(err error) error {
	if err == nil {
		return nil
	}
	r, isErrorResponse := b.store.parseErrorResponse(err)
	statusText := fmt.Sprintf("%d %s", r.status, r.code)
	if r.code == "" {
		statusText += http.StatusText(r.status)
	}
	switch {
	case !isErrorResponse:
		return describeRequestError(err)
	case r.remedy != "":
		return fmt.Errorf("the server returned %s. %s", statusText, r.remedy)
	case r.isBucketMissing:
		return errors.New("the bucket or container does not exist. Check its name and the account")
	case r.status == http.StatusNotFound:
		return NewNoStateError("there is no such object. Check the key and the workspace; " +
			"`tfstate2pulumi batch --dry-run` lists the states of a bucket")
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fmt.Errorf("%w (%s). %s", ErrDenied, statusText, b.store.getAccessAdvice())
	case r.status == http.StatusRequestedRangeNotSatisfiable:
		return errEmptyObject
	case isTransient(r.status):
		return statusError(r.status)
	}
	return fmt.Errorf("the server returned %s. Check the endpoint, and any encryption key that the backend sets", statusText)
}

// ListKeys returns the sorted keys under prefix in p's bucket.
func (cs *Clients) ListKeys(ctx context.Context, p location.Location, prefix string) (keys []string, err error) {
	p.Path = prefix
	err = callWithClient(ctx, cs, p, func(ctx context.Context, b *bucket) (err error) {
		keys, err = b.listKeys(ctx, prefix)
		return err
	})
	slices.Sort(keys)
	return keys, err
}

// ReadFirstBytes downloads the first length bytes of the object p.
func (cs *Clients) ReadFirstBytes(ctx context.Context, p location.Location, length int64) (start []byte, err error) {
	err = callWithClient(ctx, cs, p, func(ctx context.Context, b *bucket) (err error) {
		start, err = b.readObject(ctx, p.Path, length)
		if errors.Is(err, errEmptyObject) {
			return nil
		}
		return err
	})
	return start, err
}
