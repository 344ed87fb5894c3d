package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/parallel"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// transferTimeout bounds one download or listing, retries included.
const transferTimeout = 10 * time.Minute

// openers contains the client constructor for each location scheme.
var openers = map[string]func(*Clients, context.Context, location.Location) (remoteClient, error){
	location.SchemeS3:    (*Clients).openS3,
	location.SchemeGCS:   (*Clients).openGCS,
	location.SchemeAzure: (*Clients).openAzure,
	location.SchemeTFE:   (*Clients).openHCP,
	location.SchemeHTTP:  (*Clients).openHTTP,
	location.SchemeHTTPS: (*Clients).openHTTP,
}

// remoteClient is a client for one host or bucket, with one set of credentials.
type remoteClient interface {
	readState(ctx context.Context, p location.Location) ([]byte, error)
	readLock(ctx context.Context, p location.Location) (holder string, locked bool, err error)
	close()
}

// Clients caches one client for each host or bucket and its credentials. Its zero value is usable, and safe for concurrent use.
type Clients struct {
	// InitialRetryDelay, if not zero, overrides the delay before the first retry.
	InitialRetryDelay time.Duration

	remotes parallel.OnceMap[string, remoteClient]
}

// ReadState downloads the state at p, which must not be a local file.
func (cs *Clients) ReadState(ctx context.Context, p location.Location) (data []byte, err error) {
	err = callWithClient(ctx, cs, p, func(ctx context.Context, r remoteClient) (err error) {
		data, err = r.readState(ctx, p)
		return err
	})
	return data, err
}

// ReadLock reports whether the state at p has a readable lock, and the lock's holder.
func (cs *Clients) ReadLock(ctx context.Context, p location.Location) (holder string, locked bool, err error) {
	if p.Scheme == location.SchemeFile {
		return readLocalLock(p)
	}
	err = callWithClient(ctx, cs, p, func(ctx context.Context, r remoteClient) (err error) {
		holder, locked, err = r.readLock(ctx, p)
		return err
	})
	return holder, locked, err
}

// Close releases idle connections.
func (cs *Clients) Close() {
	for _, r := range cs.remotes.Drain() {
		r.close()
	}
}

// callWithClient calls use with p's client, which must have the type R, under transferTimeout.
// The error contains p's address and none of its credentials.
func callWithClient[R remoteClient](ctx context.Context, cs *Clients, p location.Location, use func(context.Context, R) error) error {
	timeoutCtx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	opened, err := cs.remotes.GetRetryable(timeoutCtx, p.GetClientKey(), func() (remoteClient, error) { return cs.openClient(timeoutCtx, p) })
	if err == nil {
		err = errors.ErrUnsupported
		if r, ok := opened.(R); ok {
			err = use(timeoutCtx, r)
		}
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrLockUnknown):
		return fmt.Errorf("%s: %w", p.FormatAddress(), redactError(err, p.Credentials.ListSecrets()...))
	case timeoutCtx.Err() != nil:
		err = fmt.Errorf("the transfer timed out after %v. Check the connection and try again", transferTimeout)
	}
	return fmt.Errorf("%s cannot be read: %w", p.FormatAddress(), redactError(err, p.Credentials.ListSecrets()...))
}

func (cs *Clients) openClient(ctx context.Context, p location.Location) (remoteClient, error) {
	open, known := openers[p.Scheme]
	if !known {
		return nil, errors.ErrUnsupported
	}
	return open(cs, ctx, p)
}
