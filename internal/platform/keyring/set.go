package keyring

import (
	"encoding/json"
	"slices"
)

// set is the keys of one file, oldest first. Those before the current one are old, and one after it is staged.
type set struct {
	keys    []entry
	current string
}

// entry is one key, as it is in its file.
type entry struct {
	id   string
	json json.RawMessage
}

// format is a way to encode a key set.
type format interface {
	// generate returns a file with one new key.
	generate() ([]byte, error)
	// publicHalf returns the public file that goes with a secret one.
	publicHalf(secret []byte) ([]byte, error)
	decode(data []byte) (set, error)
	encode(s set) ([]byte, error)
}

func (s set) index(id string) int {
	return slices.IndexFunc(s.keys, func(e entry) bool { return e.id == id })
}

func (s set) old() []entry    { return s.keys[:s.index(s.current)] }
func (s set) staged() []entry { return s.keys[s.index(s.current)+1:] }

// agreesWith reports whether two halves have the same keys in the same states.
func (s set) agreesWith(other set) bool {
	return s.current == other.current &&
		slices.EqualFunc(s.keys, other.keys, func(a, b entry) bool { return a.id == b.id })
}

func (s set) rawKeys() []json.RawMessage {
	keys := make([]json.RawMessage, len(s.keys))
	for i, key := range s.keys {
		keys[i] = key.json
	}
	return keys
}
