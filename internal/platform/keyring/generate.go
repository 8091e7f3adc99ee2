package keyring

import (
	"fmt"
	"os"
	"slices"
)

// Generate creates the keys that are missing and returns their paths. It never
// replaces a key, even a lost one, because data may depend on it.
func (d Dir) Generate() (created []string, err error) {
	if !slices.ContainsFunc(kinds, func(k kind) bool { return len(d.missing(k.purpose)) > 0 }) {
		return nil, nil // without the lock, since a finished folder may be read-only
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, err
	}
	err = d.edit(func(e editor) error {
		if err := d.checkNothingIsLost(); err != nil {
			return err
		}
		for _, k := range kinds {
			for _, name := range d.missing(k.purpose) {
				create := e.publish
				if name == k.purpose.secret() {
					create = e.generate
				}
				if err := create(k.purpose); err != nil {
					return fmt.Errorf("generate %s: %w", d.path(name), err)
				}
				created = append(created, d.path(name))
			}
		}
		return nil
	})
	return created, err
}

func (d Dir) missing(p Purpose) []string { return slices.DeleteFunc(p.files(), d.has) }

// onlyPublic finds a pair whose secret half is not in this folder.
func (d Dir) onlyPublic() (p Purpose, found bool) {
	for _, k := range kinds {
		if k.isPair && d.has(k.purpose.public()) && !d.has(k.purpose.secret()) {
			return k.purpose, true
		}
	}
	return "", false
}

func (d Dir) checkNothingIsLost() error {
	if p, found := d.onlyPublic(); found {
		return fmt.Errorf("%s has lost its secret half: restore %s", d.path(p.public()), d.path(p.secret()))
	}
	history, err := d.History()
	for _, k := range kinds {
		if !d.has(k.purpose.secret()) &&
			slices.ContainsFunc(history, func(c Change) bool { return c.Purpose == k.purpose }) {
			return fmt.Errorf("%s was here before, and data may depend on it: restore it", d.path(k.purpose.secret()))
		}
	}
	return err
}

// generate records the key after writing it, or a crash in between would make it look lost.
func (e editor) generate(p Purpose) error {
	key, err := newKey(p)
	if err != nil {
		return err
	}
	if err := e.writeSet(p.secret(), p, set{[]entry{key}, key.id}); err != nil {
		return err
	}
	return e.record(ActionGenerate, p, key.id)
}

func newKey(p Purpose) (entry, error) {
	data, err := p.kind().format.generate()
	if err != nil {
		return entry{}, err
	}
	s, err := p.kind().format.decode(data)
	if err != nil {
		return entry{}, err
	}
	return s.keys[0], nil
}
