package properties

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
)

var keyPrefixes = map[facts.KeyKind]string{facts.WriteKey: "wk_", facts.FormHook: "fh_"}

// IngestKey is a write key or a form hook's secret. It tells the edge which property a request is from.
type IngestKey struct {
	versioned.Record

	PropertyID uuid.UUID
	Kind       facts.KeyKind
	Value      string
	ValidUntil time.Time `bun:",nullzero"`
}

// Fact implements [versioned.Entity].
func (k *IngestKey) Fact() broker.Fact {
	return facts.IngestKeyConfig.At(k.Stamp(), facts.IngestKey{
		PropertyID: k.PropertyID,
		Kind:       k.Kind,
		Hash:       ids.HashSecret(k.Value),
		ValidUntil: k.ValidUntil,
	})
}

// IssueKey adds a key to a property. Its other keys keep working.
func IssueKey(
	ctx context.Context,
	editor versioned.Editor,
	propertyID uuid.UUID,
	kind facts.KeyKind,
) (*IngestKey, error) {
	if err := editor.Lock(ctx, &Property{}, propertyID); err != nil {
		return nil, err
	}
	key := &IngestKey{PropertyID: propertyID, Kind: kind, Value: ids.NewSecret(keyPrefixes[kind])}
	return key, editor.Create(ctx, key)
}

// RetireKey sets when the edge stops taking a key. Its successor must exist
// first, so that a property is never left without a way in.
func RetireKey(
	ctx context.Context,
	editor versioned.Editor,
	id uuid.UUID,
	version int,
	validUntil time.Time,
) (*IngestKey, error) {
	key := &IngestKey{}
	return key, editor.Update(ctx, key, id, version, func() error {
		if !key.ValidUntil.IsZero() && key.ValidUntil.Before(time.Now()) {
			return fault.Conflict.Because("key_ended", "this key has already ended: issue a new one")
		}
		// The property's lock keeps two keys from being retired in favour of each other.
		if err := editor.Lock(ctx, &Property{}, key.PropertyID); err != nil {
			return err
		}
		hasSuccessor, err := editor.NewSelect().Model((*IngestKey)(nil)).
			Where("property_id = ? AND kind = ?", key.PropertyID, key.Kind).
			Where("id <> ? AND valid_until IS NULL", key.ID).
			Exists(ctx)
		if err != nil {
			return fmt.Errorf("look for the key's successor: %w", err)
		}
		if !hasSuccessor {
			return fault.Conflict.Because("only_key",
				"this is the property's only lasting key of its kind: issue a new one and put it on the pages first")
		}
		key.ValidUntil = validUntil
		return nil
	})
}
