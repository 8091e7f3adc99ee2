package keyring

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"cortex/internal/platform/token"
)

// Settle is how long after a change no key is retired. It outlasts the last token
// of an old key, and any write that had begun with one and was not yet committed.
const Settle = 2 * token.Lifetime

// Retire takes a purpose's old keys out of use, unless checkUnused fails, and returns
// the files to which it has moved them. No key changes while checkUnused runs.
func (d Dir) Retire(p Purpose, now time.Time, checkUnused func() error) (paths []string, err error) {
	err = d.change(p, func(e editor, s *set) error {
		old := s.old()
		if len(old) == 0 {
			return nil
		}
		if err := d.checkSettled(p, now); err != nil {
			return err
		}
		if err := checkUnused(); err != nil {
			return err
		}
		for _, key := range old {
			if err := e.writeSet(p.retired(key.id), p, set{[]entry{key}, key.id}); err != nil {
				return err
			}
			paths = append(paths, d.path(p.retired(key.id)))
		}
		return e.save(p, set{s.keys[len(old):], s.current}, ActionRetire, old...)
	})
	return paths, err
}

// Restore brings a retired key back as an old one, so that a backup from its time can be read.
func (d Dir) Restore(p Purpose, id string) error {
	return d.change(p, func(e editor, s *set) error {
		if s.index(id) >= 0 {
			return nil
		}
		if !d.has(p.retired(id)) {
			return fmt.Errorf("there is no %s: put the retired key's file back there", d.path(p.retired(id)))
		}
		retired, err := d.readSet(p.retired(id), p)
		if err != nil {
			return err
		}
		return e.save(p, set{slices.Concat(retired.keys, s.keys), s.current}, ActionRestore, retired.keys...)
	})
}

func (p Purpose) retired(id string) string { return filepath.Join("retired", string(p)+"-"+id+".json") }

func (d Dir) checkSettled(p Purpose, now time.Time) error {
	for _, name := range p.files() {
		info, err := os.Stat(d.path(name))
		if err != nil {
			return err
		}
		if wait := info.ModTime().Add(Settle).Sub(now); wait > 0 {
			return fmt.Errorf(
				"%s has only just changed, and work begun with an old key may be under way: try again in %s",
				d.path(name),
				wait.Truncate(time.Second)+time.Second,
			)
		}
	}
	return nil
}
