package identify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/erase"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/lists"
)

// firstReceivedAt is when a server first had the submission. An ad platform may keep a lead for months before Cortex
// reads it, and an erasure in that time must reach it too.
func (s *submission) firstReceivedAt() time.Time {
	if s.Sent.Consent.Source == facts.AdFormSource && s.row.SubmittedAt.Before(s.row.ReceivedAt) {
		return s.row.SubmittedAt
	}
	return s.row.ReceivedAt
}

// possibleSenders returns those who were erased after a submission was received, and have a value in common with it. A
// submission is late if there are any.
func possibleSenders(incoming *submission, erased []erase.Erased) []erase.Erased {
	since, _ := lists.Partition(erased, func(row erase.Erased) bool {
		return !row.ErasedAt.Before(incoming.firstReceivedAt())
	})
	possible := map[uuid.UUID]bool{}
	for _, row := range since {
		if row.Traits.HaveValueOf(incoming.profile, incoming.row.Fingerprint) {
			possible[row.PersonID] = true
		}
	}
	return slices.DeleteFunc(since, func(row erase.Erased) bool { return !possible[row.PersonID] })
}

// findErasedSender returns the erased person whom the matcher would have given a late submission, or nil. A sibling's
// is left alone.
func findErasedSender(ctx context.Context, e *people.Editor, incoming *submission) (*erase.Erased, error) {
	// A stored repeat counts only if it came first. A later one may be the erased person's return.
	receivedAt := incoming.firstReceivedAt()
	stored, err := loadRepeats(ctx, e, []*submission{incoming}, &receivedAt)
	if err != nil {
		return nil, err
	}
	return matchAmongErased(ctx, e, incoming.erasedSince, incoming.profile, closestRepeat(incoming, stored[0]))
}

// closestRepeat prefers an erased person's repeat to a stored one if there is no stored one, or if only the erased
// person's came from the same browser.
func closestRepeat(incoming *submission, stored matching.Repeat) matching.Repeat {
	senders := matching.FirstSenders{}
	for _, erased := range incoming.erasedSince {
		for _, form := range erased.Traits.Forms {
			senders.Add(form.Fingerprint, form.LeadID, erased.PersonID)
		}
	}
	return matching.Closer(stored, senders.RepeatOf(incoming.row.Fingerprint, incoming.browser()))
}

// matchAmongErased lets the matcher choose among the erased and everybody else. It returns nil unless it chooses one of
// the erased.
func matchAmongErased(
	ctx context.Context, e *people.Editor, erased []erase.Erased, subject matching.Profile, repeat matching.Repeat,
) (*erase.Erased, error) {
	matcher, similar, err := e.NewIndex().Similar(ctx, subject)
	if err != nil {
		return nil, err
	}
	// The erased go first, and so win a tie with the new person whom they have since become.
	everybody := slices.Concat(erase.Profiles(e, erased, subject, similar), similar)
	decision := matcher.Decide(subject, repeat, everybody)

	i := slices.IndexFunc(erased, func(row erase.Erased) bool { return row.PersonID == decision.Person })
	if !decision.Joins || i < 0 {
		return nil, nil
	}
	return &erased[i], nil
}

// matchesErasedPerson reports whether a stored submission's sender, with these attributes, would be somebody who was
// erased after the attributes were received.
func matchesErasedPerson(
	ctx context.Context, e *people.Editor, row *people.Submission, attributes []vault.Attribute, receivedAt time.Time,
) (bool, error) {
	erased, err := erase.LoadSince(ctx, e, receivedAt)
	if err != nil {
		return false, err
	}
	if len(erased) == 0 {
		return false, nil
	}
	profile, err := people.BuildProfile(e.Store.Vault, row.PersonID, attributes, row.LeadID)
	if err != nil {
		return false, err
	}
	match, err := matchAmongErased(ctx, e, erased, profile, matching.Repeat{})
	return match != nil, err
}

// dropGrantsIfLeadErased calls [distrustErasedBrowser] if the submission's lead has been erased.
func dropGrantsIfLeadErased(ctx context.Context, e *people.Editor, row *people.Submission) error {
	erased, err := e.IsErased(ctx, row.LeadID)
	if err != nil {
		return err
	}
	if !erased {
		return nil
	}
	return distrustErasedBrowser(ctx, e, row)
}

// distrustErasedBrowser is for a submission that was on its way when another user of its browser was erased. The
// browser was shared and its refusals have gone, so a grant cannot be relied on. The caller saves the row.
func distrustErasedBrowser(ctx context.Context, e *people.Editor, row *people.Submission) error {
	row.DropGrants(facts.Analytics, facts.Ads)
	_, err := e.ExecContext(ctx, `UPDATE lead_registry SET is_shared = true WHERE lead_id = ?`, row.LeadID)
	if err != nil {
		return fmt.Errorf("mark the erased browser as shared: %w", err)
	}
	return nil
}
