package parallel

import (
	"context"
	"errors"
	"sync"
)

// OnceMap memoizes one result for each key. The zero OnceMap is ready for use, and safe for concurrent use.
type OnceMap[K comparable, V any] struct{ entries sync.Map }

// Get calls produce once for key, and returns the cached value and error on every call.
func (m *OnceMap[K, V]) Get(key K, produce func() (V, error)) (V, error) {
	entry, found := m.entries.Load(key)
	if !found {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValues(produce))
	}
	outcome, _ := entry.(func() (V, error))
	return outcome()
}

// errCallerCanceled replaces the error of a produce whose caller's context was canceled, so that other callers retry.
var errCallerCanceled = errors.New("abandoned")

// GetRetryable is Get, but does not cache errors: only concurrent callers share one, so a transient failure does not fail a whole batch.
func (m *OnceMap[K, V]) GetRetryable(ctx context.Context, key K, produce func() (V, error)) (V, error) {
	for {
		value, err := m.Get(key, func() (V, error) {
			value, err := produce()
			if err == nil {
				return value, nil
			}
			m.entries.Delete(key)
			if ctx.Err() != nil {
				return value, errCallerCanceled
			}
			return value, err
		})
		if !errors.Is(err, errCallerCanceled) {
			return value, err
		}
		if err := ctx.Err(); err != nil {
			return value, err
		}
	}
}

// Drain removes all entries, and returns the values that were produced without error.
func (m *OnceMap[K, V]) Drain() []V {
	var values []V
	for key, entry := range m.entries.Range {
		m.entries.Delete(key)
		outcome, _ := entry.(func() (V, error))
		if value, err := outcome(); err == nil {
			values = append(values, value)
		}
	}
	return values
}
