package people

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/matching"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// Settings are one version of a tenant's matching. Every version is kept, so that any decision can be explained.
type Settings struct {
	bun.BaseModel `bun:"matching_weights"`

	ID        uuid.UUID
	TenantID  uuid.UUID
	Version   int
	Weights   matching.Weights
	CommandID uuid.UUID `bun:",nullzero"`

	// Placeholders are values that identify nobody here, such as the school's own phone, besides the built-in
	// ones. One may be a person's all the same, so the list is encrypted, and earlier versions keep only its length.
	PlaceholderCount      int
	PlaceholdersEncrypted []byte   `bun:",nullzero"`
	PlaceholderHashes     [][]byte `bun:",array"`
}

// ReadSettings returns a version of the tenant's settings, or those in force for version 0.
// stored is false for a tenant that has decided nothing yet, and so has the defaults.
func ReadSettings(ctx context.Context, tx *postgres.Tx, version int) (settings Settings, stored bool, err error) {
	err = tx.NewSelect().Model(&settings).Where("? IN (0, version)", version).Order("version DESC").Limit(1).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return Settings{
			ID:                ids.New(),
			TenantID:          tx.Tenant,
			Version:           1,
			Weights:           matching.Defaults(),
			PlaceholderHashes: [][]byte{},
		}, false, nil
	}
	if version == 0 {
		settings.Weights = settings.Weights.Safe()
	}
	return settings, true, err
}

func (l *Ledger) loadSettings(ctx context.Context) (err error) {
	var stored bool
	if l.settings, stored, err = ReadSettings(ctx, l.Tx, 0); err == nil && !stored {
		_, err = l.NewInsert().Model(&l.settings).Exec(ctx)
	}
	return err
}

// SettingsChange is a [facts.WeightsChange] with its list opened.
type SettingsChange struct {
	Version int
	Weights map[string]float64
	// Placeholders is nil to keep the list as it is.
	Placeholders []pii.Field
}

// ChangeSettings makes the next version. It holds for later decisions: nobody is merged or parted by it.
func (l *Ledger) ChangeSettings(ctx context.Context, change SettingsChange) (err error) {
	before := l.settings
	if change.Version != before.Version {
		return refuse("stale_version", "the weights are at version %d, not %d", before.Version, change.Version)
	}
	next := Settings{ID: ids.New(), TenantID: l.Tenant, Version: before.Version + 1, CommandID: l.command}
	if next.Weights, err = before.Weights.With(change.Weights); err != nil {
		return refuse("unsafe_weights", "%v", err)
	}
	var list []pii.Text
	for _, field := range change.Placeholders {
		list = append(list, field.Value)
	}
	if change.Placeholders == nil {
		if list, err = before.Placeholders(l.store.Vault); err != nil {
			return err
		}
	}
	if err := next.setPlaceholders(l.store.Vault, list); err != nil {
		return err
	}

	if err := l.exec(
		ctx,
		`UPDATE matching_weights SET placeholders_encrypted = NULL, placeholder_hashes = '{}' WHERE id = ?`,
		before.ID,
	); err != nil {
		return err
	}
	if _, err := l.NewInsert().Model(&next).Exec(ctx); err != nil {
		return err
	}
	l.settings = next
	return l.relist(ctx, before)
}
