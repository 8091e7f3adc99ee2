package directory

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/erase"
	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
)

// Status is a person's status: identified, enrolled or erased.
type Status string

// State is what an id stands for.
type State string

// The states of an id.
const (
	// Unknown covers another tenant's id too.
	Unknown State = ""
	// Anonymous is a lead that has sent no submission.
	Anonymous State = "anonymous"
	// Known is a person, or a lead that only one person has used.
	Known State = "person"
	// Shared is a lead that more than one person has used, and so stands for nobody.
	Shared State = "shared"
	Erased State = "erased"
)

// Resolution names a person, or says why there is none.
type Resolution struct {
	State    State
	PersonID uuid.UUID
	Status   Status
}

// Resolve returns what a person's id or a lead's id stands for.
func (d Directory) Resolve(ctx context.Context, tenant, id uuid.UUID) (Resolution, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (Resolution, error) {
		return resolve(ctx, tx, id)
	})
}

// People resolves those of the person ids that the tenant has. An absorbed person's id gives the survivor.
func (d Directory) People(ctx context.Context, tenant uuid.UUID, ids []uuid.UUID) (map[uuid.UUID]Resolution, error) {
	rows, err := postgres.PerOwner[Resolution](ctx, d.DB, tenant, ids,
		`SELECT ? AS state, id AS person_id, status FROM people WHERE id = (SELECT survivor(owner.id))`, Known)
	if err != nil {
		return nil, fmt.Errorf("resolve people: %w", err)
	}
	resolutions := make(map[uuid.UUID]Resolution, len(rows))
	for id, own := range rows {
		resolutions[id] = own[0]
	}
	return resolutions, nil
}

// resolveQuery tries one id as a person's, as a registered lead's, and as an erased lead's.
const resolveQuery = `
	SELECT CASE WHEN status = 'erased' THEN ?erased ELSE ?known END AS state, id AS person_id, status
	FROM people
	WHERE id = (SELECT survivor(?person_id))
	UNION ALL
	SELECT CASE WHEN lead.is_shared THEN ?shared WHEN p.id IS NULL THEN ?anonymous ELSE ?known END, p.id, p.status
	FROM lead_registry lead
	LEFT JOIN people p
		ON NOT lead.is_shared AND p.id = (SELECT person_id FROM submissions WHERE lead_id = ?lead_id LIMIT 1)
	WHERE lead.lead_id = ?lead_id
	UNION ALL
	SELECT ?erased, NULL, NULL
	WHERE ` + people.LeadIsGone

func resolve(ctx context.Context, tx *postgres.Tx, id uuid.UUID) (Resolution, error) {
	var found []Resolution
	err := tx.NewRaw(resolveQuery, postgres.Args{
		"person_id": id,
		"lead_id":   id,
		"known":     Known,
		"shared":    Shared,
		"anonymous": Anonymous,
		"erased":    Erased,
	}).Scan(ctx, &found)
	if err != nil {
		return Resolution{}, fmt.Errorf("resolve an id: %w", err)
	}
	if len(found) == 0 {
		return Resolution{State: Unknown}, nil
	}
	return found[0], nil
}

// withSubject runs fn for the person that an id stands for. It returns nil if there is nobody, or they were erased.
func withSubject[T any](
	ctx context.Context, db *postgres.DB, tenant, id uuid.UUID,
	fn func(tx *postgres.Tx, person uuid.UUID, subject *erase.Subject) (*T, error),
) (*T, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (*T, error) {
		resolution, err := resolve(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if resolution.State != Known {
			return nil, nil
		}
		subject, err := erase.LoadSubject(ctx, tx, resolution.PersonID)
		if err != nil {
			return nil, err
		}
		return fn(tx, resolution.PersonID, subject)
	})
}
