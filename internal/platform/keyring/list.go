package keyring

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/tink-crypto/tink-go/v2/core/cryptofmt"
)

// State is where a key stands in its rotation.
type State string

// The states. A key in any of them is read with, and only the current one is written with.
const (
	Staged  State = "staged"
	Current State = "current"
	Old     State = "old"
)

// Key describes a key, without any of its material.
type Key struct {
	Purpose Purpose
	ID      string
	State   State
	// Created is zero if this folder's history does not say.
	Created time.Time
}

// List returns the keys in use of which this folder has either half, oldest first for each purpose.
func (d Dir) List() (keys []Key, err error) {
	history, err := d.History()
	if err != nil {
		return nil, err
	}
	for _, k := range kinds {
		var s set
		// Both halves are read, so that a broken one is reported. The secret one has the last word.
		for _, name := range slices.Backward(k.purpose.files()) {
			if !d.has(name) {
				continue
			}
			if s, err = d.readSet(name, k.purpose); err != nil {
				return nil, err
			}
		}
		for i, key := range s.keys {
			keys = append(keys, Key{k.purpose, key.id, s.state(i), created(history, k.purpose, key.id)})
		}
	}
	if len(keys) == 0 {
		return nil, fmt.Errorf("%s has no keys: for a new installation, run cortex keys generate", d)
	}
	return keys, nil
}

// Prefix returns the bytes that start whatever the current key encrypts or seals, and nothing that another key does.
func (d Dir) Prefix(p Purpose) ([]byte, error) {
	handle, err := load(d, p.secret(), readTink)
	if err != nil {
		return nil, err
	}
	return binary.BigEndian.AppendUint32([]byte{cryptofmt.TinkStartByte}, handle.KeysetInfo().GetPrimaryKeyId()), nil
}

func (s set) state(i int) State {
	switch current := s.index(s.current); {
	case i < current:
		return Old
	case i > current:
		return Staged
	}
	return Current
}

func created(history []Change, p Purpose, id string) time.Time {
	for _, change := range history {
		if change.Purpose == p && change.KeyID == id &&
			(change.Action == ActionGenerate || change.Action == ActionStage) {
			return change.At
		}
	}
	return time.Time{}
}
