package people

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
)

// applySecondReport updates a stored submission that has been reported again. One form may be reported both by the
// page and by a webhook, and either report may know something that the other does not.
func (e *Editor) applySecondReport(
	ctx context.Context, row *submission, sent facts.SealedSubmission, reported []vault.Attribute,
) error {
	isNewer := sent.ReceivedAt.After(row.ReceivedAt)
	if isNewer {
		if err := e.replaceConsent(ctx, row, sent); err != nil {
			return err
		}
	}
	if err := e.addMissingValues(ctx, row, reported, sent.ReceivedAt); err != nil {
		return err
	}
	if isNewer && sent.LeadID != row.LeadID {
		return e.moveToBrowser(ctx, row, sent.Subject)
	}
	return nil
}

func (e *Editor) replaceConsent(ctx context.Context, row *submission, sent facts.SealedSubmission) error {
	row.ConsentAnalytics = sent.Consent.Analytics
	row.ConsentAds = sent.Consent.Ads
	row.ReceivedAt = sent.ReceivedAt
	if err := e.dropGrantsIfLeadErased(ctx, row); err != nil {
		return err
	}
	return e.saveColumns(ctx, row, "consent_analytics", "consent_ads", "received_at")
}

// addMissingValues stores the reported values that the submission lacks. If they show it to be somebody else's after
// all, it leaves its person. If that somebody has since been erased, nothing is added.
func (e *Editor) addMissingValues(
	ctx context.Context, row *submission, reported []vault.Attribute, receivedAt time.Time,
) error {
	stored, err := e.loadAttributes(ctx, row.PersonID)
	if err != nil {
		return err
	}
	own, others := partition(stored, func(attribute vault.Attribute) bool { return attribute.SubmissionID == row.ID })
	added := missingFrom(own, reported)
	if len(added) == 0 {
		return nil
	}
	own = append(own, added...)
	markContradicted(added, own)

	addedProfile, err := e.buildAddedProfile(added, own)
	if err != nil {
		return err
	}
	personProfile, err := e.buildProfile(row.PersonID, others)
	if err != nil {
		return err
	}
	leavesPerson := addedProfile.Excludes(personProfile)

	senderValues := own
	if !leavesPerson {
		senderValues = slices.Concat(own, others)
	}
	isErased, err := e.matchesErasedPerson(ctx, row, senderValues, receivedAt)
	if err != nil {
		return err
	}
	if isErased {
		return nil
	}

	if leavesPerson {
		row.PersonID, err = e.moveToNewPerson(ctx, noEvidence, *row)
		if err != nil {
			return err
		}
	}
	row.Fingerprint = e.fingerprint(own)
	row.HasFullName = row.HasFullName || addedProfile.HasFullName()
	return e.storeAddedValues(ctx, row, added)
}

// storeAddedValues saves a submission that has gained values, and matches its person again.
func (e *Editor) storeAddedValues(ctx context.Context, row *submission, added []vault.Attribute) error {
	if err := e.storeAttributes(ctx, row.PersonID, added); err != nil {
		return err
	}
	if err := e.saveColumns(ctx, row, "fingerprint", "has_full_name"); err != nil {
		return err
	}
	if err := e.rematchSender(ctx, row); err != nil {
		return err
	}
	return e.reviewGuesses(ctx, row.PersonID)
}

// rematchSender matches a submission's person again, and keeps the row's person up to date if they are absorbed.
func (e *Editor) rematchSender(ctx context.Context, row *submission) error {
	survivor, err := e.rematch(ctx, row.PersonID)
	if err != nil {
		return err
	}
	row.PersonID = survivor
	return e.refreshPeople(ctx, survivor)
}

// missingFrom returns the reported attributes whose values are not among the stored ones.
func missingFrom(stored, reported []vault.Attribute) []vault.Attribute {
	known := map[matching.Trait]bool{}
	for _, attribute := range stored {
		known[traitOf(attribute)] = true
	}
	_, missing := partition(reported, func(attribute vault.Attribute) bool { return known[traitOf(attribute)] })
	return missing
}

// markContradicted marks as disputed each added value that another value of its own submission contradicts.
func markContradicted(added, own []vault.Attribute) {
	for i, attribute := range added {
		added[i].IsDisputed = slices.ContainsFunc(own, func(other vault.Attribute) bool {
			return other.IsClaim() && traitOf(attribute).Contradicts(traitOf(other))
		})
	}
}

// buildAddedProfile returns what was added to a submission, whose values are now own. A civil name and a social name
// are judged together, whichever report brought each.
func (e *Editor) buildAddedProfile(added, own []vault.Attribute) (matching.Profile, error) {
	profile, err := e.buildProfile(uuid.Nil, added)
	if err != nil {
		return matching.Profile{}, err
	}
	if len(profile.Names) == 0 {
		return profile, nil
	}
	whole, err := e.buildProfile(uuid.Nil, own)
	if err != nil {
		return matching.Profile{}, err
	}
	if len(whole.SocialNames) > 0 {
		profile.Names = whole.Names
		profile.SocialNames = whole.SocialNames
	}
	return profile, nil
}

// moveToBrowser follows tracking, which has given a webhook's submission to the browser that sent the form.
func (e *Editor) moveToBrowser(ctx context.Context, row *submission, browser facts.Subject) error {
	erased, err := e.isErased(ctx, row.ID)
	if err != nil {
		return err
	}
	if erased {
		return nil
	}
	if err := registerLead(ctx, e.Tx, browser, nil); err != nil {
		return err
	}

	webhookLead := row.LeadID
	row.LeadID = browser.LeadID
	if err := e.dropGrantsIfLeadErased(ctx, row); err != nil {
		return err
	}
	if err := e.saveColumns(ctx, row, "lead_id", "consent_analytics", "consent_ads"); err != nil {
		return err
	}
	_, err = e.ExecContext(ctx, `
		DELETE FROM lead_registry
		WHERE lead_id = ?lead_id AND NOT EXISTS (SELECT FROM submissions WHERE lead_id = ?lead_id)`,
		postgres.Args{"lead_id": webhookLead})
	if err != nil {
		return fmt.Errorf("delete the webhook's lead: %w", err)
	}
	// The browser is evidence that the first decision lacked.
	return e.rematchSender(ctx, row)
}
