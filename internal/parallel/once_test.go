package parallel

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestGetCachesErrorsAndGetRetryableDoesNot(t *testing.T) {
	var m OnceMap[string, int]
	failure := errors.New("down")
	fail, succeed := func() (int, error) { return 0, failure }, func() (int, error) { return 1, nil }
	_, _ = m.Get("kept", fail)
	if _, err := m.Get("kept", succeed); !errors.Is(err, failure) {
		t.Errorf("Get did not cache the error: %v", err)
	}
	if _, err := m.GetRetryable(t.Context(), "tried", fail); !errors.Is(err, failure) {
		t.Errorf("GetRetryable did not return the error: %v", err)
	}
	for _, produce := range []func() (int, error){succeed, fail} {
		if value, err := m.GetRetryable(t.Context(), "tried", produce); value != 1 || err != nil {
			t.Errorf("GetRetryable returned %d, %v; expected the first success", value, err)
		}
	}
	if first, second := m.Drain(), m.Drain(); !slices.Equal(first, []int{1}) || second != nil {
		t.Errorf("Drain returned %v, then %v", first, second)
	}
}

func TestCancellationDoesNotFailOtherCallers(t *testing.T) {
	var m OnceMap[string, int]
	ctx, cancel := context.WithCancel(t.Context())
	other := make(chan error)
	_, err := m.GetRetryable(ctx, "key", func() (int, error) {
		go func() {
			_, err := m.GetRetryable(t.Context(), "key", func() (int, error) { return 1, nil })
			other <- err
		}()
		cancel()
		return 0, ctx.Err()
	})
	if otherErr := <-other; !errors.Is(err, context.Canceled) || otherErr != nil {
		t.Errorf("the canceled caller got %v, and the other caller got %v", err, otherErr)
	}
}
