package check

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/preview"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/pulumi/provider"
)

// These limits bound the time spent on a failing provider.
const (
	// maxTimeoutsPerType is the number of timeouts for one resource type after which its remaining resources are skipped.
	maxTimeoutsPerType = 2
	// maxInitialFailures is the number of crashes and timeouts before the first response after which the provider is abandoned.
	maxInitialFailures = 3
)

var (
	errSettingsRejected = errors.New("the provider rejects its settings")
	errNoProvider       = errors.New("the provider is unusable")
	errTypeTimesOut     = errors.New("the provider times out for this resource type")
)

// session sends requests to one provider process, and restarts it after a crash or a timeout.
type session struct {
	stored *preview.State
	// dir is the provider's working directory, or "" if any is acceptable.
	dir      string
	requests []*previewRequest
	timeout  time.Duration

	// mu is read-locked by requests in progress, and write-locked to change the fields below it.
	mu      sync.RWMutex
	process *provider.Process
	// configureResponse is the provider's response to its settings.
	configureResponse provider.PreviewResult
	// failure is the error that makes the provider unusable. launched is set if its plugin process started.
	failure        error
	launched       bool
	timeoutsByType map[string]int
	failureCount   int

	hasResponded, needsRestart atomic.Bool
}

func (s *session) runRequests(ctx context.Context, timeout time.Duration, reportProgress func()) {
	s.timeout, s.timeoutsByType = timeout, map[string]int{}
	defer s.stopProcess()
	s.failure = s.startProcess(ctx)
	// Some requests block on network I/O, so the concurrency exceeds the core count.
	parallel.ForEach(ctx, len(s.requests), 2*runtime.GOMAXPROCS(0), func(i int) {
		if !s.sendConcurrently(ctx, s.requests[i]) {
			s.retryExclusive(ctx, s.requests[i])
		}
		reportProgress()
	})
}

func (s *session) startProcess(ctx context.Context) error {
	pkg, err := provider.ParsePackage(s.stored.Type, s.stored.Inputs.Node)
	if err != nil {
		return err
	}
	executable, err := pkg.LocateExecutable(ctx, s.dir)
	if err != nil {
		return err
	}
	s.process, err = provider.StartProcess(ctx, executable, s.dir, s.timeout)
	if s.launched = err == nil; err != nil {
		return err
	}
	s.configureResponse, err = s.process.Configure(ctx, pkg, s.stored)
	if err == nil && s.configureResponse.Failures != nil {
		return errSettingsRejected
	}
	return err
}

func (s *session) stopProcess() {
	if s.process != nil {
		s.process.Stop()
	}
}

// sendConcurrently sends q under the read lock. It returns false if the process crashed or timed out, which any concurrent request may have caused.
func (s *session) sendConcurrently(ctx context.Context, q *previewRequest) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.shouldSkip(q) || !s.needsRestart.Load() && s.sendRequest(ctx, q)
}

// retryExclusive resends q to a healthy process under the write lock, so that a crash or timeout is attributable to q.
func (s *session) retryExclusive(ctx context.Context, q *previewRequest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.shouldSkip(q) && s.needsRestart.Swap(false) {
		s.stopProcess()
		s.failure = s.startProcess(ctx)
	}
	if s.shouldSkip(q) || s.sendRequest(ctx, q) {
		return
	}
	if errors.Is(q.err, provider.ErrTimeout) {
		s.timeoutsByType[q.Type]++
	}
	s.failureCount++
	if s.failureCount >= maxInitialFailures && !s.hasResponded.Load() {
		s.failure = q.err
	}
}

// shouldSkip reports whether the provider is unusable, or has timed out too often for q.Type, and then sets q.err.
func (s *session) shouldSkip(q *previewRequest) bool {
	switch {
	case s.failure != nil:
		q.err = errNoProvider
	case s.timeoutsByType[q.Type] >= maxTimeoutsPerType:
		q.err = errTypeTimesOut
	default:
		return false
	}
	return true
}

// sendRequest previews q, and returns false if the process crashed or timed out.
func (s *session) sendRequest(ctx context.Context, q *previewRequest) bool {
	q.response, q.err = s.process.Preview(ctx, newPreviewState(q.Resource))
	if isCrashOrTimeout(q.err) {
		s.needsRestart.Store(true)
		return false
	}
	if q.response.Op == preview.Same {
		// Retaining the states of a whole batch would exhaust memory.
		q.response.Old, q.response.New = nil, nil
	}
	s.hasResponded.Store(true)
	return true
}

func isCrashOrTimeout(err error) bool {
	return errors.Is(err, provider.ErrCrashed) || errors.Is(err, provider.ErrTimeout)
}
