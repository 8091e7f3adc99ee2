// Package settings applies an operator's change of a tenant's weights and placeholders. Begin with [Change].
package settings

import (
	"context"
	"fmt"

	"cortex/internal/identity/people"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
)

// Request is an operator's change of the settings, with its placeholders decrypted.
type Request struct {
	// Version is the one that the operator was looking at.
	Version int
	Weights map[string]float64
	// Placeholders is nil to keep the list as it is.
	Placeholders []pii.Field
}

// Change stores the next version. It holds for later decisions only: nobody is merged or separated by it.
func Change(ctx context.Context, e *people.Editor, change Request) error {
	previous := e.Settings
	next, err := nextSettings(e, change)
	if err != nil {
		return err
	}

	_, err = e.ExecContext(ctx, `
		UPDATE matching_weights
		SET placeholders_encrypted = NULL, placeholder_hashes = '{}'
		WHERE id = ?`,
		previous.ID)
	if err != nil {
		return fmt.Errorf("clear the previous placeholders: %w", err)
	}
	if _, err := e.NewInsert().Model(&next).Exec(ctx); err != nil {
		return fmt.Errorf("store the matching settings: %w", err)
	}
	e.Settings = next
	return applyPlaceholders(ctx, e, previous)
}

// nextSettings returns the version that a change would make, or refuses the change.
func nextSettings(e *people.Editor, change Request) (people.Settings, error) {
	current := e.Settings
	if change.Version != current.Version {
		return people.Settings{},
			people.Refuse("stale_version", "the weights are at version %d, not %d", current.Version, change.Version)
	}
	weights, err := current.Weights.With(change.Weights)
	if err != nil {
		return people.Settings{}, people.Refuse("unsafe_weights", "%v", err)
	}

	var placeholders []pii.Text
	for _, field := range change.Placeholders {
		placeholders = append(placeholders, field.Value)
	}
	if change.Placeholders == nil {
		placeholders, err = current.Placeholders(e.Store.Vault)
		if err != nil {
			return people.Settings{}, err
		}
	}

	next := people.Settings{
		ID:        ids.New(),
		TenantID:  e.Tenant,
		Version:   current.Version + 1,
		Weights:   weights,
		CommandID: e.CommandID,
	}
	if err := setPlaceholders(&next, e.Store.Vault, placeholders); err != nil {
		return people.Settings{}, err
	}
	return next, nil
}
