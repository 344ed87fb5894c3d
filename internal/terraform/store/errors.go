package store

import (
	"errors"
	"fmt"
)

// ErrNoState is wrapped by the error for a location that contains no state.
var ErrNoState = errors.New("there is no state")

// ErrLockUnknown is wrapped by the error for a lock that the credentials may not read,
// if the backend is not known to use that lock. Callers should report it as a warning.
var ErrLockUnknown = errors.New("whether the state is locked is not known")

// noStateError matches ErrNoState, and has a backend-specific message.
type noStateError struct{ error }

func (e noStateError) Unwrap() []error { return []error{e.error, ErrNoState} }

// NewNoStateError returns an error that wraps ErrNoState and has the formatted message.
func NewNoStateError(format string, args ...any) error {
	return noStateError{fmt.Errorf(format, args...)}
}
