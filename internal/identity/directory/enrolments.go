package directory

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// Enrolments returns each person's enrolments, oldest first, cancelled ones too.
func (d Directory) Enrolments(
	ctx context.Context, tenant uuid.UUID, people []uuid.UUID,
) (map[uuid.UUID][]facts.Enrolment, error) {
	type row struct{ Enrolments []facts.Enrolment }
	rows, err := postgres.PerOwner[row](ctx, d.DB, tenant, people,
		`SELECT enrolments FROM people WHERE id = (SELECT survivor(owner.id))`)
	if err != nil {
		return nil, fmt.Errorf("load enrolments: %w", err)
	}
	enrolments := make(map[uuid.UUID][]facts.Enrolment, len(rows))
	for id, own := range rows {
		enrolments[id] = own[0].Enrolments
	}
	return enrolments, nil
}
