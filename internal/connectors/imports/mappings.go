package imports

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/postgres"
)

// headerKey identifies the files that have the same header. It is a keyed hash, because in a file with no header
// somebody's name may be taken for a heading.
func headerKey(store intake.Store, tenant uuid.UUID, file *leadfile.File) uuid.UUID {
	kind := "import header"
	if file.HasEnrolments() {
		kind = "enrolments header"
	}
	return store.ID(tenant, append([]string{kind}, file.Headings()...)...)
}

// RecallMapping maps a file's columns as they were mapped in the tenant's last import with the same header.
func RecallMapping(ctx context.Context, store intake.Store, tenant uuid.UUID, file *leadfile.File) error {
	var last []Import
	err := store.DB.InTenant(ctx, tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&last).Column("mapping").
			Where("header_key = ?", headerKey(store, tenant, file)).
			Order("created_at DESC").
			Limit(1).
			Scan(ctx)
	})
	if err != nil {
		return fmt.Errorf("load the last mapping: %w", err)
	}
	if len(last) == 0 {
		return nil
	}
	return file.Recall(last[0].Mapping)
}
