package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
)

// RefusalError is a rule's reason for not doing what an operator asked.
type RefusalError struct {
	Rule, Message string

	// unknown is the id that was not found, if that is the reason.
	unknown uuid.UUID
}

func (r *RefusalError) Error() string { return r.Message }

func refuse(rule, format string, args ...any) error {
	return &RefusalError{Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// unknown reads the same whether or not another tenant has the id.
func unknown(what string, id uuid.UUID) error {
	return &RefusalError{Rule: "not_found", Message: "there is no such " + what, unknown: id}
}

// RequireOwn fails with [broker.ErrCrossTenant] if the id is another tenant's.
func (s Store) RequireOwn(ctx context.Context, tenant, id uuid.UUID) error {
	var foreign bool
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT EXISTS (SELECT FROM (
				SELECT id, tenant_id FROM people UNION ALL SELECT id, tenant_id FROM submissions UNION ALL SELECT id, tenant_id FROM attributes
				UNION ALL SELECT id, tenant_id FROM person_merges UNION ALL SELECT id, tenant_id FROM merge_candidates
				UNION ALL SELECT lead_id, tenant_id FROM lead_registry
			) named WHERE id = ? AND tenant_id <> ?)`, id, tenant).Scan(ctx, &foreign)
	})
	if foreign {
		return fmt.Errorf("%w: it names %s", broker.ErrCrossTenant, id)
	}
	return err
}
