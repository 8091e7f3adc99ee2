package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/enrolments/fold"
	"cortex/internal/platform/postgres"
)

// LoadEnrolmentReports returns all that sources have said of a person's enrolments, in no order.
func (e *Editor) LoadEnrolmentReports(ctx context.Context, person uuid.UUID) ([]fold.Report, error) {
	var reports []fold.Report
	err := e.NewSelect().Model(&reports).
		Where("submission_id = ANY (ARRAY(SELECT id FROM submissions WHERE person_id = ?))", person).
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load a person's enrolment reports: %w", err)
	}
	return reports, nil
}

// enrollingQuery returns those of ?people who have a report, or had one when they were last refreshed.
const enrollingQuery = `
	SELECT id
	FROM people p
	WHERE id = ANY (?people) AND status <> 'erased' AND (
		status = 'enrolled' OR enrolments IS NOT NULL OR EXISTS (
			SELECT FROM enrolment_reports
			WHERE submission_id = ANY (ARRAY(SELECT id FROM submissions WHERE person_id = p.id))))`

// saveEnrolmentsQuery returns a new version if the person's enrolments have changed, and no row otherwise.
const saveEnrolmentsQuery = `
	UPDATE people
	SET enrolments = nullif(?enrolments::jsonb, '[]'), status = ?status, updated_at = now()
	WHERE id = ?person_id AND (enrolments, status) IS DISTINCT FROM (nullif(?enrolments::jsonb, '[]'), ?status)
	RETURNING nextval('link_versions')`

// RefreshEnrolments works out each person's enrolments and status from their reports, and publishes any change.
func (e *Editor) RefreshEnrolments(ctx context.Context, people ...uuid.UUID) error {
	var enrolling []uuid.UUID
	if err := e.NewRaw(enrollingQuery, postgres.Args{"people": postgres.IDs(people)}).
		Scan(ctx, &enrolling); err != nil {
		return fmt.Errorf("find who has enrolments: %w", err)
	}
	for _, person := range enrolling {
		if err := e.refreshEnrolmentsOf(ctx, person); err != nil {
			return err
		}
	}
	return nil
}

func (e *Editor) refreshEnrolmentsOf(ctx context.Context, person uuid.UUID) error {
	reports, err := e.LoadEnrolmentReports(ctx, person)
	if err != nil {
		return err
	}
	state := facts.PersonEnrolments{PersonID: person, Enrolments: []facts.Enrolment{}}
	status := "identified"
	for _, enrolment := range fold.Enrolments(reports) {
		state.Enrolments = append(state.Enrolments, enrolment)
		if enrolment.Stands() {
			status = "enrolled"
		}
	}

	var versions []int64
	args := postgres.Args{"person_id": person, "enrolments": state.Enrolments, "status": status}
	if err := e.NewRaw(saveEnrolmentsQuery, args).Scan(ctx, &versions); err != nil {
		return fmt.Errorf("save a person's enrolments: %w", err)
	}
	if len(versions) == 0 {
		return nil
	}
	state.Version = versions[0]
	return e.Store.Outbox.Add(ctx, e.Tx, facts.EnrolmentsChanged.With(state))
}
