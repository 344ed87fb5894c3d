package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/fileio"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

const (
	// Throttling is temporary, so it is allowed more attempts than a server error.
	failureAttempts   = 5
	throttleAttempts  = 10
	initialRetryDelay = 250 * time.Millisecond
	maxRetryDelay     = 30 * time.Second
)

var errTruncated = errors.New("the download was truncated")

// bufferingTransport reads each response body into memory. A truncated download
// is then a request error, which the calling client retries from the first byte.
type bufferingTransport struct{ next http.RoundTripper }

// bufferedBody is a response body in memory.
type bufferedBody struct{ *bytes.Buffer }

func (bufferedBody) Close() error { return nil }

func (w bufferingTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	stream := response.Body
	defer stream.Close()
	// An oversized response must not be retried, so the error is deferred to readBody.
	data, err := fileio.ReadAll(stream)
	if errors.Is(err, codec.ErrTooLarge) {
		response.Body = oversizedBody{}
		return response, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errTruncated, err)
	}
	response.Body = bufferedBody{bytes.NewBuffer(data)}
	return response, nil
}

// oversizedBody replaces a body that exceeds the size limit.
type oversizedBody struct{}

func (oversizedBody) Read([]byte) (int, error) { return 0, codec.ErrTooLarge }
func (oversizedBody) Close() error             { return nil }

// readBody reads and closes body. It does not copy a bufferedBody.
func readBody(body io.ReadCloser) ([]byte, error) {
	defer body.Close()
	if buffered, ok := body.(bufferedBody); ok {
		return buffered.Bytes(), nil
	}
	return fileio.ReadAll(body)
}

func isTransient(status int) bool {
	return status == http.StatusTooManyRequests || (status >= 500 && status != http.StatusNotImplemented)
}

// sendWithRetries sends request without following redirects. It returns a persistent
// 429 or 5xx status as an error, so that the calling client does not retry again.
func sendWithRetries(transport http.RoundTripper, request *http.Request, retryDelay func(attempt int) time.Duration) (*http.Response, error) {
	attempts := 0
	client := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     bufferingTransport{transport},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: throttleAttempts - 1,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			attempts++
			return attempts < getMaxAttempts(response, err), ctx.Err()
		},
		Backoff: func(_, _ time.Duration, _ int, response *http.Response) time.Duration {
			wait := retryDelay(attempts)
			if response != nil {
				wait = max(wait, parseRetryAfter(response.Header))
			}
			// Up to 25% of jitter prevents parallel requests from retrying simultaneously.
			return min(wait+rand.N(wait/4+1), maxRetryDelay) //nolint:gosec // Jitter needs no secure randomness.
		},
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := (&retryablehttp.RoundTripper{Client: client}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if isTransient(response.StatusCode) {
		return nil, statusError(response.StatusCode)
	}
	return response, nil
}

// getMaxAttempts returns the total number of attempts for a request that resulted in response or err.
func getMaxAttempts(response *http.Response, err error) int {
	switch {
	case errors.Is(err, errTruncated), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return failureAttempts
	case err != nil || !isTransient(response.StatusCode):
		return 1
	case response.StatusCode == http.StatusTooManyRequests:
		return throttleAttempts
	}
	return failureAttempts
}

// getRetryDelay returns the exponential backoff after the failed attempt, which is counted from 1.
func (cs *Clients) getRetryDelay(attempt int) time.Duration {
	return cmp.Or(cs.InitialRetryDelay, initialRetryDelay) << (attempt - 1)
}

// parseRetryAfter returns the delay in Retry-After, or in HCP Terraform's X-RateLimit-Reset.
func parseRetryAfter(header http.Header) time.Duration {
	text := cmp.Or(header.Get("Retry-After"), header.Get("X-RateLimit-Reset"))
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryDelay.Seconds()) * float64(time.Second))
	}
	if when, err := http.ParseTime(text); err == nil {
		return time.Until(when)
	}
	return 0
}
