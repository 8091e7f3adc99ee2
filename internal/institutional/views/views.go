// Package views keeps each operator's saved views of the list of leads. A view is a preference and not configuration,
// so it has no history and publishes no fact.
package views

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
)

const (
	maxViews        = 50
	maxSettingsSize = 8 << 10
)

// View is a name for some filters and columns.
type View struct {
	ID   uuid.UUID
	Name string
	// Settings mean something only to the panel.
	Settings string
}

const selectViews = `SELECT id, name, settings FROM saved_views WHERE owner_id = ? ORDER BY lower(name)`

// List returns an operator's views, by name.
func List(ctx context.Context, tx *postgres.Tx, owner uuid.UUID) ([]View, error) {
	var own []View
	if err := tx.NewRaw(selectViews, owner).Scan(ctx, &own); err != nil {
		return nil, fmt.Errorf("list the views: %w", err)
	}
	return own, nil
}

const upsertView = `
	INSERT INTO saved_views (id, tenant_id, owner_id, name, settings)
	VALUES (?id, current_tenant(), ?owner_id, ?name, ?settings)
	ON CONFLICT (tenant_id, owner_id, lower(name)) DO UPDATE
	SET name = excluded.name, settings = excluded.settings, updated_at = now()
	RETURNING id, name, settings`

// Save adds a view, or replaces the owner's view of that name. The transaction must be rolled back if it fails.
func Save(ctx context.Context, tx *postgres.Tx, owner uuid.UUID, typedName, settings string) (View, error) {
	name, err := versioned.Name("the view's name", typedName)
	if err != nil {
		return View{}, err
	}
	if len(settings) > maxSettingsSize {
		return View{}, fault.LimitExceeded.Because("view_too_large",
			"a view's settings have at most %d bytes", maxSettingsSize)
	}
	if words.Clean(settings) != settings {
		return View{}, fault.BadInput.Errorf("the view's settings have a character that is not text")
	}

	if err := tx.Lock(ctx, "views "+owner.String()); err != nil {
		return View{}, fmt.Errorf("lock the views: %w", err)
	}
	var saved View
	args := postgres.Args{"id": ids.New(), "owner_id": owner, "name": name, "settings": settings}
	if err := tx.NewRaw(upsertView, args).Scan(ctx, &saved); err != nil {
		return View{}, fmt.Errorf("save the view: %w", err)
	}
	own, err := List(ctx, tx, owner)
	if err != nil {
		return View{}, err
	}
	if len(own) > maxViews {
		return View{}, fault.LimitExceeded.Because("too_many_views", "you have %d views: delete one first", maxViews)
	}
	return saved, nil
}

// Delete reports whether the owner had the view.
func Delete(ctx context.Context, tx *postgres.Tx, owner, id uuid.UUID) (bool, error) {
	deleted, err := tx.Affected(ctx, `DELETE FROM saved_views WHERE owner_id = ? AND id = ?`, owner, id)
	if err != nil {
		return false, fmt.Errorf("delete the view: %w", err)
	}
	return deleted > 0, nil
}

// DeleteAll follows the removal of a member, whose user id comes back if the address is invited again.
func DeleteAll(ctx context.Context, tx *postgres.Tx, owner uuid.UUID) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM saved_views WHERE owner_id = ?`, owner); err != nil {
		return fmt.Errorf("delete the member's views: %w", err)
	}
	return nil
}
