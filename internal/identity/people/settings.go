package people

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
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

// PlaceholderSeparator is in no placeholder, because the institutional service refuses it.
const PlaceholderSeparator = "\x00"

// Placeholders decrypts the tenant's own list. It returns nil for an earlier version, which keeps none.
func (s Settings) Placeholders(keys vault.Vault) ([]pii.Text, error) {
	if s.PlaceholdersEncrypted == nil {
		return nil, nil
	}
	joined, err := keys.Decrypt(s.TenantID, s.ID, s.PlaceholdersEncrypted)
	if err != nil {
		return nil, err
	}
	var list []pii.Text
	for value := range strings.SplitSeq(joined.Expose(), PlaceholderSeparator) {
		list = append(list, pii.Text(value))
	}
	return list, nil
}

// IsPlaceholder reports whether the value with this hash is on the tenant's list.
func (s Settings) IsPlaceholder(hash []byte) bool {
	return slices.ContainsFunc(s.PlaceholderHashes, func(listed []byte) bool { return bytes.Equal(listed, hash) })
}
