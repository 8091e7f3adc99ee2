// Package review reads what operators need to judge identity's decisions: the
// queue, each person's merges, and the grounds of each. None of it is personal
// data, except the reasons that operators wrote, which the directory gives.
package review

import (
	"context"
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

// Candidates lists the queue, newest first.
func (r Reader) Candidates(
	ctx context.Context,
	status people.CandidateStatus,
	request page.Request,
) (candidates []people.Candidate, err error) {
	err = r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&candidates).
			Where("status = ?", status).
			Apply(request.Of("created_at", "id")).
			Scan(ctx)
	})
	return candidates, err
}

// Veto is two attributes that cannot be one person's.
type Veto struct {
	Kind pii.Kind
	A, B uuid.UUID
}

// Vetoes returns what stands in the way of merging each candidate's people now.
func (r Reader) Vetoes(ctx context.Context, candidates []uuid.UUID) (map[uuid.UUID][]Veto, error) {
	return postgres.PerOwner[Veto](ctx, r.DB, r.Tenant, candidates, `
		SELECT DISTINCT ON (a.kind, a.country) a.kind, a.id AS a, b.id AS b
		FROM merge_candidates c
		JOIN attributes a ON a.person_id = c.person_a AND a.kind IN ('cpf', 'ssn', 'passport', 'birth_date') AND a.is_claim AND NOT a.is_disputed
		JOIN attributes b ON b.person_id = c.person_b AND (b.kind, b.country) = (a.kind, a.country) AND b.is_claim AND NOT b.is_disputed
		WHERE c.id = owner.id AND a.value_hash <> b.value_hash ORDER BY a.kind, a.country, a.id, b.id`)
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

// Merges returns the latest of what has made each person who they are, with or without what has since been undone.
func (r Reader) Merges(ctx context.Context, owners []uuid.UUID, undone bool) (map[uuid.UUID][]Merge, error) {
	return postgres.PerOwner[Merge](ctx, r.DB, r.Tenant, owners, `
		SELECT m.id, m.other_id, m.submission_id, m.command_id, m.signal, m.confidence, m.weights_version, m.created_at,
			u.command_id AS undone_by, u.id IS NOT NULL AS undone
		FROM person_merges m LEFT JOIN person_merges u ON u.undoes_id = m.id
		WHERE m.kind IN ('join', 'merge') AND (u.id IS NULL OR ?0) AND m.id IN (
			SELECT id FROM person_merges WHERE submission_id = ANY ((SELECT subjects_of(survivor(owner.id)))::uuid[])
			UNION SELECT id FROM person_merges WHERE other_id = ANY ((SELECT ids_of(survivor(owner.id)))::uuid[])
			UNION SELECT undoes_id FROM person_merges WHERE person_id = ANY ((SELECT ids_of(survivor(owner.id)))::uuid[]))
		ORDER BY m.created_at DESC LIMIT ?1`, undone, page.MaxSize)
}

// Decision is what was decided about a submission when it came.
type Decision struct {
	facts.Grounds

	ID     uuid.UUID
	Joined bool
}

// Decisions returns the decision about those of the submissions that have arrived.
func (r Reader) Decisions(ctx context.Context, submissions []uuid.UUID) (decisions []Decision, err error) {
	err = r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT id, joined, signal, confidence, weights_version FROM submissions WHERE id IN (?)`, bun.List(submissions)).
			Scan(ctx, &decisions)
	})
	return decisions, err
}

// Author is who gave a command, and when it was carried out.
type Author struct {
	ID        uuid.UUID
	ActorID   uuid.UUID
	ActorName string
	CreatedAt time.Time
}

// Authors returns the author of each command.
func (r Reader) Authors(ctx context.Context, commands []uuid.UUID) (authors []Author, err error) {
	err = r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT id, actor_id, actor_name, created_at FROM commands WHERE id IN (?)`, bun.List(commands)).
			Scan(ctx, &authors)
	})
	return authors, err
}

// Settings returns a version of the matcher's settings, the current one for 0, or nil.
func (r Reader) Settings(ctx context.Context, version int) (*people.Settings, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (*people.Settings, error) {
		settings, _, err := people.ReadSettings(ctx, tx, version)
		if version != 0 && version != settings.Version {
			return nil, err
		}
		return &settings, err
	})
}
