package config

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// keyListPause is the least time between two reads of the list of keys.
const keyListPause = 100 * time.Millisecond

// keyList knows which keys exist. Any number of requests with unknown keys cost one
// query in each [keyListPause], so they cannot keep a real key from being loaded.
type keyList struct {
	db     *postgres.DB
	hashes atomic.Pointer[map[string]bool]

	mu sync.Mutex
	// readAt is when the last read began, and readErr is how it ended.
	readAt  time.Time
	readErr error
}

// has reports whether a key exists. It says no only after a read that began during
// the call, so a key that another replica has just stored is never refused.
func (l *keyList) has(ctx context.Context, key string) (bool, error) {
	hash := string(ids.HashSecret(key))
	askedAt := time.Now()
	if l.contains(hash) {
		return true, nil
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.readAt.After(askedAt) {
		time.Sleep(time.Until(l.readAt.Add(keyListPause)))
		l.readAt = time.Now()
		l.readErr = l.read(ctx)
	}
	return l.contains(hash), l.readErr
}

func (l *keyList) contains(hash string) bool {
	hashes := l.hashes.Load()
	return hashes != nil && (*hashes)[hash]
}

func (l *keyList) read(ctx context.Context) error {
	// Other requests wait for this read, so it outlives the one that began it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
	defer cancel()

	var keys []ingestKey
	err := l.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&keys).Column("hash").Scan(ctx)
	})
	if err != nil {
		return fmt.Errorf("list the keys: %w", err)
	}

	hashes := make(map[string]bool, len(keys))
	for _, key := range keys {
		hashes[string(key.Hash)] = true
	}
	l.hashes.Store(&hashes)
	return nil
}
