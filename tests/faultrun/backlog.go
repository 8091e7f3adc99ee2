package main

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/worker"
)

// stallLimit is longer than an inbox waits before it sends a lost message again, in a run of the long size.
const stallLimit = 11 * time.Minute

// catchUp returns once nothing is waiting anywhere. It allows any time for that while the backlog still changes.
func (r *run) catchUp(ctx context.Context) error {
	limit := stallLimit
	if r.skipsInboxWait {
		limit = 2 * time.Minute
	}
	var before string
	for changed := time.Now(); ; {
		left := r.backlog(ctx)
		if left == nil {
			return nil
		}
		if left.Error() != before {
			before, changed = left.Error(), time.Now()
		}
		if r.skipsInboxWait && time.Since(changed) > time.Second {
			left = errors.Join(left, r.skipInboxWait(ctx))
		}
		if time.Since(changed) > limit || !worker.Sleep(ctx, time.Second) {
			return left
		}
	}
}

// skipInboxWait moves the clock on for the rows that have waited a few seconds for an answer.
func (c *cluster) skipInboxWait(ctx context.Context) error {
	const due = `
		UPDATE capture_inbox SET next_attempt_at = now()
		WHERE status = 'pending' AND updated_at < now() - interval '5 seconds'`
	_, inTracking := c.query(ctx, facts.Tracking, due)
	_, inConnectors := c.query(ctx, facts.Connectors, due)
	return errors.Join(inTracking, inConnectors)
}

// backlog names all that is not yet where it belongs.
func (c *cluster) backlog(ctx context.Context) error {
	return errors.Join(
		c.unsent(ctx),
		c.queued(ctx, "messages", func(d broker.Depth) int { return d.Waiting }),
		c.unknownLeads(ctx),
		c.undelivered(ctx),
		c.staleCopies(ctx),
	)
}

func (c *cluster) unsent(ctx context.Context) error {
	var errs []error
	none := func(what, service, statement string) {
		rows, err := c.query(ctx, service, statement)
		errs = append(errs, err, finding(what, rows))
	}
	// These are in the order in which a lead travels, so that none slips back past a check.
	none("facts in the connectors' inbox", facts.Connectors, `SELECT id FROM capture_inbox`)
	none(
		"sealed forms in the inbox",
		facts.Tracking,
		`SELECT submission_id FROM capture_inbox WHERE payload_encrypted IS NOT NULL`,
	)
	none("sessions not in the totals", facts.Tracking, `SELECT id FROM sessions WHERE is_uncounted`)
	for _, service := range slices.Sorted(maps.Keys(c.Databases)) {
		none("facts in "+service+"'s outbox", service, `SELECT type FROM outbox`)
	}
	none("erasures under way", facts.Institutional, `SELECT id FROM commands WHERE status = 'pending'`)
	return errors.Join(errs...)
}

// undelivered wants the connectors to have heard of each of tracking's submissions, and to have sent it on.
func (c *cluster) undelivered(ctx context.Context) error {
	stored, err := c.query(ctx, facts.Tracking, `SELECT id FROM submissions`)
	if err != nil {
		return err
	}
	sent, err := c.query(ctx, facts.Connectors, `SELECT submission_id FROM deliveries WHERE status = 'delivered'`)
	return errors.Join(err, same("deliveries", stored, sent))
}

// unknownLeads wants identity to have each of tracking's leads, and no other.
func (c *cluster) unknownLeads(ctx context.Context) error {
	minted, err := c.query(ctx, facts.Tracking, `SELECT id, tenant_id FROM leads`)
	if err != nil {
		return err
	}
	known, err := c.query(ctx, facts.Identity, `SELECT lead_id, tenant_id FROM lead_registry`)
	return errors.Join(err, same("leads in identity", minted, known))
}

// copies are the configuration that services keep: the columns and table in institutional, and those that must equal
// them.
var copies = []struct{ service, what, original, kept string }{
	{
		facts.Tracking,
		"tenants",
		`name, time_zone FROM tenants`,
		`config->>'name', config->>'time_zone' FROM replicas WHERE kind = 'tenant'`,
	},
	{facts.Tracking, "properties", `name, origins FROM properties`, `name, coalesce(origins, '{}') FROM properties`},
	{
		facts.Tracking,
		"keys",
		`property_id, kind, valid_until FROM ingest_keys`,
		`property_id, kind, valid_until FROM ingest_keys`,
	},
	{
		facts.Tracking,
		"catalogues",
		`catalog, key FROM catalog_entries`,
		`catalog, key FROM catalog_entries WHERE tenant_id IS NOT NULL`,
	},
	{
		facts.Connectors,
		"tenants",
		`name, time_zone FROM tenants`,
		`config->>'name', config->>'time_zone' FROM replicas WHERE kind = 'tenant'`,
	},
	{facts.Connectors, "connectors", `name FROM connectors`, `config->>'name' FROM replicas WHERE kind = 'connector'`},
	{
		facts.Connectors,
		"catalogues",
		`catalog, key FROM catalog_entries`,
		`config->>'catalog', config->>'key' FROM replicas WHERE kind = 'catalog_entry'`,
	},
}

func (c *cluster) staleCopies(ctx context.Context) error {
	const stamp = `SELECT id, tenant_id, version, deleted_at IS NULL, `
	var errs []error
	for _, each := range copies {
		original, err := c.query(ctx, facts.Institutional, stamp+each.original)
		if err != nil {
			return err
		}
		kept, err := c.query(ctx, each.service, stamp+each.kept)
		errs = append(errs, err, same(each.what+" in "+each.service, original, kept))
	}
	return errors.Join(errs...)
}
