package people

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
)

// findErasedSender returns the erased person whom the matcher would have given a late submission, or nil. A submission
// is late if it was received before an erasure and reaches identity after it. A sibling's is left alone.
func (e *Editor) findErasedSender(ctx context.Context, incoming newSubmission) (*erasedPerson, error) {
	if len(incoming.erasedSince) == 0 {
		return nil, nil
	}
	// A stored repeat counts only if it came first. A later one may be the erased person's return.
	stored, err := e.findRepeat(ctx, incoming, &incoming.row.ReceivedAt)
	if err != nil {
		return nil, err
	}
	return e.matchAmongErased(ctx, incoming.erasedSince, incoming.profile, closestRepeat(incoming, stored))
}

// closestRepeat prefers an erased person's repeat to a stored one if there is no stored one, or if only the erased
// person's came from the same browser.
func closestRepeat(incoming newSubmission, stored matching.Repeat) matching.Repeat {
	closest := stored
	for _, erased := range incoming.erasedSince {
		for _, form := range erased.Traits.Forms {
			if !bytes.Equal(form.Fingerprint, incoming.row.Fingerprint) {
				continue
			}
			sameBrowser := incoming.isFromBrowser() && form.LeadID == incoming.row.LeadID
			if closest.Person == uuid.Nil || (sameBrowser && !closest.SameBrowser) {
				closest = matching.Repeat{Person: erased.PersonID, SameBrowser: sameBrowser}
			}
		}
	}
	return closest
}

// matchAmongErased lets the matcher choose among the erased and everybody else. It returns nil unless it chooses one of
// the erased.
func (e *Editor) matchAmongErased(
	ctx context.Context, erased []erasedPerson, subject matching.Profile, repeat matching.Repeat,
) (*erasedPerson, error) {
	matcher, similar, err := e.loadSimilar(ctx, subject)
	if err != nil {
		return nil, err
	}
	// The erased go first, and so win a tie with the new person whom they have since become.
	everybody := slices.Concat(e.erasedProfiles(erased, subject, similar), similar)
	decision := matcher.Decide(subject, repeat, everybody)

	i := slices.IndexFunc(erased, func(row erasedPerson) bool { return row.PersonID == decision.Person })
	if !decision.Joins || i < 0 {
		return nil, nil
	}
	return &erased[i], nil
}

// eraseLateSubmission erases a submission as one more batch of its sender's erasure. Its hashes are added to theirs.
func (e *Editor) eraseLateSubmission(ctx context.Context, incoming newSubmission, sender erasedPerson) error {
	row := incoming.row
	sender.Traits = e.hashTraits(incoming.profile, erasedForm{LeadID: row.LeadID, Fingerprint: row.Fingerprint})
	if err := e.storeErased(ctx, sender); err != nil {
		return err
	}

	subject := &Subject{Submissions: []uuid.UUID{row.ID}, Leads: []uuid.UUID{row.LeadID}}
	usedByOthers, err := e.NewSelect().Table("submissions").Where("lead_id = ?", row.LeadID).Exists(ctx)
	if err != nil {
		return fmt.Errorf("look for the lead's other submissions: %w", err)
	}
	if !usedByOthers {
		subject.OwnLeads = subject.Leads
	}
	return e.eraseSubject(ctx, facts.ErasureBatch{ErasureID: sender.ErasureID}, subject)
}

// matchesErasedPerson reports whether a stored submission's sender, with these attributes, would be somebody who was
// erased after the attributes were received.
func (e *Editor) matchesErasedPerson(
	ctx context.Context, row *submission, attributes []vault.Attribute, receivedAt time.Time,
) (bool, error) {
	erased, err := e.loadErasedSince(ctx, receivedAt)
	if err != nil {
		return false, err
	}
	if len(erased) == 0 {
		return false, nil
	}
	profile, err := e.buildProfile(row.PersonID, attributes, row.LeadID)
	if err != nil {
		return false, err
	}
	match, err := e.matchAmongErased(ctx, erased, profile, matching.Repeat{})
	return match != nil, err
}

// dropGrantsIfLeadErased is for a submission that was on its way when another user of its browser was erased. The
// browser was shared and its refusals have gone, so a grant cannot be relied on. The caller saves the row.
func (e *Editor) dropGrantsIfLeadErased(ctx context.Context, row *submission) error {
	erased, err := e.isErased(ctx, row.LeadID)
	if err != nil {
		return err
	}
	if !erased {
		return nil
	}
	row.dropGrants(facts.Analytics, facts.Ads)
	_, err = e.ExecContext(ctx, `UPDATE lead_registry SET is_shared = true WHERE lead_id = ?`, row.LeadID)
	if err != nil {
		return fmt.Errorf("mark the erased browser as shared: %w", err)
	}
	return nil
}
