package privacy

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/tracking/labels"
	"cortex/internal/tracking/sightings"
	"cortex/internal/tracking/totals"
)

// clearSubject deletes an erased subject's rows, and then every label that was theirs alone.
// Its counts stay, under "other". The caller has locked the subject's leads.
func clearSubject(
	ctx context.Context,
	tx *postgres.Tx,
	counter totals.Counter,
	subject *Subject,
) (erasure.Counts, error) {
	if err := labels.Lock(ctx, tx); err != nil {
		return nil, fmt.Errorf("lock the totals: %w", err)
	}
	counter.CountLeads(ctx, tx, subject.Leads)

	counts, err := Holdings.Clear(ctx, tx, subject)
	if err != nil {
		return nil, err
	}

	// Somebody else's submission may have been credited with a visit of these browsers. Closing them ends that.
	// The recount is queued as well, in case the totals are failing.
	_, err = tx.ExecContext(ctx,
		`UPDATE leads SET is_closed = true WHERE id = ANY (?leads); `+totals.Recount+ofLeads, subject)
	if err != nil {
		return nil, fmt.Errorf("close the leads: %w", err)
	}
	counter.CountLeads(ctx, tx, subject.Leads)

	forgottenLabels, err := labels.Erase(ctx, tx, slices.Concat(subject.Leads, subject.Submissions))
	if err != nil {
		return nil, err
	}
	counts.Add("report_labels", forgottenLabels)
	return counts, nil
}

// browsersOf returns every id under which the sightings may know the subject's browsers.
func browsersOf(ctx context.Context, tx *postgres.Tx, subject *Subject) ([]uuid.UUID, error) {
	var keys []struct{ MatchingKeyHash []byte }
	if err := tx.NewRaw(`SELECT matching_key_hash FROM lead_keys WHERE `+ofLeads, subject).
		Scan(ctx, &keys); err != nil {
		return nil, fmt.Errorf("find the visitor keys: %w", err)
	}
	browsers := slices.Clone(subject.Leads)
	for _, key := range keys {
		browsers = append(browsers, sightings.KeyContributor(key.MatchingKeyHash))
	}
	return browsers, nil
}
