package identify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/identity/browsers"
	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/lists"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// submission is a form on its way to a person.
type submission struct {
	Form
	history

	// row has no person until the form is decided.
	row     *people.Submission
	values  people.Values
	profile matching.Profile

	browserRows []browsers.Row
}

// prepareAll prepares forms on all the cores. Their values' ids are in the order of the forms all the same.
func prepareAll(keys vault.Vault, tenant uuid.UUID, forms []Form) ([]*submission, error) {
	type numbered struct {
		Form
		valueIDs *ids.Series
	}
	inOrder := lists.Map(forms, func(form Form) numbered { return numbered{Form: form, valueIDs: ids.NewSeries()} })
	return lists.TryMapInParallel(inOrder, func(one numbered) (*submission, error) {
		return prepare(keys, tenant, one.Form, one.valueIDs)
	})
}

// prepare normalises, encrypts and hashes a form. It needs no database.
func prepare(keys vault.Vault, tenant uuid.UUID, form Form, valueIDs *ids.Series) (*submission, error) {
	sent := form.Sent
	var attributes []vault.Attribute
	for _, value := range identifier.Parse(identifier.SplitContacts(form.Fields)) {
		attribute, err := keys.Protect(tenant, valueIDs.Next(), value, form.Mode)
		if err != nil {
			return nil, err
		}
		attribute.SubmissionID = sent.SubmissionID
		attribute.BoundAt = sent.OccurredAt
		attributes = append(attributes, attribute)
	}

	row := &people.Submission{
		ID:               sent.SubmissionID,
		TenantID:         tenant,
		LeadID:           sent.LeadID,
		Fingerprint:      fingerprint(keys, tenant, attributes),
		ConsentAnalytics: sent.Consent.Analytics,
		ConsentAds:       sent.Consent.Ads,
		IsConsentUndated: form.isUndated(),
		SubmittedAt:      sent.OccurredAt,
		ReceivedAt:       sent.ReceivedAt,
	}
	browserRows, err := browsers.Protect(keys, tenant, sent, form.Browser)
	if err != nil {
		return nil, err
	}
	prepared := &submission{Form: form, row: row, browserRows: browserRows}
	return prepared, prepared.setAttributes(keys, attributes)
}

// setAttributes also makes all that follows from them.
func (s *submission) setAttributes(keys vault.Vault, attributes []vault.Attribute) (err error) {
	s.values, err = people.NewValues(keys, attributes)
	if err != nil {
		return err
	}
	s.profile, err = people.BuildProfile(keys, uuid.Nil, attributes, s.row.LeadID)
	s.row.HasFullName = s.profile.HasFullName()
	return err
}

// markPlaceholders applies the tenant's own list, which can change until the tenant's lock is held.
func (s *submission) markPlaceholders(keys vault.Vault, settings people.Settings) error {
	attributes := s.values.Attributes
	changed := false
	for i, attribute := range attributes {
		attributes[i].IsListed = settings.IsPlaceholder(attribute.ValueHash)
		changed = changed || attributes[i].IsListed != attribute.IsListed
	}
	if !changed {
		return nil
	}
	return s.setAttributes(keys, attributes)
}

// browser is zero for a message. Its lead is a phone number, which may change hands.
func (s *submission) browser() uuid.UUID {
	if s.Mode == sealing.VerifiedPossession {
		return uuid.Nil
	}
	return s.row.LeadID
}

// fingerprint is equal for two submissions with the same values, in any order. A guardian's values count too. That can
// only keep submissions apart, since the matcher follows a repeat only for what it says of the person.
func fingerprint(keys vault.Vault, tenant uuid.UUID, attributes []vault.Attribute) []byte {
	values := make([]string, len(attributes))
	for i, attribute := range attributes {
		values[i] = fmt.Sprintf("%x%s", attribute.ValueHash, attribute.Country)
	}
	slices.Sort(values)
	return keys.Hash(tenant, "submission", pii.Text(strings.Join(values, " ")))
}
