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

// stallLimit is twice as long as a silent connection may hold up a worker.
const stallLimit = 2 * time.Minute

// catchUp returns once nothing is waiting anywhere. It allows any time for that while the backlog still changes.
func (c *cluster) catchUp(ctx context.Context) error {
	var before string
	for changed := time.Now(); ; {
		left := c.backlog(ctx)
		if left == nil {
			return nil
		}
		if left.Error() != before {
			before, changed = left.Error(), time.Now()
		}
		if time.Since(changed) > stallLimit || !worker.Sleep(ctx, time.Second) {
			return left
		}
	}
}

// backlog names all that is not yet where it belongs.
func (c *cluster) backlog(ctx context.Context) error {
	return errors.Join(c.unsent(ctx), c.queued(ctx, "messages", func(d broker.Depth) int { return d.Waiting }), c.unknownLeads(ctx), c.staleCopies(ctx))
}

func (c *cluster) unsent(ctx context.Context) error {
	var errs []error
	none := func(what, service, statement string) {
		rows, err := c.query(ctx, service, statement)
		errs = append(errs, err, finding(what, rows))
	}
	none("sealed forms in the inbox", facts.Tracking, `SELECT submission_id FROM capture_inbox WHERE payload_encrypted IS NOT NULL`)
	none("sessions not in the totals", facts.Tracking, `SELECT id FROM sessions WHERE is_uncounted`)
	for _, service := range slices.Sorted(maps.Keys(c.Databases)) {
		none("facts in "+service+"'s outbox", service, `SELECT type FROM outbox`)
	}
	return errors.Join(errs...)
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

// copies are the configuration that services keep: the columns and table in institutional, and those that must equal them.
var copies = []struct{ service, what, original, kept string }{
	{facts.Tracking, "tenants", `name, time_zone FROM tenants`, `config->>'name', config->>'time_zone' FROM replicas WHERE kind = 'tenant'`},
	{facts.Tracking, "properties", `name, origins FROM properties`, `name, coalesce(origins, '{}') FROM properties`},
	{facts.Tracking, "keys", `property_id, kind, valid_until FROM ingest_keys`, `property_id, kind, valid_until FROM ingest_keys`},
	{facts.Tracking, "catalogues", `catalog, key FROM catalog_entries`, `catalog, key FROM catalog_entries WHERE tenant_id IS NOT NULL`},
	{facts.Connectors, "tenants", `name, time_zone FROM tenants`, `config->>'name', config->>'time_zone' FROM replicas WHERE kind = 'tenant'`},
	{facts.Connectors, "catalogues", `catalog, key FROM catalog_entries`, `config->>'catalog', config->>'key' FROM replicas WHERE kind = 'catalog_entry'`},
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
