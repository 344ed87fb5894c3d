// Package parallel runs indexed tasks concurrently, and memoizes values for concurrent callers.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// ForEach calls work for each index from 0 to count-1, on at most limit goroutines. It starts no call after ctx is done.
func ForEach(ctx context.Context, count, limit int, work func(i int)) {
	RunWorkers(ctx, count, limit, func() func(int) { return work })
}

// ForEachWithProgress is ForEach, and calls progress after each call of work. Calls of progress are serialized.
func ForEachWithProgress(ctx context.Context, count, limit int, progress func(done, total int), work func(i int)) {
	var mu sync.Mutex
	done := 0
	ForEach(ctx, count, limit, func(i int) {
		work(i)
		mu.Lock()
		defer mu.Unlock()
		done++
		progress(done, count)
	})
}

// RunWorkers is ForEach with per-goroutine state: each goroutine calls newWorker once.
func RunWorkers(ctx context.Context, count, limit int, newWorker func() func(i int)) {
	var next atomic.Int64
	loop := func() {
		work := newWorker()
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(count, limit) - 1 {
		others.Go(loop)
	}
	loop()
	others.Wait()
}
