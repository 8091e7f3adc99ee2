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
	PersonID       uuid.UUID // It is zero until identity answers.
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

// Submissions lists forms by when they were sent.
func (r Reader) Submissions(ctx context.Context, filter Filter, request page.Request) ([]Submission, error) {
	filter, err := r.resolve(ctx, filter)
	if err != nil {
		return nil, err
	}
	return list[Submission](ctx, r, "submissions", filter.pageOfSubmissions(request))
}

// SubmissionsByID returns those of the submissions that the tenant has.
func (r Reader) SubmissionsByID(ctx context.Context, ids ...uuid.UUID) ([]Submission, error) {
	return list[Submission](ctx, r, "submissions", withIDs(ids))
}

// SubmissionsOf lists the forms of each lead or person. A person keeps their own, even from a shared browser.
func (r Reader) SubmissionsOf(
	ctx context.Context, by Owner, owners []uuid.UUID, request page.Request,
) (map[uuid.UUID][]Submission, error) {
	ofOwner := func(q query) query { return q.Model((*Submission)(nil)).Where("? = owner.id", bun.Ident(by)) }
	return listPerOwner[Submission](ctx, r, "submissions", owners, ofOwner, request.Of("submitted_at", "id"))
}
