package people

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// CurrentVersion asks [ReadSettings] for the settings that are in force.
const CurrentVersion = 0

// Settings are one version of a tenant's matching. Every version is kept, so that any decision can be explained.
type Settings struct {
	bun.BaseModel `bun:"matching_weights"`

	ID        uuid.UUID
	TenantID  uuid.UUID
	Version   int
	Weights   matching.Weights
	CommandID uuid.UUID `bun:",nullzero"`

	// Placeholders are values that identify nobody in this tenant, such as the school's own phone. One may be a
	// person's all the same, so the list is encrypted, and earlier versions keep only its length.
	PlaceholderCount      int
	PlaceholdersEncrypted []byte   `bun:",nullzero"`
	PlaceholderHashes     [][]byte `bun:",array"`
}

// ReadSettings returns a version of the tenant's settings. If that version is not stored, as for a tenant that has
// decided nothing yet, it returns the defaults as version 1.
func ReadSettings(ctx context.Context, tx *postgres.Tx, version int) (settings Settings, stored bool, err error) {
	query := tx.NewSelect().Model(&settings).Order("version DESC").Limit(1)
	if version != CurrentVersion {
		query = query.Where("version = ?", version)
	}
	err = query.Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return defaultSettings(tx.Tenant), false, nil
	}
	if err != nil {
		return Settings{}, false, fmt.Errorf("load the matching settings: %w", err)
	}
	if version == CurrentVersion {
		settings.Weights = settings.Weights.Safe()
	}
	return settings, true, nil
}

func defaultSettings(tenant uuid.UUID) Settings {
	return Settings{
		ID:                ids.New(),
		TenantID:          tenant,
		Version:           1,
		Weights:           matching.Defaults(),
		PlaceholderHashes: [][]byte{},
	}
}

// settingsInForce stores the defaults for a tenant's first decision, since every decision refers to a stored version.
func settingsInForce(ctx context.Context, tx *postgres.Tx) (Settings, error) {
	settings, stored, err := ReadSettings(ctx, tx, CurrentVersion)
	if err != nil {
		return Settings{}, err
	}
	if !stored {
		if _, err := tx.NewInsert().Model(&settings).Exec(ctx); err != nil {
			return Settings{}, fmt.Errorf("store the default matching settings: %w", err)
		}
	}
	return settings, nil
}

// SettingsChange is an operator's change of the settings, with its placeholders decrypted.
type SettingsChange struct {
	// Version is the one that the operator was looking at.
	Version int
	Weights map[string]float64
	// Placeholders is nil to keep the list as it is.
	Placeholders []pii.Field
}

// ChangeSettings stores the next version. It holds for later decisions only: nobody is merged or separated by it.
func (e *Editor) ChangeSettings(ctx context.Context, change SettingsChange) error {
	previous := e.settings
	next, err := e.nextSettings(change)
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
	e.settings = next
	return e.applyPlaceholders(ctx, previous)
}

// nextSettings returns the version that a change would make, or refuses the change.
func (e *Editor) nextSettings(change SettingsChange) (Settings, error) {
	current := e.settings
	if change.Version != current.Version {
		return Settings{},
			refuse("stale_version", "the weights are at version %d, not %d", current.Version, change.Version)
	}
	weights, err := current.Weights.With(change.Weights)
	if err != nil {
		return Settings{}, refuse("unsafe_weights", "%v", err)
	}

	var placeholders []pii.Text
	for _, field := range change.Placeholders {
		placeholders = append(placeholders, field.Value)
	}
	if change.Placeholders == nil {
		placeholders, err = current.Placeholders(e.store.Vault)
		if err != nil {
			return Settings{}, err
		}
	}

	next := Settings{
		ID:        ids.New(),
		TenantID:  e.Tenant,
		Version:   current.Version + 1,
		Weights:   weights,
		CommandID: e.commandID,
	}
	if err := next.setPlaceholders(e.store.Vault, placeholders); err != nil {
		return Settings{}, err
	}
	return next, nil
}
