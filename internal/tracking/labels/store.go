package labels

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/contributors"
)

// Lock makes a transaction the only one that changes the tenant's labels and daily totals.
// Every other function of this package needs it.
func Lock(ctx context.Context, tx *postgres.Tx) error { return tx.Lock(ctx, "totals") }

// Load reads which of the labels are known, and what is left of today's allowance.
func Load(ctx context.Context, tx *postgres.Tx, limits Limits, today civil.Day, wanted []Label) (*Registry, error) {
	registry := newRegistry(limits, today)
	byID := map[uuid.UUID]Label{}
	for _, label := range wanted {
		byID[label.ID] = label
	}
	if len(byID) == 0 {
		return registry, nil
	}

	var rows []struct {
		ID           uuid.UUID
		Contributors []uuid.UUID `bun:",array"`
	}
	labelIDs := pgdialect.Array(slices.Collect(maps.Keys(byID)))
	err := tx.NewRaw(`SELECT id, contributors FROM report_labels WHERE id = ANY (?)`, labelIDs).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("load labels: %w", err)
	}
	for _, row := range rows {
		registry.known[row.ID] = &entry{Label: byID[row.ID], Contributors: row.Contributors}
	}
	hasNewLabels := len(rows) < len(byID)
	if hasNewLabels {
		if err := registry.loadUsedAllowance(ctx, tx); err != nil {
			return nil, err
		}
	}
	return registry, nil
}

func (r *Registry) loadUsedAllowance(ctx context.Context, tx *postgres.Tx) error {
	var charges []struct {
		Kind Kind
		Used int
	}
	err := tx.NewRaw(`
		SELECT kind, count(*) AS used
		FROM report_labels
		WHERE charged_on = ?
		GROUP BY kind`, r.today).Scan(ctx, &charges)
	if err != nil {
		return fmt.Errorf("count today's new labels: %w", err)
	}
	for _, charge := range charges {
		r.used[charge.Kind] = charge.Used
	}
	return nil
}

const upsertLabels = `
	INSERT INTO report_labels (tenant_id, id, kind, parts, members, contributors, charged_on)
	SELECT current_tenant(), *
	FROM jsonb_to_recordset(?)
		AS (id uuid, kind text, parts text[], members uuid[], contributors uuid[], charged_on date)
	ON CONFLICT (tenant_id, id) DO UPDATE
	SET contributors = excluded.contributors`

// Save stores what has changed, and forgets any label that has lost its last contributor.
// Call it after the batch's counts have been added to the totals.
func (r *Registry) Save(ctx context.Context, tx *postgres.Tx) error {
	if len(r.changed) == 0 {
		return nil
	}
	changed := slices.Collect(maps.Values(r.changed))
	if _, err := tx.ExecContext(ctx, upsertLabels, changed); err != nil {
		return fmt.Errorf("save labels: %w", err)
	}
	if slices.ContainsFunc(changed, func(e *entry) bool { return len(e.Contributors) == 0 }) {
		return forgetUnclaimed(ctx, tx)
	}
	return nil
}

// removeContributors returns how many labels it left with none.
const removeContributors = `
	WITH changed AS (
		UPDATE report_labels
		SET contributors = ARRAY(SELECT unnest(contributors) EXCEPT SELECT unnest(?erased::uuid[]))
		WHERE contributors && ?erased::uuid[] AND contributors <> ?common::uuid[]
		RETURNING contributors
	)
	SELECT count(*) FROM changed WHERE contributors = '{}'`

// Erase takes erased leads and submissions off every label. A label that was theirs alone is forgotten, and its
// counts move to "other". It returns how many labels that was.
func Erase(ctx context.Context, tx *postgres.Tx, erased []uuid.UUID) (forgotten int64, err error) {
	args := postgres.Args{"erased": pgdialect.Array(erased), "common": commonArray()}
	if err := tx.NewRaw(removeContributors, args).Scan(ctx, &forgotten); err != nil {
		return 0, fmt.Errorf("erase labels' contributors: %w", err)
	}
	if forgotten == 0 {
		return 0, nil
	}
	if err := forgetUnclaimed(ctx, tx); err != nil {
		return 0, err
	}
	return forgotten, nil
}

// forgetDetails deletes the rows of ads and keywords that hold an unclaimed text, and the labels that depend on one.
// Their counts stay in the rows above them.
const forgetDetails = `
	WITH unclaimed AS (
		SELECT id, kind, parts FROM report_labels WHERE contributors = '{}'
	), dependants AS (
		DELETE FROM report_labels
		WHERE kind IN ('ad', 'keyword', 'ad_value', 'keyword_value') AND members && ARRAY(SELECT id FROM unclaimed)
	)
	DELETE FROM daily_totals
	WHERE split_part(cut, ':', 1) LIKE '%/%' AND (
		campaign_in(cut, labels) IN (SELECT parts FROM unclaimed WHERE kind = 'campaign')
		OR value_in(cut, labels) IN (SELECT parts FROM unclaimed WHERE kind = 'value')
		OR campaign_in(cut, labels) || ARRAY[labels->>3, labels->>4] IN (SELECT parts FROM unclaimed WHERE kind = 'ad')
		OR split_part(cut, ':', 1) LIKE '%/keyword'
			AND campaign_in(cut, labels) || ARRAY[labels->>3, labels->>4, labels->>5]
				IN (SELECT parts FROM unclaimed WHERE kind = 'keyword')
	)`

// forgetUnclaimed reads all of the tenant's totals, so it runs only when there is something to forget.
func forgetUnclaimed(ctx context.Context, tx *postgres.Tx) error {
	if _, err := tx.ExecContext(ctx, forgetDetails); err != nil {
		return fmt.Errorf("forget ads and keywords: %w", err)
	}
	if _, err := tx.ExecContext(ctx, `CALL forget_unclaimed_labels(current_tenant())`); err != nil {
		return fmt.Errorf("move labels' counts to other: %w", err)
	}
	return nil
}

// makeCommon gives the common set of contributors to each label that names a missing lead or submission.
const makeCommon = `
	UPDATE report_labels
	SET contributors = ?common
	WHERE contributors <> ?common::uuid[] AND EXISTS (
		SELECT FROM unnest(contributors) AS contributor
		WHERE (SELECT id FROM leads WHERE id = contributor) IS NULL
			AND (SELECT id FROM submissions WHERE id = contributor) IS NULL
	)`

// ExpireContributors makes a label common once one of its contributors has expired. That browser never said who
// it was, so no erasure can ever name it, and its id need not be kept. It returns how many labels it changed.
func ExpireContributors(ctx context.Context, tx *postgres.Tx) (int64, error) {
	changed, err := tx.Affected(ctx, makeCommon, postgres.Args{"common": commonArray()})
	if err != nil {
		return 0, fmt.Errorf("expire labels' contributors: %w", err)
	}
	return changed, nil
}

// commonArray is [contributors.Common] as a statement's parameter.
func commonArray() any { return pgdialect.Array([]uuid.UUID(contributors.Common())) }
