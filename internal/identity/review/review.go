// Package review reads what operators need to judge identity's decisions: the merge queue, each person's merges, and
// the grounds of each. Begin with [Reader.Ranked].
//
// None of it is personal data. The reasons that operators wrote may be, so they come from package directory.
package review

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// Reader reads one tenant's decisions.
type Reader struct {
	DB     *postgres.DB
	Tenant uuid.UUID
}

// Veto is two attributes that cannot be one person's. A is of the candidate's first person, and B of the second.
type Veto struct {
	Kind pii.Kind
	A, B uuid.UUID
}

// vetoesQuery returns one [Veto] for each kind and country in which the people of the candidate owner.id differ.
const vetoesQuery = `
	SELECT DISTINCT ON (a.kind, a.country) a.kind, a.id AS a, b.id AS b
	FROM merge_candidates candidate
	JOIN attributes a ON a.person_id = candidate.person_a AND a.is_claim AND NOT a.is_disputed
	JOIN attributes b ON b.person_id = candidate.person_b AND b.is_claim AND NOT b.is_disputed
	WHERE candidate.id = owner.id
		AND a.kind IN ('cpf', 'ssn', 'passport', 'birth_date')
		AND (a.kind, a.country) = (b.kind, b.country)
		AND a.value_hash <> b.value_hash
	ORDER BY a.kind, a.country, a.id, b.id`

// Vetoes returns what stands in the way of merging each candidate's people now.
func (r Reader) Vetoes(ctx context.Context, candidates []uuid.UUID) (map[uuid.UUID][]Veto, error) {
	vetoes, err := postgres.PerOwner[Veto](ctx, r.DB, r.Tenant, candidates, vetoesQuery)
	if err != nil {
		return nil, fmt.Errorf("load vetoes: %w", err)
	}
	return vetoes, nil
}

// Merge is a person absorbed into another, or a submission given to one who already existed.
type Merge struct {
	facts.Grounds

	ID           uuid.UUID
	OtherID      uuid.UUID
	SubmissionID uuid.UUID
	CommandID    uuid.UUID
	// UndoneBy is the command that undid it, if one did.
	UndoneBy  uuid.UUID
	Undone    bool
	CreatedAt time.Time
}

// mergesQuery returns the joins of the submissions of the person owner.id, the merges of those whom they have absorbed,
// and the joins and merges that have been taken out of them again.
const mergesQuery = `
	SELECT step.id, step.other_id, step.submission_id, step.command_id, step.created_at,
		step.signal, step.confidence, step.weights_version,
		undoing.command_id AS undone_by,
		undoing.id IS NOT NULL AS undone
	FROM person_merges step
	LEFT JOIN person_merges undoing ON undoing.undoes_id = step.id
	WHERE step.kind IN ('join', 'merge')
		AND (undoing.id IS NULL OR ?include_undone)
		AND step.id IN (
			SELECT id FROM person_merges WHERE submission_id = ANY ((SELECT subjects_of(survivor(owner.id)))::uuid[])
			UNION
			SELECT id FROM person_merges WHERE other_id = ANY ((SELECT ids_of(survivor(owner.id)))::uuid[])
			UNION
			SELECT undoes_id FROM person_merges WHERE person_id = ANY ((SELECT ids_of(survivor(owner.id)))::uuid[]))
	ORDER BY step.created_at DESC
	LIMIT ?limit`

// Merges returns the latest joins and merges of each person, newest first.
func (r Reader) Merges(ctx context.Context, personIDs []uuid.UUID, includeUndone bool) (map[uuid.UUID][]Merge, error) {
	args := postgres.Args{"include_undone": includeUndone, "limit": page.MaxSize}
	merges, err := postgres.PerOwner[Merge](ctx, r.DB, r.Tenant, personIDs, mergesQuery, args)
	if err != nil {
		return nil, fmt.Errorf("load merges: %w", err)
	}
	return merges, nil
}

// Decision is what was decided about a submission when it came.
type Decision struct {
	facts.Grounds

	ID     uuid.UUID
	Joined bool
}

// Decisions returns the decision about each of the submissions that has reached identity.
func (r Reader) Decisions(ctx context.Context, submissions []uuid.UUID) (map[uuid.UUID]Decision, error) {
	var rows []Decision
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT id, joined, signal, confidence, weights_version FROM submissions WHERE id IN (?)`,
			bun.List(submissions)).Scan(ctx, &rows)
	})
	if err != nil {
		return nil, fmt.Errorf("load decisions: %w", err)
	}
	decisions := make(map[uuid.UUID]Decision, len(rows))
	for _, row := range rows {
		decisions[row.ID] = row
	}
	return decisions, nil
}

// Author is who gave a command, and when it was carried out.
type Author struct {
	ID        uuid.UUID
	ActorID   uuid.UUID
	ActorName string
	CreatedAt time.Time
}

// Authors returns the author of each command.
func (r Reader) Authors(ctx context.Context, commands []uuid.UUID) (map[uuid.UUID]Author, error) {
	var rows []Author
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT id, actor_id, actor_name, created_at FROM commands WHERE id IN (?)`,
			bun.List(commands)).Scan(ctx, &rows)
	})
	if err != nil {
		return nil, fmt.Errorf("load the authors of commands: %w", err)
	}
	authors := make(map[uuid.UUID]Author, len(rows))
	for _, row := range rows {
		authors[row.ID] = row
	}
	return authors, nil
}

// Settings returns a version of the matcher's settings, or nil if there is no such version. It takes
// [people.CurrentVersion] too.
func (r Reader) Settings(ctx context.Context, version int) (*people.Settings, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (*people.Settings, error) {
		settings, _, err := people.ReadSettings(ctx, tx, version)
		if err != nil {
			return nil, err
		}
		if version != people.CurrentVersion && version != settings.Version {
			return nil, nil
		}
		return &settings, nil
	})
}
