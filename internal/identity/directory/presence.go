package directory

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// Presence says that a person has passed through a service, and nothing of what they did there.
type Presence struct {
	Service                 string
	FirstSeenAt, LastSeenAt time.Time
}

// Presences returns where each person has been, by service.
func (d Directory) Presences(
	ctx context.Context,
	tenant uuid.UUID,
	people []uuid.UUID,
) (map[uuid.UUID][]Presence, error) {
	return postgres.PerOwner[Presence](ctx, d.DB, tenant, people, `
		SELECT service, min(first_seen_at) AS first_seen_at, max(last_seen_at) AS last_seen_at FROM (
			SELECT service, first_seen_at, last_seen_at FROM presences WHERE subject_id = ANY ((SELECT subjects_of(survivor(owner.id)))::uuid[])
			UNION ALL
			SELECT ?, submitted_at, submitted_at FROM submissions WHERE person_id = (SELECT survivor(owner.id))
		) seen GROUP BY service ORDER BY service`, facts.Tracking)
}

// ExternalRef is a person's id in an outside system.
type ExternalRef struct {
	System, ExternalID string
	LinkedAt           time.Time
}

// ExternalRefs returns each person's outside ids, oldest first.
func (d Directory) ExternalRefs(
	ctx context.Context,
	tenant uuid.UUID,
	people []uuid.UUID,
) (map[uuid.UUID][]ExternalRef, error) {
	return postgres.PerOwner[ExternalRef](ctx, d.DB, tenant, people, `
		SELECT system, external_id, linked_at FROM external_refs
		WHERE subject_id = ANY ((SELECT subjects_of(survivor(owner.id)))::uuid[]) ORDER BY linked_at, system, external_id`)
}
