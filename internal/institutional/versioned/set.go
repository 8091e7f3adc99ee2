package versioned

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

// Put creates an entity if the id is zero, and otherwise updates it. change fills it in either way.
func (e Editor) Put(ctx context.Context, entity Entity, id uuid.UUID, seenVersion int, change func() error) error {
	if id != uuid.Nil || seenVersion != 0 {
		return e.Update(ctx, entity, id, seenVersion, change)
	}
	if err := change(); err != nil {
		return err
	}
	return e.Create(ctx, entity)
}

// Set is [Editor.Put] for an entity that is known by a key of its own, which the condition states. Version 0 means that there is none yet.
func (e Editor) Set(
	ctx context.Context,
	entity Entity,
	seenVersion int,
	change func() error,
	where string,
	args ...any,
) error {
	if err := e.Find(ctx, entity, where, args...); err != nil {
		return err
	}
	if err := entity.Meta().Expect(seenVersion); err != nil {
		return err
	}
	return e.Put(ctx, entity, entity.Meta().ID, seenVersion, change)
}

// Find loads the entity that a condition names, or leaves it at version 0. Until the commit, nobody else can find one so.
func (e Editor) Find(ctx context.Context, entity Entity, where string, args ...any) error {
	if err := e.Tx.Lock(ctx, "keyed configuration"); err != nil {
		return err
	}
	if err := e.NewSelect().Model(entity).Where(where, args...).Scan(ctx); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	return nil
}

var keyShape = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,59}$`)

// Key spells a name by which programs know something: in lower case, without accents, and with dashes for spaces.
func Key(what, typed string) (string, error) {
	key := strings.Join(strings.Fields(words.Fold(typed)), "-")
	if !keyShape.MatchString(key) {
		return "", fault.BadInput.Because(
			"not_a_key",
			"%s takes 1 to 60 letters, digits, dots, dashes and underscores",
			what,
		)
	}
	return key, nil
}
