// Package discovery remembers which names a tenant's traffic has shown, and when. Each such record is a [Sighting].
// It never holds a field's value. Sightings feed three things:
//
//   - The discovery queue, which lists the refused fields that an operator could catalogue or map.
//   - The install check, which shows why the edge refused something, and on which pages a key is in use.
//   - The first day of each parameter and business key, which tells "absent" from "not yet captured".
//
// [Recorder] writes sightings and [List] reads them. The internet feeds them, so each kind has a cap. Past it, new
// names are only counted.
package discovery

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/contributors"
)

// Kind says what a name is the name of.
type Kind string

// The kinds.
const (
	// Param is a parameter of a page's address.
	Param = Kind(facts.AcquisitionParams)
	// BusinessKey is the key of a catalogued field of a form.
	BusinessKey = Kind(facts.BusinessKeys)
	// RefusedField is an entry of the discovery queue.
	RefusedField Kind = "refused_field"
	// Refusal is an entry of the install check. Its name holds a [Cause].
	Refusal Kind = "refusal"
	// KeyPage is a page on which a key is in use.
	KeyPage Kind = "key_page"
)

// Unnamed is the name under which names past the cap are counted. For a key, it stands for any page.
const Unnamed = ""

// Limits are for each tenant. A catalogued name is always recorded.
type Limits struct {
	Params int `env:"MAX_PARAM_NAMES" doc:"How many names of parameters a tenant's traffic can register"`

	RefusedFields int `env:"MAX_REFUSED_FIELDS" doc:"How many names of refused fields a tenant's traffic can register"`

	KeyPages int `env:"MAX_KEY_PAGES" doc:"How many of its keys' pages a tenant's traffic can register"`

	Expiry time.Duration `env:"SIGHTING_EXPIRY" doc:"How long a refused field or a key's page stays listed unseen"`
}

// DefaultLimits are well above what thirty landing pages need.
var DefaultLimits = Limits{Params: 200, RefusedFields: 200, KeyPages: 5000, Expiry: 90 * 24 * time.Hour}

// Sighting is a name, and when it was seen.
type Sighting struct {
	Kind Kind `json:"kind"`
	// OwnerID is the property of a refusal or a refused field, the key of a page, and otherwise zero.
	OwnerID     uuid.UUID `json:"owner_id"`
	Name        string    `json:"name"`
	FirstSeenAt time.Time `json:"first_seen_at"`
	LastSeenAt  time.Time `json:"last_seen_at"`
	Times       int       `json:"times"`
	// Label is what a refused field's visitors read. IsPersonal says that it can be mapped, but not catalogued.
	Label      string `json:"label"`
	IsPersonal bool   `json:"is_personal"`
	// FieldKey is that of a refusal's [Cause].
	FieldKey string `json:"field_key"`
	// Pages are some of those that sent a refused field.
	Pages []string `bun:",array" json:"pages"`
	// Contributors are the browsers that sent each of the pages and, under [ofName], the name itself.
	Contributors map[string]contributors.Set `bun:"type:jsonb" json:"contributors"`
}

// ofName is the key of a name's own contributors. No page is empty.
const ofName = ""

// lockName is the lock that a tenant's sightings are written under.
const lockName = "sightings"

// List returns a tenant's sightings of one kind, last seen first.
func List(ctx context.Context, db *postgres.DB, tenant uuid.UUID, kind Kind) ([]Sighting, error) {
	var all []Sighting
	err := db.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&all).
			ExcludeColumn("contributors").
			Where("kind = ?", kind).
			Where("NOT "+isResolved).
			Order("last_seen_at DESC", "name").
			Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list the sightings: %w", err)
	}
	return all, nil
}

// isResolved is true of a sighting of a refused field that an operator has since catalogued or mapped.
const isResolved = `(
	kind = 'refused_field' AND (
		EXISTS (
			SELECT FROM catalog_entries
			WHERE catalog = 'business_key' AND key = sighting.name AND deleted_at IS NULL
		) OR EXISTS (
			SELECT FROM properties
			WHERE id = sighting.owner_id AND jsonb_exists(field_map, sighting.name)
		)
	))`

// RemoveResolved takes off the discovery queue the fields that an operator has since catalogued or mapped.
func RemoveResolved(ctx context.Context, tx *postgres.Tx) error {
	if err := tx.Lock(ctx, lockName); err != nil {
		return fmt.Errorf("lock the sightings: %w", err)
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM sightings AS sighting WHERE `+isResolved); err != nil {
		return fmt.Errorf("remove the resolved fields: %w", err)
	}
	return nil
}

const deleteExpired = `
	DELETE FROM sightings
	WHERE last_seen_at < ?cutoff
		AND (kind IN (?refused_field, ?refusal) OR (kind = ?key_page AND name <> ?unnamed))`

// Expire forgets the refused fields and pages that have not been seen for a long
// time: a field that nobody catalogued in months was a typing slip. A key's last use stays.
func (l Limits) Expire(ctx context.Context, db *postgres.DB, now time.Time) error {
	return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, deleteExpired, postgres.Args{
			"cutoff":        now.Add(-l.Expiry),
			"refused_field": RefusedField,
			"refusal":       Refusal,
			"key_page":      KeyPage,
			"unnamed":       Unnamed,
		})
		if err != nil {
			return fmt.Errorf("delete old sightings: %w", err)
		}
		return nil
	})
}

// LogValue names each limit for the log.
func (l Limits) LogValue() slog.Value {
	return slog.GroupValue(
		slog.Int("param_names", l.Params),
		slog.Int("refused_fields", l.RefusedFields),
		slog.Int("refused_field_name_length", words.MaxKeyLength),
		slog.Int("key_pages", l.KeyPages),
		slog.String("expiry", l.Expiry.String()),
	)
}
