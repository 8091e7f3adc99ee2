package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
)

// RefusalError is a rule's reason for not doing what an operator asked. Both of its texts are shown to the operator.
type RefusalError struct {
	Rule    string
	Message string

	// missingID is the id that was not found, if that is the reason.
	missingID uuid.UUID
}

func (r *RefusalError) Error() string { return r.Message }

// Refuse returns a [RefusalError].
func Refuse(rule, format string, args ...any) error {
	return &RefusalError{Rule: rule, Message: fmt.Sprintf(format, args...)}
}

// NotFound returns a refusal that reads the same whether or not another tenant has the id.
func NotFound(what string, id uuid.UUID) error {
	return &RefusalError{Rule: "not_found", Message: "there is no such " + what, missingID: id}
}

// isAnotherTenantsQuery reports whether any row that a fact can name has ?id in a tenant other than ?tenant_id.
const isAnotherTenantsQuery = `
	SELECT EXISTS (
		SELECT FROM (
			SELECT id, tenant_id FROM people
			UNION ALL SELECT id, tenant_id FROM submissions
			UNION ALL SELECT id, tenant_id FROM attributes
			UNION ALL SELECT id, tenant_id FROM person_merges
			UNION ALL SELECT id, tenant_id FROM merge_candidates
			UNION ALL SELECT lead_id, tenant_id FROM lead_registry
		) named
		WHERE id = ?id AND tenant_id <> ?tenant_id)`

// RequireSameTenant fails with [broker.ErrCrossTenant] if the id is another tenant's. An unknown id passes.
func (s Store) RequireSameTenant(ctx context.Context, tenant, id uuid.UUID) error {
	var isAnotherTenants bool
	err := s.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		args := postgres.Args{"id": id, "tenant_id": tenant}
		return tx.NewRaw(isAnotherTenantsQuery, args).Scan(ctx, &isAnotherTenants)
	})
	if err != nil {
		return fmt.Errorf("find the tenant of an id: %w", err)
	}
	if isAnotherTenants {
		return fmt.Errorf("%w: it names %s", broker.ErrCrossTenant, id)
	}
	return nil
}
