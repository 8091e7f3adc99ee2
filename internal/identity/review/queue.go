package review

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Candidates returns a page of the merge candidates that have a status, newest first.
func (r Reader) Candidates(
	ctx context.Context, status mergecandidate.Status, request page.Request,
) ([]mergecandidate.Candidate, error) {
	var candidates []mergecandidate.Candidate
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&candidates).
			Where("status = ?", status).
			Apply(request.Of("created_at", "id")).
			Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list merge candidates: %w", err)
	}
	return candidates, nil
}

// Candidate returns a merge candidate of any status, or nil.
func (r Reader) Candidate(ctx context.Context, id uuid.UUID) (*mergecandidate.Candidate, error) {
	var found []mergecandidate.Candidate
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&found).Where("tenant_id = ? AND id = ?", r.Tenant, id).Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("load the merge candidate: %w", err)
	}
	if len(found) == 0 {
		return nil, nil
	}
	return &found[0], nil
}

// Ranked is a pending candidate in a list that is ordered by score.
type Ranked struct{ mergecandidate.Candidate }

// scoreOffset keeps a cursor valid for a score below zero.
const scoreOffset = 1000

// Cursor implements [page.Row]. The score takes the place of the time, as seconds.
func (r Ranked) Cursor() page.Cursor {
	return page.Cursor{At: time.Unix(int64(r.Score+scoreOffset), 0), ID: r.ID}
}

// Ranked returns a page of the pending candidates of one kind. The likeliest to be one person come first, and the
// newest of equals.
func (r Reader) Ranked(ctx context.Context, kind matching.PairKind, request page.Request) ([]Ranked, error) {
	afterScore := min(request.After.At.Unix()-scoreOffset, scoreOffset)
	var candidates []mergecandidate.Candidate
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&candidates).
			Where("tenant_id = ? AND status = 'pending' AND kind = ?", r.Tenant, kind).
			Where("(score, id) < (?, ?)", afterScore, request.After.ID).
			Order("score DESC", "id DESC").
			Limit(int64(request.Size) + 1).
			Scan(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("list merge candidates by rank: %w", err)
	}
	ranked := make([]Ranked, len(candidates))
	for i, candidate := range candidates {
		ranked[i] = Ranked{Candidate: candidate}
	}
	return ranked, nil
}

// Household is the pending pairs of relatives that a chain of people connects.
type Household struct {
	ID             uuid.UUID
	CandidateCount int
}

// Cursor implements [page.Row]. Households are ordered by id alone.
func (h Household) Cursor() page.Cursor { return page.Cursor{At: time.Unix(0, 0), ID: h.ID} }

const householdsQuery = `
	SELECT household_id AS id, count(*) AS candidate_count
	FROM merge_candidates
	WHERE tenant_id = ?tenant_id AND status = 'pending' AND household_id < ?after
	GROUP BY household_id
	ORDER BY household_id DESC
	LIMIT ?limit`

// Households returns a page of the households, newest first.
func (r Reader) Households(ctx context.Context, request page.Request) ([]Household, error) {
	var households []Household
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		args := postgres.Args{"tenant_id": r.Tenant, "after": request.After.ID, "limit": request.Size + 1}
		return tx.NewRaw(householdsQuery, args).Scan(ctx, &households)
	})
	if err != nil {
		return nil, fmt.Errorf("list households: %w", err)
	}
	return households, nil
}

// HouseholdCandidates returns up to limit pending candidates of each household, the likeliest to be one person first.
func (r Reader) HouseholdCandidates(
	ctx context.Context, households []uuid.UUID, limit int,
) (map[uuid.UUID][]mergecandidate.Candidate, error) {
	// OFFSET 0 keeps the planner from walking the tenant's whole ranking in search of one household.
	candidates, err := postgres.PerOwner[mergecandidate.Candidate](ctx, r.DB, r.Tenant, households, `
		SELECT id, tenant_id, person_a, person_b, signal, signal_on, confidence, weights_version, status, created_at,
			kind, score, clues, household_id
		FROM (
			SELECT * FROM merge_candidates
			WHERE tenant_id = ?tenant_id AND status = 'pending' AND household_id = owner.id
			OFFSET 0
		) household
		ORDER BY score DESC, id
		LIMIT ?limit`,
		postgres.Args{"tenant_id": r.Tenant, "limit": limit})
	if err != nil {
		return nil, fmt.Errorf("load the candidates of households: %w", err)
	}
	return candidates, nil
}

// MaxCounted is where [Reader.QueueSize] stops counting, so that it costs little however long the queue is.
const MaxCounted = 10_000

// QueueSize is how many pairs wait in each list, up to [MaxCounted].
type QueueSize struct{ SamePerson, Relatives int }

const queueSizeQuery = `
	SELECT count(*)
	FROM (
		SELECT FROM merge_candidates WHERE tenant_id = ?tenant_id AND status = 'pending' AND kind = ?kind LIMIT ?limit
	) counted`

// QueueSize counts the pending candidates.
func (r Reader) QueueSize(ctx context.Context) (QueueSize, error) {
	var size QueueSize
	err := r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		count := func(kind matching.PairKind, into *int) error {
			args := postgres.Args{"tenant_id": r.Tenant, "kind": kind, "limit": MaxCounted}
			return tx.NewRaw(queueSizeQuery, args).Scan(ctx, into)
		}
		if err := count(matching.SamePerson, &size.SamePerson); err != nil {
			return err
		}
		return count(matching.Relatives, &size.Relatives)
	})
	if err != nil {
		return QueueSize{}, fmt.Errorf("count merge candidates: %w", err)
	}
	return size, nil
}
