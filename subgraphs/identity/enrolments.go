package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/money"
	"cortex/subgraphs/identity/model"
)

func (p person) Enrolments(ctx context.Context, obj *model.Person) ([]*model.Enrolment, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]facts.Enrolment, error) {
		return p.directory.Enrolments(ctx, graph.Caller(ctx).Tenant, ids)
	}
	enrolments, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	return graph.Map(enrolments, presentEnrolment), nil
}

func presentEnrolment(enrolment facts.Enrolment) *model.Enrolment {
	presented := &model.Enrolment{
		ID:          enrolment.ID,
		EnrolledAt:  enrolment.EnrolledAt,
		Product:     graph.Optional(enrolment.Product),
		Currency:    graph.Optional(enrolment.Currency),
		ExternalID:  graph.Optional(enrolment.ExternalID),
		DiscountID:  graph.Optional(enrolment.DiscountID),
		CancelledAt: graph.Optional(enrolment.CancelledAt),
		CancelledBy: graph.Optional(graph.Enum[model.EnrolmentSource](enrolment.CancelledBy)),
		Reports:     graph.Map(enrolment.Reports, presentEnrolmentReport),
	}
	if enrolment.Currency != "" {
		presented.Amount = new(money.Decimal(enrolment.Cents))
	}
	return presented
}

func presentEnrolmentReport(report facts.EnrolmentReport) *model.EnrolmentReport {
	return &model.EnrolmentReport{
		ID:          report.ID,
		Source:      graph.Enum[model.EnrolmentSource](report.Source),
		System:      graph.Optional(report.System),
		ReportedAt:  report.ReportedAt,
		WithdrawnAt: graph.Optional(report.WithdrawnAt),
	}
}
