package people

import (
	"context"
	"fmt"

	"cortex/internal/identity/mergecandidate"
)

// assessBatchSize is small, since the tenant's live submissions wait for each batch.
const assessBatchSize = 200

// AssessOldCandidates classes and ranks the pairs that an earlier release queued.
func (s Store) AssessOldCandidates(ctx context.Context) error {
	const tenantsQuery = `SELECT DISTINCT tenant_id FROM merge_candidates WHERE status = 'pending' AND clues IS NULL`
	return s.EditInTurns(ctx, tenantsQuery, assessOldBatch)
}

func assessOldBatch(ctx context.Context, e *Editor) (hasMore bool, err error) {
	var old []mergecandidate.Candidate
	err = e.NewSelect().Model(&old).
		Where("tenant_id = ? AND status = 'pending' AND clues IS NULL", e.Tenant).
		Order("id").
		Limit(assessBatchSize).
		Scan(ctx)
	if err != nil {
		return false, fmt.Errorf("load merge candidates that have not been assessed: %w", err)
	}
	assessed, err := e.NewIndex().putCandidates(ctx, old)
	if err != nil {
		return false, err
	}
	return len(old) == assessBatchSize, e.StoreCandidates(ctx, assessed)
}
