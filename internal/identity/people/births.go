package people

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// RegisterLeads notes anonymous leads. It makes no person.
func (s Store) RegisterLeads(ctx context.Context, tenant uuid.UUID, births []broker.Event[facts.NewLead]) error {
	type row struct {
		LeadID          uuid.UUID `bun:"type:uuid"`
		ConsentState    facts.ConsentState
		FirstSeenAt     time.Time
		MatchingKeyHash []byte
	}
	rows := make([]row, len(births))
	for i, birth := range births {
		rows[i] = row{birth.Data.LeadID, birth.Data.ConsentState, birth.Data.OccurredAt, birth.Data.MatchingKeyHash}
	}
	var added []uuid.UUID
	err := erasure.WithSharedLock(ctx, s.DB, tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at, matching_key_hash)
			SELECT current_tenant(), * FROM (?) AS born (lead_id) WHERE NOT EXISTS (SELECT FROM tombstones WHERE id = lead_id) ORDER BY lead_id
			ON CONFLICT DO NOTHING RETURNING lead_id`, tx.NewValues(&rows)).Scan(ctx, &added)
	})

	// The rest are erased, or known from another fact. Each has its own transaction, since locking several could deadlock with a merge.
	for _, birth := range births {
		if lead := birth.Data; err == nil && !slices.Contains(added, lead.LeadID) {
			err = erasure.SkipIfErased(ctx, s.DB, tenant, []uuid.UUID{lead.LeadID}, func(tx *postgres.Tx) error {
				return register(ctx, tx, lead.Subject, lead.MatchingKeyHash)
			})
		}
	}
	return err
}
