package leadforms

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
)

// maxSightings is how many of a connector's sightings are kept. The oldest questions make room for new ones.
const maxSightings = 200

// SightingKind says what was seen.
type SightingKind string

// The kinds. A connector has one sighting of each but Question.
const (
	Question SightingKind = "question"
	// Test is a lead that the platform made up.
	Test SightingKind = "test"
	// NoContact is a lead in which no e-mail or phone was found.
	NoContact SightingKind = "no_contact"
	// OtherAccount is a notice about another page than the connector's.
	OtherAccount SightingKind = "other_account"
)

// Sighting is something that a connector was sent, and when that last happened. It never holds an answer.
type Sighting struct {
	Kind   SightingKind `json:"kind"`
	SeenAt time.Time    `json:"seen_at"`

	// These are of a question. Target is where its answer went, and Refusal is why it was not kept.
	Key     string `json:"key"`
	Label   string `json:"label"`
	Target  string `json:"target"`
	Refusal string `json:"refusal"`
}

const upsertSightings = `
	INSERT INTO lead_form_sightings AS stored (tenant_id, connector_id, kind, key, label, target, refusal, seen_at)
	SELECT DISTINCT ON (kind, key) current_tenant(), ?connector_id::uuid, kind, key, label, target, refusal, seen_at
	FROM jsonb_to_recordset(?sightings::jsonb)
		AS given (kind text, key text, label text, target text, refusal text, seen_at timestamptz)
	ORDER BY kind, key
	ON CONFLICT (tenant_id, connector_id, kind, key) DO UPDATE
	SET label = excluded.label, target = excluded.target, refusal = excluded.refusal, seen_at = excluded.seen_at
	WHERE stored.seen_at <= excluded.seen_at;

	DELETE FROM lead_form_sightings
	WHERE connector_id = ?connector_id AND kind = ?question AND key IN (
		SELECT key FROM lead_form_sightings
		WHERE connector_id = ?connector_id AND kind = ?question
		ORDER BY seen_at DESC, key
		OFFSET ?limit)`

func addSightings(ctx context.Context, tx *postgres.Tx, connectorID uuid.UUID, sightings []Sighting) error {
	if len(sightings) == 0 {
		return nil
	}
	if err := tx.Lock(ctx, "lead form sightings"); err != nil {
		return fmt.Errorf("lock the install check: %w", err)
	}
	_, err := tx.ExecContext(ctx, upsertSightings, postgres.Args{
		"connector_id": connectorID,
		"sightings":    sightings,
		"question":     Question,
		"limit":        maxSightings,
	})
	if err != nil {
		return fmt.Errorf("add to the install check: %w", err)
	}
	return nil
}

// Status is how one connector is doing.
type Status struct {
	// Sightings are in the order of their labels.
	Sightings []Sighting
	Unfetched Unfetched
	// Backfill is nil if there has been none.
	Backfill *Backfill
}

// LoadStatus reads a connector's status.
func LoadStatus(ctx context.Context, tx *postgres.Tx, connectorID uuid.UUID) (status Status, err error) {
	err = tx.NewRaw(`
		SELECT kind, key, label, target, refusal, seen_at
		FROM lead_form_sightings
		WHERE connector_id = ?
		ORDER BY label, key`,
		connectorID).Scan(ctx, &status.Sightings)
	if err != nil {
		return Status{}, fmt.Errorf("load the install check: %w", err)
	}
	if status.Unfetched, err = countUnfetched(ctx, tx, connectorID); err != nil {
		return Status{}, err
	}
	status.Backfill, err = findBackfill(ctx, tx, connectorID)
	return status, err
}

// LastSeen returns the time of the sighting of a kind, or zero.
func (s Status) LastSeen(kind SightingKind) time.Time {
	for _, sighting := range s.Sightings {
		if sighting.Kind == kind {
			return sighting.SeenAt
		}
	}
	return time.Time{}
}
