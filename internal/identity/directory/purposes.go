package directory

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/consent"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

var errNoAdsConsent = fault.Forbidden.Because("no_ads_consent",
	"that person has not granted consent to ads, so their data cannot be read for advertising")

// AllowedFor returns, in the same order, those of the people whose data may be read for the purpose. Advertising needs
// their consent as it stands now, and not having been asked is no consent. Every read that names a purpose obeys it.
func AllowedFor(
	ctx context.Context, tx *postgres.Tx, purpose accesslog.Purpose, people []uuid.UUID,
) ([]uuid.UUID, error) {
	if purpose != accesslog.Advertising || len(people) == 0 {
		return people, nil
	}
	consents, err := consent.Current(ctx, tx, people...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(people), func(person uuid.UUID) bool {
		return !allows(consents[person], purpose)
	}), nil
}

// allows is the rule of [AllowedFor], for a caller that has already loaded a person's consent.
func allows(given facts.Consent, purpose accesslog.Purpose) bool {
	return purpose != accesslog.Advertising || given.Grants(facts.Ads)
}

// ownKinds are the kinds of value that are the person's own, and not their guardian's.
var ownKinds = slices.DeleteFunc(slices.Clone(pii.Kinds), pii.Kind.OfGuardian)

// kindsReadFor returns the kinds of value that may be read for the purpose. A guardian has consented to nothing, so
// theirs are never read for advertising.
func kindsReadFor(purpose accesslog.Purpose) []pii.Kind {
	if purpose == accesslog.Advertising {
		return ownKinds
	}
	return pii.Kinds
}

// kindsSearchedFor returns the kinds of value by which a search finds people. A guardian's contact finds the child for
// whoever is serving the family, but never where the result is taken to be the contact's owner: a mother's erasure
// must not find her son.
func kindsSearchedFor(purpose accesslog.Purpose) []pii.Kind {
	switch purpose {
	case accesslog.Advertising, accesslog.MergeReview, accesslog.Erasure, accesslog.SubjectAccess:
		return ownKinds
	default:
		return pii.Kinds
	}
}
