package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
)

// Status is where a person stands.
type Status string

// State is what an id stands for.
type State string

// The states. Unknown covers another tenant's id.
const (
	Unknown   State = ""
	Anonymous State = "anonymous"
	Known     State = "person"
	Shared    State = "shared"
	Erased    State = "erased"
)

// Resolution names a person, or says why there is none.
type Resolution struct {
	State    State
	PersonID uuid.UUID
	Status   Status
}

// Resolve takes a person's id or a lead's.
func (d Directory) Resolve(ctx context.Context, tenant, ref uuid.UUID) (Resolution, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (Resolution, error) { return resolve(ctx, tx, ref) })
}

// People resolves those of the person ids that the tenant has. An absorbed one gives its survivor.
func (d Directory) People(ctx context.Context, tenant uuid.UUID, ids []uuid.UUID) (map[uuid.UUID][]Resolution, error) {
	return postgres.PerOwner[Resolution](ctx, d.DB, tenant, ids,
		`SELECT ? AS state, id AS person_id, status FROM people WHERE id = (SELECT survivor(owner.id))`, Known)
}

func resolve(ctx context.Context, tx *postgres.Tx, ref uuid.UUID) (Resolution, error) {
	var found []Resolution
	err := tx.NewRaw(`
		SELECT CASE WHEN status = ?4 THEN ?4 ELSE ?1 END AS state, id AS person_id, status FROM people WHERE id = (SELECT survivor(?0))
		UNION ALL
		SELECT CASE WHEN r.is_shared THEN ?2 WHEN p.id IS NULL THEN ?3 ELSE ?1 END, p.id, p.status
		FROM lead_registry r
		LEFT JOIN people p ON NOT r.is_shared AND p.id = (SELECT person_id FROM submissions WHERE lead_id = ?0 LIMIT 1)
		WHERE r.lead_id = ?0
		UNION ALL
		SELECT ?4, NULL, NULL WHERE `+people.LeadIsGone, ref, Known, Shared, Anonymous, Erased).Scan(ctx, &found)
	if err != nil || len(found) == 0 {
		return Resolution{}, err
	}
	return found[0], nil
}
