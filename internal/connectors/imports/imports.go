// Package imports takes the rows of a file in as contacts. The file is never
// stored: each row is sealed to identity before anything is written. Begin with [Run].
package imports

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/platform/words"
	"cortex/internal/shared/configcopy"
	"cortex/internal/shared/pii"
)

const (
	batchSize   = 500
	maxProblems = 1000
	maxFileName = 120
)

// Options returns what a tenant has said that bears on reading a file.
func Options(ctx context.Context, db *postgres.DB, tenant uuid.UUID) (leadfile.Options, error) {
	return postgres.Get(ctx, db, tenant, func(tx *postgres.Tx) (options leadfile.Options, err error) {
		settings, err := configcopy.Configs(ctx, tx, facts.TenantConfig)
		if err != nil {
			return options, err
		}
		if len(settings) == 0 {
			return options, fault.BadInput.Errorf(
				"the connectors know no such tenant: cortex tenant republish tells them of every one",
			)
		}
		options.Zone, err = time.LoadLocation(settings[0].TimeZone)
		if err != nil {
			return options, err
		}
		entries, err := configcopy.Configs(ctx, tx, facts.CatalogEntryConfig)
		if err != nil {
			return options, err
		}
		options.BusinessKeys = words.Set{}
		for _, entry := range entries {
			if entry.Catalog == facts.BusinessKeys {
				options.BusinessKeys[entry.Key] = true
			}
		}
		return options, nil
	})
}

// Run stores the file's rows a batch at a time, and returns once all are committed. It calls progress after each batch.
func Run(
	ctx context.Context, store intake.Store, actor token.Caller, id uuid.UUID, name string, file *leadfile.File,
	progress func(*Import),
) (*Import, error) {
	if err := file.Check(); err != nil {
		return nil, err
	}
	name, _ = pii.Redact(name) // before it is cut, which could leave half of an address
	run := &Import{
		ID: id, TenantID: actor.Tenant, FileName: words.Truncate(name, maxFileName), Total: file.Count,
		ActorName: actor.Name, CreatedBy: actor.ID,
		HeaderKey: headerKey(store, actor.Tenant, file), Mapping: file.Mapping(),
	}
	hasReleasedRows, err := begin(ctx, store.DB, run)
	if err != nil {
		return nil, err
	}
	maker := newKeyMaker(store, actor.Tenant, file, hasReleasedRows)
	next := batch{store: store, run: run, history: history{taken: map[uuid.UUID]bool{}}}
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		}
		run.Problems = appendProblems(run.Problems, row)
		if row.Skipped() {
			run.Skipped++
			continue
		}
		next.rows = append(next.rows, keyedRow{row, maker.keysOf(row)})
		if len(next.rows) == batchSize {
			if err := next.commit(ctx); err != nil {
				return nil, err
			}
			progress(run)
		}
	}
	if err := next.commit(ctx); err != nil {
		return nil, err
	}
	progress(run)
	return run, nil
}

// begin records an import, and reports whether the tenant has any of version 0.1.0.
func begin(ctx context.Context, db *postgres.DB, run *Import) (bool, error) {
	hasReleased, err := postgres.Get(ctx, db, run.TenantID, func(tx *postgres.Tx) (bool, error) {
		if _, err := tx.NewInsert().Model(run).Exec(ctx); err != nil {
			return false, err
		}
		return tx.NewSelect().Table("imports").Where("header_key IS NULL").Exists(ctx)
	})
	if postgres.Violates(err, "pk_imports") {
		return false, fault.Conflict.Errorf("an import already has that id")
	}
	return hasReleased, err
}
