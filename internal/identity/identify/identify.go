// Package identify gives submissions their people. Begin with [Forms].
//
// The forms that are waiting are taken in runs. Each run is one transaction, with a file for each of its steps:
//
//	prepare.go    encrypts and hashes the forms, before the tenant's lock is taken
//	load.go       reads everybody whom the run's forms may concern, into a [people.Index]
//	decide.go     matches the forms in order, in memory, so that each sees the decisions before it
//	write.go      writes each table once, and publishes the answers
//
// A run ends early at a form that changes more than the index can follow, such as one that merges two people. The same
// people result however the forms are divided into batches, and a single form is a run of one.
package identify

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/erase"
	"cortex/internal/identity/people"
	"cortex/internal/platform/telemetry"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Form is a submission as it reached identity, with its personal data opened.
type Form struct {
	// EventID and Trace are those of the fact that brought it.
	EventID uuid.UUID
	Trace   telemetry.TraceParent
	Sent    facts.SealedSubmission
	Fields  []pii.Field
	Browser browserdetails.Details
	Mode    sealing.Mode
	// Author is zero unless an operator typed it in.
	Author sealing.Author
}

// Forms gives each of a tenant's forms its person, in order, and publishes [facts.PersonIdentified]. If it fails, some
// of the forms may have been committed. A form that is delivered again changes nothing and is answered again, since
// tracking resends only for want of an answer.
//
// A submission only ever adds, because a public form must not be able to take anything from a person. The most that it
// can do is send to review what they held on a guess, as [people.Editor.ReviewGuesses] describes.
func Forms(ctx context.Context, store people.Store, tenant uuid.UUID, forms ...Form) error {
	waiting, err := prepareAll(store.Vault, tenant, forms)
	if err != nil {
		return err
	}

	size := len(waiting)
	for len(waiting) > 0 {
		var done int
		err := store.Edit(ctx, tenant, waiting[0].EventID, func(e *people.Editor) (err error) {
			done, err = identifyRun(ctx, e, waiting[:min(size, len(waiting))])
			return err
		})
		if err != nil {
			return err
		}
		waiting = waiting[done:]
		// What a run loads for forms that it does not reach is wasted, so a short run is followed by a small one.
		size = 2*done + 4
	}
	return nil
}

// identifyRun identifies the first of the submissions and as many of the next as it can, and returns how many.
func identifyRun(ctx context.Context, e *people.Editor, submissions []*submission) (done int, err error) {
	if err := loadHistories(ctx, e, submissions); err != nil {
		return 0, err
	}
	submissions = submissions[:runLength(submissions)]
	for _, incoming := range submissions {
		if err := incoming.markPlaceholders(e.Store.Vault, e.Settings); err != nil {
			return 0, err
		}
	}

	first := submissions[0]
	switch {
	case first.IsErased:
		return 1, nil
	case first.IsStored:
		return 1, applySecondReport(ctx, e, first)
	case len(first.erasedSince) > 0:
		sender, err := findErasedSender(ctx, e, first)
		if err != nil {
			return 0, err
		}
		if sender != nil {
			return 1, erase.LateSubmission(ctx, e, first.row, first.profile, *sender)
		}
	}

	current, err := loadRun(ctx, e, submissions)
	if err != nil {
		return 0, err
	}
	decided, err := current.decide(ctx, submissions)
	if err != nil {
		return 0, err
	}
	return len(decided), write(ctx, e, decided)
}

// runLength returns how many submissions can be matched together. One that identity has seen before goes alone, as does
// one that may be an erased person's.
func runLength(submissions []*submission) int {
	seen := map[uuid.UUID]bool{}
	for i, incoming := range submissions {
		id := incoming.row.ID
		if incoming.IsErased || incoming.IsStored || seen[id] || len(incoming.erasedSince) > 0 {
			return max(i, 1)
		}
		seen[id] = true
	}
	return len(submissions)
}
