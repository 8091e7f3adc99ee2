// Package enrolments stores what each source says of a person's enrolment. Package fold turns those reports into
// enrolments, and [people.Editor.RefreshEnrolments] publishes them.
//
// Begin with [Add], which takes a report that names a person. commands.go has what operators ask for. Orders, cards and
// outside services' facts come through package records.
package enrolments

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/enrolments/fold"
	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
)

// DefaultSystem is whose an outside id is, where nobody says.
const DefaultSystem = "academic"

// Add stores a report about a person, and says whether it is new. A repeat changes nothing. The caller has checked the
// report's texts and amount, and gives at least these:
//
//	enrolments.Add(ctx, editor, person, fold.Report{
//		ID:         facts.ReportID(facts.FromSpreadsheet, person.String(), externalID, product, day),
//		Source:     facts.FromSpreadsheet,
//		OccurredAt: noonOfThatDayInTheTenantsZone,
//	})
//
// The report counts as made when it occurred, unless it has a ReportedAt, so an old one does not undo a cancellation.
// With IsCancellation, it cancels the enrolment that has its outside id or product.
//
// It returns a [people.RefusalError], having written nothing, if the person is unknown or erased, or if the outside id
// is their own document or contact, or is another student's.
func Add(ctx context.Context, e *people.Editor, personID uuid.UUID, report fold.Report) (isNew bool, err error) {
	person, err := e.RequirePerson(ctx, personID)
	if err != nil {
		return false, err
	}
	isStored, err := e.NewSelect().Model(&report).WherePK().Exists(ctx)
	if err != nil {
		return false, fmt.Errorf("look for the enrolment report: %w", err)
	}
	if isStored {
		return false, nil
	}

	report.ReportedAt = cmp.Or(report.ReportedAt, report.OccurredAt)
	if report.SubmissionID == uuid.Nil {
		report.SubmissionID, err = e.ChooseSubmission(ctx, personID, report.OccurredAt)
		if err != nil {
			return false, err
		}
	}
	if report.ExternalID != "" {
		report.System = cmp.Or(report.System, DefaultSystem)
		if err := linkExternalID(ctx, e, person, report); err != nil {
			return false, err
		}
	}
	return true, Store(ctx, e, report)
}

// followTargetQuery ties the cancellations of a report to that report's submission, whichever they came with.
const followTargetQuery = `
	UPDATE enrolment_reports cancellation
	SET submission_id = target.submission_id
	FROM enrolment_reports target
	WHERE target.id = ?target_id AND cancellation.cancels_id = ?target_id
		AND cancellation.submission_id <> target.submission_id`

// Store saves a report that is already tied to a submission, and refreshes that submission's person. If the submission
// has yet to arrive, they are refreshed when it does.
//
// A report keeps what it first said, and its first submission. A repeat can only add the product or the amount, and a
// higher version of a card's report replaces its times.
func Store(ctx context.Context, e *people.Editor, report fold.Report) error {
	report.TenantID = e.Tenant
	const isNewer = "excluded.version > report.version"
	_, err := e.NewInsert().Model(&report).
		On("CONFLICT (tenant_id, id) DO UPDATE").
		Set("product = coalesce(nullif(report.product, ''), excluded.product)").
		Set("cents = CASE WHEN report.currency = '' THEN excluded.cents ELSE report.cents END").
		Set("currency = coalesce(nullif(report.currency, ''), excluded.currency)").
		Set("occurred_at = CASE WHEN " + isNewer + " THEN excluded.occurred_at ELSE report.occurred_at END").
		Set("reported_at = CASE WHEN " + isNewer + " THEN excluded.reported_at ELSE report.reported_at END").
		Set("withdrawn_at = CASE WHEN " + isNewer + " THEN excluded.withdrawn_at ELSE report.withdrawn_at END").
		Set("version = greatest(report.version, excluded.version)").
		Returning("NULL").
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("store the enrolment report: %w", err)
	}

	args := postgres.Args{"target_id": cmp.Or(report.CancelsID, report.ID)}
	if _, err := e.ExecContext(ctx, followTargetQuery, args); err != nil {
		return fmt.Errorf("tie cancellations to their report: %w", err)
	}
	var person uuid.UUID
	err = e.NewRaw(`SELECT person_of(submission_id) FROM enrolment_reports WHERE id = ?`, report.ID).Scan(ctx, &person)
	if err != nil {
		return fmt.Errorf("find the report's person: %w", err)
	}
	return e.RefreshEnrolments(ctx, person)
}
