package identify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

// applySecondReport updates and answers a stored submission that has been reported again. One form may be reported
// both by the page and by a webhook, and either report may know something that the other does not.
func applySecondReport(ctx context.Context, e *people.Editor, report *submission) error {
	sent := report.Sent
	row, err := e.FindSubmission(ctx, sent.SubmissionID)
	if err != nil {
		return err
	}
	report.row = row

	isNewer := sent.ReceivedAt.After(row.ReceivedAt)
	if isNewer {
		if err := replaceConsent(ctx, e, row, sent); err != nil {
			return err
		}
	}
	if report.isUndated() && !row.IsConsentUndated {
		row.IsConsentUndated = true
		if err := e.SaveColumns(ctx, row, "is_consent_undated"); err != nil {
			return err
		}
	}
	if err := addMissingValues(ctx, e, row, report.values.Attributes, sent.ReceivedAt); err != nil {
		return err
	}
	if isNewer && sent.LeadID != row.LeadID {
		if err := moveToBrowser(ctx, e, row, sent.Subject); err != nil {
			return err
		}
	}
	return answer(ctx, e, []*submission{report})
}

func replaceConsent(ctx context.Context, e *people.Editor, row *people.Submission, sent facts.SealedSubmission) error {
	row.ConsentAnalytics = sent.Consent.Analytics
	row.ConsentAds = sent.Consent.Ads
	row.ReceivedAt = sent.ReceivedAt
	if err := dropGrantsIfLeadErased(ctx, e, row); err != nil {
		return err
	}
	return e.SaveColumns(ctx, row, "consent_analytics", "consent_ads", "received_at")
}

// addMissingValues stores the reported values that the submission lacks. If they show it to be somebody else's after
// all, it leaves its person. If that somebody has since been erased, nothing is added.
func addMissingValues(
	ctx context.Context, e *people.Editor, row *people.Submission, reported []vault.Attribute, receivedAt time.Time,
) error {
	stored, err := e.LoadAttributes(ctx, row.PersonID)
	if err != nil {
		return err
	}
	own, others := lists.Partition(
		stored,
		func(attribute vault.Attribute) bool { return attribute.SubmissionID == row.ID },
	)
	added := missingFrom(own, reported)
	if len(added) == 0 {
		return nil
	}
	own = append(own, added...)
	markContradicted(added, own)

	addedProfile, err := buildAddedProfile(e, added, own)
	if err != nil {
		return err
	}
	personProfile, err := people.BuildProfile(e.Store.Vault, row.PersonID, others)
	if err != nil {
		return err
	}
	leavesPerson := addedProfile.Excludes(personProfile)

	senderValues := own
	if !leavesPerson {
		senderValues = slices.Concat(own, others)
	}
	isErased, err := matchesErasedPerson(ctx, e, row, senderValues, receivedAt)
	if err != nil {
		return err
	}
	if isErased {
		return nil
	}

	if leavesPerson {
		row.PersonID, err = e.MoveToNewPerson(ctx, people.NoEvidence, *row)
		if err != nil {
			return err
		}
	}
	row.Fingerprint = fingerprint(e.Store.Vault, e.Tenant, own)
	row.HasFullName = row.HasFullName || addedProfile.HasFullName()
	return storeAddedValues(ctx, e, row, added)
}

// storeAddedValues saves a submission that has gained values, and matches its person again.
func storeAddedValues(ctx context.Context, e *people.Editor, row *people.Submission, added []vault.Attribute) error {
	values, err := people.NewValues(e.Store.Vault, added)
	if err != nil {
		return err
	}
	values.GiveTo(row.PersonID)
	if err := e.StoreValues(ctx, values); err != nil {
		return err
	}
	if err := e.SaveColumns(ctx, row, "fingerprint", "has_full_name"); err != nil {
		return err
	}
	if err := rematchSender(ctx, e, row); err != nil {
		return err
	}
	return e.ReviewGuesses(ctx, row.PersonID)
}

// rematchSender matches a submission's person again, and keeps the row's person up to date if they are absorbed.
func rematchSender(ctx context.Context, e *people.Editor, row *people.Submission) error {
	survivor, err := e.Rematch(ctx, row.PersonID)
	if err != nil {
		return err
	}
	row.PersonID = survivor
	return e.RefreshPeople(ctx, survivor)
}

// missingFrom returns the reported attributes whose values are not among the stored ones.
func missingFrom(stored, reported []vault.Attribute) []vault.Attribute {
	known := map[matching.Trait]bool{}
	for _, attribute := range stored {
		known[people.TraitOf(attribute)] = true
	}
	_, missing := lists.Partition(
		reported,
		func(attribute vault.Attribute) bool { return known[people.TraitOf(attribute)] },
	)
	return missing
}

// markContradicted marks as disputed each added value that another value of its own submission contradicts.
func markContradicted(added, own []vault.Attribute) {
	for i, attribute := range added {
		added[i].IsDisputed = slices.ContainsFunc(own, func(other vault.Attribute) bool {
			return other.IsClaim() && people.TraitOf(attribute).Contradicts(people.TraitOf(other))
		})
	}
}

// buildAddedProfile returns what was added to a submission, whose values are now own. A civil name and a social name
// are judged together, whichever report brought each.
func buildAddedProfile(e *people.Editor, added, own []vault.Attribute) (matching.Profile, error) {
	profile, err := people.BuildProfile(e.Store.Vault, uuid.Nil, added)
	if err != nil {
		return matching.Profile{}, err
	}
	if len(profile.Names) == 0 {
		return profile, nil
	}
	whole, err := people.BuildProfile(e.Store.Vault, uuid.Nil, own)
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
func moveToBrowser(ctx context.Context, e *people.Editor, row *people.Submission, browser facts.Subject) error {
	erased, err := e.IsErased(ctx, row.ID)
	if err != nil {
		return err
	}
	if erased {
		return nil
	}
	if err := people.RegisterLeads(ctx, e.Tx, people.LeadOf(browser)); err != nil {
		return err
	}

	webhookLead := row.LeadID
	row.LeadID = browser.LeadID
	if err := dropGrantsIfLeadErased(ctx, e, row); err != nil {
		return err
	}
	if err := e.SaveColumns(ctx, row, "lead_id", "consent_analytics", "consent_ads"); err != nil {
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
	return rematchSender(ctx, e, row)
}
