package keyring

import (
	"io/fs"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/tink-crypto/tink-go/v2/tink"
)

// live is something made from a key file, which follows the file as it changes.
//
// It checks the file at each use instead of watching it. That costs microseconds,
// and leaves no moment at which one process writes with a key that another,
// on the same folder, has yet to notice.
type live[T any] struct {
	dir   Dir
	name  string
	parse func([]byte) (T, error)
	last  atomic.Pointer[version[T]]
}

// version is the file as it was last seen, and the last value that it ever gave.
type version[T any] struct {
	// file is nil if it was missing.
	file  fs.FileInfo
	value T
	// isUsable is false if reading it failed, perhaps for a reason that passes without a change to the file.
	isUsable bool
}

// follow fails if the file is missing or broken now. Later, such a file is logged once and ignored.
func follow[T any](d Dir, name string, parse func([]byte) (T, error)) (*live[T], error) {
	l := &live[T]{dir: d, name: name, parse: parse}
	first, err := l.load(l.stat())
	if err != nil {
		return nil, err
	}
	l.last.Store(first)
	return l, nil
}

func (l *live[T]) current() T {
	last := l.last.Load()
	file := l.stat()
	isSame := isUnchanged(last.file, file)
	if isSame && last.isUsable {
		return last.value
	}
	next, err := l.load(file)
	if err != nil {
		if !isSame {
			slog.Error("key file unusable, keeping the keys in memory", "file", l.dir.path(l.name), "error", err)
		}
		next.value = last.value
	}
	l.last.CompareAndSwap(last, next)
	return next.value
}

// stat returns nil if it fails. Reading the file then says why. It opens the file, because NFS may otherwise answer
// from a cache that is a minute old.
func (l *live[T]) stat() fs.FileInfo {
	file, err := os.Open(l.dir.path(l.name))
	if err != nil {
		return nil
	}
	defer file.Close()
	info, _ := file.Stat()
	return info
}

// load reads the file. It comes after [live.stat], so that a change between the two is noticed at the next use.
func (l *live[T]) load(file fs.FileInfo) (*version[T], error) {
	value, err := load(l.dir, l.name, l.parse)
	return &version[T]{file: file, value: value, isUsable: err == nil}, err
}

func isUnchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == now
	}
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size()
}

type (
	cipher   struct{ *live[tink.AEAD] }
	sealer   struct{ *live[tink.HybridEncrypt] }
	unsealer struct{ *live[tink.HybridDecrypt] }
	signer   struct{ *live[tink.Signer] }
	verifier struct{ *live[tink.Verifier] }
)

func (c cipher) Encrypt(plaintext, bound []byte) ([]byte, error) {
	return c.current().Encrypt(plaintext, bound)
}

// Decrypt goes to the file only if the keys in memory fail, since one request may decrypt thousands of values.
func (c cipher) Decrypt(ciphertext, bound []byte) ([]byte, error) {
	if plaintext, err := c.last.Load().value.Decrypt(ciphertext, bound); err == nil {
		return plaintext, nil
	}
	return c.current().Decrypt(ciphertext, bound)
}

func (s sealer) Encrypt(plaintext, bound []byte) ([]byte, error) {
	return s.current().Encrypt(plaintext, bound)
}

func (u unsealer) Decrypt(sealed, bound []byte) ([]byte, error) {
	return u.current().Decrypt(sealed, bound)
}

func (s signer) Sign(data []byte) ([]byte, error) { return s.current().Sign(data) }

func (v verifier) Verify(signature, data []byte) error { return v.current().Verify(signature, data) }
