package people

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Identify gives a submission its person, and publishes [facts.PersonIdentified]. A submission that is delivered again
// changes nothing and is answered again, since tracking resends only for want of an answer.
//
// A submission only ever adds, because a public form must not be able to take anything from a person. The most that it
// can do is send to review what they held on a guess, as [Editor.reviewGuesses] describes.
func (e *Editor) Identify(
	ctx context.Context, sent facts.SealedSubmission, fields []pii.Field, mode sealing.Mode,
) error {
	erased, err := e.isErased(ctx, sent.SubmissionID)
	if err != nil {
		return err
	}
	if erased {
		return nil
	}
	attributes, err := e.encryptFields(sent, fields, mode)
	if err != nil {
		return err
	}
	stored, err := e.findSubmission(ctx, sent.SubmissionID)
	if err != nil {
		return err
	}

	if stored == nil {
		return e.identifyNew(ctx, sent, attributes, mode)
	}
	if err := e.applySecondReport(ctx, stored, sent, attributes); err != nil {
		return err
	}
	return e.finishIdentifying(ctx, stored, sent)
}

// newSubmission is a submission that has no person yet.
type newSubmission struct {
	row        *submission
	attributes []vault.Attribute
	profile    matching.Profile
	mode       sealing.Mode
	// erasedSince are the people who were erased after it was received. It may be from one of them.
	erasedSince []erasedPerson
}

// identifyNew matches a submission that identity has not seen before: it loads, decides, and writes.
func (e *Editor) identifyNew(
	ctx context.Context, sent facts.SealedSubmission, attributes []vault.Attribute, mode sealing.Mode,
) error {
	incoming, err := e.loadNewSubmission(ctx, sent, attributes, mode)
	if err != nil {
		return err
	}
	sender, err := e.findErasedSender(ctx, incoming)
	if err != nil {
		return err
	}
	if sender != nil {
		return e.eraseLateSubmission(ctx, incoming, *sender)
	}
	if err := registerLead(ctx, e.Tx, sent.Subject, nil); err != nil {
		return err
	}
	if err := e.dropGrantsIfLeadErased(ctx, incoming.row); err != nil {
		return err
	}

	input, err := e.loadMatchInput(ctx, incoming)
	if err != nil {
		return err
	}
	decision := input.matcher.Decide(incoming.profile, input.repeat, input.similar)
	if err := e.storeDecision(ctx, incoming, decision); err != nil {
		return err
	}
	if err := e.updateSimilarPeople(ctx, incoming, input, decision); err != nil {
		return err
	}
	return e.finishIdentifying(ctx, incoming.row, sent)
}

// updateSimilarPeople follows up a stored decision. The new values may show that two people are one, that they may be,
// or that a contact has a second holder.
func (e *Editor) updateSimilarPeople(
	ctx context.Context, incoming newSubmission, input matchInput, decision matching.Decision,
) error {
	row := incoming.row
	if len(incoming.erasedSince) > 0 && !decision.Joins {
		// Later comparisons do not see the erased, so the pair must be in the queue before the first of them.
		choice := input.matcher.Choose(incoming.profile, input.similar)
		if err := e.queueForReview(ctx, row.PersonID, choice); err != nil {
			return err
		}
	}

	switch {
	case decision.Signal == matching.ExactRepeat:
		if err := e.keepValuesRemoved(ctx, row); err != nil {
			return err
		}
	case len(input.similar) > 0:
		survivor, err := e.rematch(ctx, row.PersonID)
		if err != nil {
			return err
		}
		row.PersonID = survivor
	}
	if err := e.refreshPeople(ctx, row.PersonID); err != nil {
		return err
	}

	isSomebodyElse := func(other matching.Profile) bool { return other.ID != row.PersonID }
	if !slices.ContainsFunc(input.similar, isSomebodyElse) {
		return nil
	}
	return e.reviewGuesses(ctx, row.PersonID)
}

// finishIdentifying marks the consent of an undated import, and publishes whose the submission now is.
func (e *Editor) finishIdentifying(ctx context.Context, row *submission, sent facts.SealedSubmission) error {
	if sent.Consent.Source == facts.UndatedImportSource {
		if err := e.markConsentUndated(ctx, row); err != nil {
			return err
		}
	}
	links, err := e.refreshLinks(ctx, row.ID)
	if err != nil {
		return err
	}
	return e.store.Outbox.Add(ctx, e.Tx, facts.PersonIdentified.With(facts.Identification{
		Links:        links,
		Grounds:      row.Grounds,
		InboxID:      sent.InboxID,
		SubmissionID: row.ID,
		PersonID:     links.Submissions[0].PersonID,
	}))
}

// matchInput is what the matcher needs, besides a submission's own profile, to decide whose it is.
type matchInput struct {
	matcher matching.Matcher
	repeat  matching.Repeat
	// similar is everybody who has something in common with the submission.
	similar []matching.Profile
}

// loadMatchInput counts those who were erased after the submission was received as holders of their contacts, since
// it may be theirs.
func (e *Editor) loadMatchInput(ctx context.Context, incoming newSubmission) (matchInput, error) {
	repeat, err := e.findRepeat(ctx, incoming, nil)
	if err != nil {
		return matchInput{}, err
	}
	var repeatSender []uuid.UUID
	if repeat.Person != uuid.Nil {
		repeatSender = append(repeatSender, repeat.Person)
	}
	matcher, similar, err := e.loadSimilar(ctx, incoming.profile, repeatSender...)
	if err != nil {
		return matchInput{}, err
	}
	if len(incoming.erasedSince) > 0 {
		erased := e.erasedProfiles(incoming.erasedSince, incoming.profile, similar)
		matcher = matcher.WithHolders(incoming.profile, slices.Concat(erased, similar))
	}
	return matchInput{matcher: matcher, repeat: repeat, similar: similar}, nil
}
