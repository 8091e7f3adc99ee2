package corrections

import (
	"bytes"
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
)

// Detach makes a new person of a submission, with its values and its exact repeats. It leaves a rejection, so that only
// an operator can make the two one again.
func Detach(ctx context.Context, e *people.Editor, request facts.Detach) (touched []uuid.UUID, err error) {
	row, err := e.FindSubmission(ctx, request.SubmissionID)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, people.NotFound("submission", request.SubmissionID)
	}
	var others []people.Submission
	err = e.NewSelect().Model(&others).
		Where("person_id = ? AND home_id = ?", row.PersonID, row.HomeID).
		Where("id <> ?", row.ID).
		Order("created_at").
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the person's other submissions: %w", err)
	}
	if len(others) == 0 {
		return nil, people.Refuse("only_submission",
			"that submission is all that there is of its person: if they were merged, undo the merge")
	}

	person, err := e.MoveToNewPerson(ctx, people.ManualEvidence, leavingWith(*row, others)...)
	if err != nil {
		return nil, err
	}
	if err := e.KeepApart(ctx, person, row.HomeID, row.PersonID); err != nil {
		return nil, err
	}
	touched = []uuid.UUID{row.PersonID, person}
	return touched, e.ReviewGuesses(ctx, touched...)
}

// leavingWith returns a detached submission and its exact repeats. A repeat that stayed would keep the values with the
// person, and the next repeat would join it. If the person has nothing but repeats, they stay.
func leavingWith(detached people.Submission, others []people.Submission) []people.Submission {
	repeats, different := lists.Partition(others, func(other people.Submission) bool {
		return bytes.Equal(other.Fingerprint, detached.Fingerprint)
	})
	if len(different) == 0 {
		return []people.Submission{detached}
	}
	return append(repeats, detached)
}
