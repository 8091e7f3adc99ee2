package people

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/connectors/people/identityapi"
	"cortex/internal/facts"
	"cortex/internal/platform/money"
)

// Enrolments returns a person's enrolments as they are now, with only what a conversion needs of each.
// It leaves no row in the access log.
func (r *Reader) Enrolments(ctx context.Context, personID uuid.UUID) ([]facts.Enrolment, error) {
	answer, err := identityapi.GetEnrolments(ctx, r.identity, personID)
	if err != nil {
		return nil, fmt.Errorf("read the person's enrolments: %w", err)
	}
	var all []facts.Enrolment
	for _, found := range answer.Person.Enrolments {
		cents, err := money.Parse(cmp.Or(found.Amount, "0"))
		if err != nil {
			return nil, fmt.Errorf("read an enrolment's amount: %w", err)
		}
		enrolment := facts.Enrolment{
			EnrolledAt:  found.EnrolledAt,
			Product:     found.Product,
			Cents:       int64(cents),
			Currency:    found.Currency,
			CancelledBy: sourceOf(found.CancelledBy),
		}
		for _, report := range found.Reports {
			known := facts.EnrolmentReport{ID: report.Id, Source: sourceOf(report.Source)}
			enrolment.Reports = append(enrolment.Reports, known)
		}
		all = append(all, enrolment)
	}
	return all, nil
}

func sourceOf(source identityapi.EnrolmentSource) facts.EnrolmentSource {
	return facts.EnrolmentSource(strings.ToLower(string(source)))
}
