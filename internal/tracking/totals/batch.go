package totals

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/pipelines"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/labels"
)

// batchSize is how many submissions, and how many sessions, one transaction takes from the queue.
const batchSize = 1000

// These are the starts of statements that queue submissions.
const (
	// RecountFrom is to be followed by a set of them.
	RecountFrom = `INSERT INTO recounts SELECT tenant_id, id FROM `
	// Recount is to be followed by a condition on them.
	Recount = RecountFrom + `submissions WHERE `
)

// batch is one transaction of counting for one tenant.
type batch struct {
	tx     *postgres.Tx
	tenant tenantRules
	limits labels.Limits
}

func (c Counter) newBatch(ctx context.Context, tx *postgres.Tx) (batch, error) {
	if err := labels.Lock(ctx, tx); err != nil {
		return batch{}, fmt.Errorf("lock the totals: %w", err)
	}
	tenant, err := loadTenantRules(ctx, tx)
	if err != nil {
		return batch{}, err
	}
	return batch{tx: tx, tenant: tenant, limits: c.Limits}, nil
}

// tenantRules is the configuration that counting depends on.
type tenantRules struct {
	zone      *time.Location
	sites     attribution.Sites
	pipelines pipelines.Map
}

func loadTenantRules(ctx context.Context, tx *postgres.Tx) (tenantRules, error) {
	zone, err := Zone(ctx, tx)
	if err != nil {
		return tenantRules{}, err
	}
	var origins []string
	if err := tx.NewRaw(`SELECT unnest(origins) FROM properties`).Scan(ctx, &origins); err != nil {
		return tenantRules{}, fmt.Errorf("load the tenant's sites: %w", err)
	}
	all, err := configcopy.Configs(ctx, tx, facts.PipelineConfig)
	if err != nil {
		return tenantRules{}, fmt.Errorf("load the pipelines: %w", err)
	}
	return tenantRules{zone: zone, sites: attribution.NewSites(origins), pipelines: all}, nil
}

// takeQueuedSubmissions goes by id, so that a submission that was queued several times is counted once. The newest
// go first, so that today's forms do not wait behind a recount of all the others.
const takeQueuedSubmissions = `
	DELETE FROM recounts
	WHERE ctid = ANY (ARRAY(SELECT ctid FROM recounts ORDER BY submission_id DESC LIMIT ?))
	RETURNING submission_id`

const lockUncountedSessions = `
	SELECT id FROM sessions
	WHERE is_uncounted
	LIMIT ?
	FOR NO KEY UPDATE SKIP LOCKED`

// countQueued counts some of what is waiting, and reports whether there may be more. It waits for no writer.
func (c Counter) countQueued(ctx context.Context, tx *postgres.Tx) (more bool, err error) {
	b, err := c.newBatch(ctx, tx)
	if err != nil {
		return false, err
	}

	var submissions []uuid.UUID
	if err := tx.NewRaw(takeQueuedSubmissions, batchSize).Scan(ctx, &submissions); err != nil {
		return false, fmt.Errorf("take queued submissions: %w", err)
	}
	if err := b.countSubmissions(ctx, submissions); err != nil {
		return false, err
	}

	// The edge's writers may wait for the locks on sessions, so those are taken last.
	var sessions []uuid.UUID
	if err := tx.NewRaw(lockUncountedSessions, batchSize).Scan(ctx, &sessions); err != nil {
		return false, fmt.Errorf("lock uncounted sessions: %w", err)
	}
	if err := b.countVisits(ctx, sessions); err != nil {
		return false, err
	}
	return len(submissions) == batchSize || len(sessions) == batchSize, nil
}

// CountLeads brings the totals up to date with some leads' visits and submissions, inside an erasure that has
// locked those leads. An erasure must not wait for totals that are failing, so an error is only logged: what was
// not counted has left no text in the totals.
func (c Counter) CountLeads(ctx context.Context, tx *postgres.Tx, leads []uuid.UUID) {
	// A nested transaction is a savepoint, so a failure undoes only the counting.
	err := tx.RunInTx(ctx, nil, func(ctx context.Context, _ bun.Tx) error { return c.countLeads(ctx, tx, leads) })
	if err != nil {
		c.Log.WarnContext(ctx, "an erasure goes on without updating the totals", "tenant_id", tx.Tenant, "error", err)
	}
}

const selectCountableOfLeads = `
	SELECT ARRAY(SELECT id FROM sessions WHERE lead_id = ANY (?lead_ids) AND is_uncounted) AS sessions,
		ARRAY(SELECT id FROM submissions WHERE lead_id = ANY (?lead_ids)) AS submissions`

func (c Counter) countLeads(ctx context.Context, tx *postgres.Tx, leads []uuid.UUID) error {
	b, err := c.newBatch(ctx, tx)
	if err != nil {
		return err
	}
	var own struct {
		Sessions    []uuid.UUID `bun:",array"`
		Submissions []uuid.UUID `bun:",array"`
	}
	args := postgres.Args{"lead_ids": pgdialect.Array(leads)}
	if err := tx.NewRaw(selectCountableOfLeads, args).Scan(ctx, &own); err != nil {
		return fmt.Errorf("find the leads' visits and submissions: %w", err)
	}
	if err := b.countSubmissions(ctx, own.Submissions); err != nil {
		return err
	}
	return b.countVisits(ctx, own.Sessions)
}

// changeTotals loads the labels that a change needs, lets it admit them and fill a delta, and stores both.
func (b batch) changeTotals(ctx context.Context, wanted []labels.Label, change func(*labels.Registry, delta)) error {
	// The allowance goes by the server's clock, because a sender chooses the day that it is counted on.
	today := civil.Of(time.Now().In(b.tenant.zone))
	registry, err := labels.Load(ctx, b.tx, b.limits, today, wanted)
	if err != nil {
		return err
	}
	d := delta{}
	change(registry, d)
	if err := d.apply(ctx, b.tx); err != nil {
		return err
	}
	return registry.Save(ctx, b.tx)
}

// Zone returns the tenant's time zone, or UTC until tracking has been told it.
func Zone(ctx context.Context, tx *postgres.Tx) (*time.Location, error) {
	tenants, err := configcopy.Configs(ctx, tx, facts.TenantConfig)
	if err != nil {
		return nil, fmt.Errorf("load the tenant: %w", err)
	}
	if len(tenants) == 0 {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(tenants[0].TimeZone)
	if err != nil {
		return nil, fmt.Errorf("find the time zone: %w", err)
	}
	return zone, nil
}
