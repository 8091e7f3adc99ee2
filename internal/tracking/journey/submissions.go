package journey

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/page"
)

// Submission is a form that was sent, less its personal data.
type Submission struct {
	ID             uuid.UUID
	LeadID         uuid.UUID
	SessionID      uuid.UUID
	PersonID       uuid.UUID // zero until identity answers
	PropertyID     uuid.UUID
	SubmittedAt    time.Time
	Processed      bool
	URL            string
	SourceRef      string
	Campaign       facts.Campaign
	Consent        facts.Consent
	BusinessFields map[string]string
}

// Cursor implements [page.Row].
func (s Submission) Cursor() page.Cursor { return page.Cursor{At: s.SubmittedAt, ID: s.ID} }

// Submissions lists forms.
func (r Reader) Submissions(ctx context.Context, filter Filter, request page.Request) ([]Submission, error) {
	return list[Submission](ctx, r, filter.pageOfSubmissions(request))
}

// SubmissionsByID returns those of the submissions that the tenant has.
func (r Reader) SubmissionsByID(ctx context.Context, ids ...uuid.UUID) ([]Submission, error) {
	return list[Submission](ctx, r, withIDs(ids))
}

// Applicants lists each person's latest submission among those that pass the filter.
func (r Reader) Applicants(ctx context.Context, filter Filter, request page.Request) ([]Submission, error) {
	return list[Submission](ctx, r, filter.pageOfSubmissions(request), func(q query) query {
		passing := from(q, "submissions").Apply(filter.submissions)
		return q.Where(`person_id IS NOT NULL AND NOT EXISTS (
			SELECT FROM (?) later
			WHERE later.person_id = submission.person_id AND (later.submitted_at, later.id) > (submission.submitted_at, submission.id))`, passing)
	})
}

// SubmissionsOf lists the forms of each lead or person. A person keeps their own, even from a shared browser.
func (r Reader) SubmissionsOf(
	ctx context.Context,
	by Owner,
	owners []uuid.UUID,
	request page.Request,
) (map[uuid.UUID][]Submission, error) {
	return perOwner[Submission](ctx, r, owners, request, "submitted_at", func(q query) query {
		return q.Model((*Submission)(nil)).Where("? = owner.id", bun.Ident(by))
	})
}
