package people

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
)

// complete adds what a second report of a submission knows and the first did not.
// If that shows it to be somebody else's after all, it leaves its person. If that
// somebody has since been erased, nothing is added.
func (l *Ledger) complete(
	ctx context.Context,
	row *submission,
	sent facts.SealedSubmission,
	given []vault.Attribute,
) error {
	if sent.ReceivedAt.After(row.ReceivedAt) {
		row.ConsentAnalytics, row.ConsentAds, row.ReceivedAt = sent.Consent.Analytics, sent.Consent.Ads, sent.ReceivedAt
		if err := l.distrustIfClosed(ctx, row); err != nil {
			return err
		}
		if _, err := l.NewUpdate().
			Model(row).
			Column("consent_analytics", "consent_ads", "received_at").
			WherePK().
			Exec(ctx); err != nil {
			return err
		}
	}
	var all []vault.Attribute
	if err := l.NewSelect().Model(&all).Where("person_id = ?", row.PersonID).Scan(ctx); err != nil {
		return err
	}
	own, others := split(all, func(a vault.Attribute) bool { return a.SubmissionID == row.ID })
	added := slices.DeleteFunc(given, func(a vault.Attribute) bool {
		return slices.ContainsFunc(own, func(had vault.Attribute) bool { return traitOf(had) == traitOf(a) })
	})
	if len(added) == 0 {
		return nil
	}
	own = append(own, added...)
	for i, a := range added {
		added[i].IsDisputed = slices.ContainsFunc(
			own,
			func(b vault.Attribute) bool { return b.IsClaim() && traitOf(a).Contradicts(traitOf(b)) },
		)
	}

	news, err := l.newsOf(added, own)
	if err != nil {
		return err
	}
	rest, err := l.profileOf(row.PersonID, others)
	if err != nil {
		return err
	}
	leaves, completed := news.Excludes(rest), own
	if !leaves {
		completed = slices.Concat(own, others)
	}
	if revives, err := l.revivesErased(ctx, row, sent.ReceivedAt, completed); err != nil || revives {
		return err
	}
	if leaves {
		if row.PersonID, err = l.moveOut(ctx, matching.Evidence{Signal: matching.NoSignal}, *row); err != nil {
			return err
		}
	}
	if err := l.insert(ctx, row, added); err != nil {
		return err
	}
	row.Fingerprint = l.fingerprint(own)
	row.HasFullName = row.HasFullName || news.HasFullName()
	if _, err := l.NewUpdate().Model(row).Column("fingerprint", "has_full_name").WherePK().Exec(ctx); err != nil {
		return err
	}
	if row.PersonID, err = l.reconsider(ctx, row.PersonID); err != nil {
		return err
	}
	if err := l.settle(ctx, row.PersonID); err != nil {
		return err
	}
	return l.reviewGuesses(ctx, row.PersonID)
}

// newsOf returns what was added to a submission, whose values are now own. A civil name and a social name are judged
// together, whichever report brought each.
func (l *Ledger) newsOf(added, own []vault.Attribute) (matching.Profile, error) {
	news, err := l.profileOf(uuid.Nil, added)
	if err != nil || len(news.Names) == 0 {
		return news, err
	}
	whole, err := l.profileOf(uuid.Nil, own)
	if len(whole.SocialNames) > 0 {
		news.Names, news.SocialNames = whole.Names, whole.SocialNames
	}
	return news, err
}
