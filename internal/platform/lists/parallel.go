package lists

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"
)

// chunkSize is how many items one goroutine takes, which is enough to make starting it cheap.
const chunkSize = 128

// MapInParallel is [Map] for a stream that can fail. It converts a few chunks ahead of its reader, on all the cores,
// and keeps the order. An error follows the items that came before it, and ends the stream.
func MapInParallel[From, To any](items iter.Seq2[From, error], convert func(From) To) iter.Seq2[To, error] {
	return func(yield func(To, error) bool) {
		var (
			chunk   []From
			started []func() []To
			failure error
		)
		startChunk := func() {
			full := chunk
			started = append(started, inBackground(func() []To { return Map(full, convert) }))
			chunk = nil
		}
		// yieldAllBut reports whether the reader wants more.
		yieldAllBut := func(chunks int) bool {
			for ; len(started) > chunks; started = started[1:] {
				for _, converted := range started[0]() {
					if !yield(converted, nil) {
						return false
					}
				}
			}
			return true
		}

		for item, err := range items {
			if err != nil {
				failure = err
				break
			}
			chunk = append(chunk, item)
			if len(chunk) < chunkSize {
				continue
			}
			startChunk()
			if !yieldAllBut(2 * runtime.GOMAXPROCS(0)) {
				return
			}
		}
		startChunk()
		if yieldAllBut(0) && failure != nil {
			var none To
			yield(none, failure)
		}
	}
}

// TryMapInParallel is [Map] on all the cores, for a conversion that can fail. It returns the earliest item's error.
func TryMapInParallel[From, To any](items []From, convert func(From) (To, error)) ([]To, error) {
	type outcome struct {
		converted To
		err       error
	}
	try := func(item From) outcome {
		converted, err := convert(item)
		return outcome{converted, err}
	}

	var started []func() []outcome
	for chunk := range slices.Chunk(items, len(items)/runtime.GOMAXPROCS(0)+1) {
		started = append(started, inBackground(func() []outcome { return Map(chunk, try) }))
	}
	var (
		all     []To
		failure error
	)
	for _, wait := range started {
		for _, one := range wait() {
			all = append(all, one.converted)
			failure = cmp.Or(failure, one.err)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return all, nil
}

// inBackground starts some work, and returns a function that waits for its result. If the work panics, so does that
// function, in a goroutine where the caller can recover.
func inBackground[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }()
		wait()
	}()
	return wait
}
