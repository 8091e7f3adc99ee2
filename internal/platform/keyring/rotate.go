package keyring

import (
	"fmt"
)

// Stage adds a key that every service can read with and none yet writes with, and
// returns its id. If one is staged already, it returns that.
func (d Dir) Stage(p Purpose) (id string, err error) {
	err = d.change(p, func(e editor, s *set) error {
		id, err = e.stage(p, s)
		return err
	})
	return id, err
}

// Promote makes the staged key the one that is written with, and returns its id.
// Every machine must have the staged files by then.
func (d Dir) Promote(p Purpose) (id string, err error) {
	err = d.change(p, func(e editor, s *set) error {
		id, err = e.promote(p, s)
		return err
	})
	return id, err
}

// Rotate is [Dir.Stage] and [Dir.Promote] at once, for a folder that every service shares.
func (d Dir) Rotate(p Purpose) (id string, err error) {
	err = d.change(p, func(e editor, s *set) error {
		if other, found := d.onlyPublic(); found {
			return fmt.Errorf(
				"%s is not here, so other machines have folders of their own: stage the key, copy the files, then "+
					"promote it",
				d.path(other.secret()),
			)
		}
		if _, err := e.stage(p, s); err != nil {
			return err
		}
		id, err = e.promote(p, s)
		return err
	})
	return id, err
}

func (e editor) stage(p Purpose, s *set) (string, error) {
	if staged := s.staged(); len(staged) > 0 {
		return staged[0].id, nil
	}
	key, err := newKey(p)
	if err != nil {
		return "", err
	}
	s.keys = append(s.keys, key)
	return key.id, e.save(p, *s, ActionStage, key)
}

func (e editor) promote(p Purpose, s *set) (string, error) {
	staged := s.staged()
	if len(staged) == 0 {
		return "", fmt.Errorf("no %s key is staged, and %s is current", p, s.current)
	}
	s.current = staged[0].id
	return s.current, e.save(p, *s, ActionPromote, staged[0])
}

// change gives fn a purpose's secret keys, under the folder's lock. A command that
// was interrupted may have left the public half behind, so that is mended first.
func (d Dir) change(p Purpose, fn func(editor, *set) error) error {
	if err := p.checkRotatable(); err != nil {
		return err
	}
	return d.edit(func(e editor) error {
		secret, err := d.readSet(p.secret(), p)
		if err == nil && p.kind().isPair {
			err = e.mendPublic(p, secret)
		}
		if err != nil {
			return err
		}
		return fn(e, &secret)
	})
}

func (e editor) mendPublic(p Purpose, secret set) error {
	public, err := e.readSet(p.public(), p)
	switch {
	case err != nil:
		return err
	case public.agreesWith(secret):
		return nil
	case secret.index(public.current) < 0:
		return fmt.Errorf(
			"%s lacks the key %s, which its public half has as current: restore a newer copy",
			e.path(p.secret()),
			public.current,
		)
	}
	return e.publish(p)
}

// save records a change and then makes it, so that none goes unrecorded. The secret
// half goes first, since the public one can always be made from it again.
func (e editor) save(p Purpose, s set, action Action, keys ...entry) error {
	for _, key := range keys {
		if err := e.record(action, p, key.id); err != nil {
			return err
		}
	}
	if err := e.writeSet(p.secret(), p, s); err != nil {
		return err
	}
	if !p.kind().isPair {
		return nil
	}
	return e.publish(p)
}

func (e editor) publish(p Purpose) error {
	public, err := load(e.Dir, p.secret(), p.kind().format.publicHalf)
	if err != nil {
		return err
	}
	return e.write(p.public(), public)
}

func (d Dir) readSet(name string, p Purpose) (set, error) {
	return load(d, name, p.kind().format.decode)
}

// writeSet writes nothing that could not be read back.
func (e editor) writeSet(name string, p Purpose, s set) error {
	data, err := p.kind().format.encode(s)
	if err == nil {
		_, err = p.kind().format.decode(data)
	}
	if err != nil {
		return fmt.Errorf("encode %s: %w", e.path(name), err)
	}
	return e.write(name, data)
}
