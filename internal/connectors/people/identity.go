package people

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/connectors/consent"
	"cortex/internal/connectors/people/identityapi"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// The purposes under which a destination reveals a person.
const (
	ForCRM         = identityapi.PurposeCrm
	ForAdvertising = identityapi.PurposeAdvertising
)

// Status is what may be known of a person without revealing their data.
type Status struct {
	consent.Person

	IsEnrolled bool
}

// Status leaves no row in the access log.
func (r *Reader) Status(ctx context.Context, personID uuid.UUID) (Status, error) {
	answer, err := identityapi.GetStatus(ctx, r.identity, personID)
	if err != nil {
		return Status{}, fmt.Errorf("read the person's status: %w", err)
	}
	person := answer.Person
	return Status{
		Person: consent.Person{
			IsErased: person.Status == identityapi.PersonStatusErased,
			Consent:  consentOf(person.ConsentState, person.AdsConsentState),
		},
		IsEnrolled: person.Status == identityapi.PersonStatusEnrolled,
	}, nil
}

// Details is a person's data, with their consent as of the same instant.
type Details struct {
	ID         uuid.UUID
	Consent    facts.Consent
	SocialName pii.Text
	// Values holds only what is well formed and surely the person's. The best of each kind is first.
	Values map[pii.Kind][]pii.Text
	// Unbound are the contacts that have passed to somebody else.
	Unbound []pii.Text
}

// Reveal reads a person's data, which identity records in the access log.
func (r *Reader) Reveal(ctx context.Context, personID uuid.UUID, purpose identityapi.Purpose) (Details, error) {
	answer, err := identityapi.RevealPerson(ctx, r.identity, personID, purpose)
	if err != nil {
		return Details{}, fmt.Errorf("reveal the person: %w", err)
	}
	person := answer.RevealPerson
	details := Details{
		ID:         person.PersonId,
		Consent:    consentOf(person.ConsentState, person.AdsConsentState),
		SocialName: person.SocialName,
		Values:     map[pii.Kind][]pii.Text{},
	}
	for _, attribute := range person.Attributes {
		if !attribute.UnboundAt.IsZero() {
			details.Unbound = append(details.Unbound, attribute.Value)
		}
		if isDeliverable(attribute) {
			kind := pii.Kind(strings.ToLower(string(attribute.Kind)))
			details.Values[kind] = append(details.Values[kind], attribute.Value)
		}
	}
	return details, nil
}

func isDeliverable(attribute identityapi.Attribute) bool {
	return attribute.Valid && !attribute.Placeholder && !attribute.Disputed && attribute.UnboundAt.IsZero()
}

// IsErased reports whether identity had nobody to reveal.
func (d Details) IsErased() bool { return d.ID == uuid.Nil }

// Best returns the best value of a kind, or "".
func (d Details) Best(kind pii.Kind) pii.Text {
	if len(d.Values[kind]) == 0 {
		return ""
	}
	return d.Values[kind][0]
}

// Name returns the name to deliver. If the person has a social name, their civil name never leaves Cortex.
func (d Details) Name() pii.Text { return cmp.Or(d.SocialName, d.Best(pii.Name)) }

// consentOf takes the answers as either service's schema writes them.
func consentOf[State ~string](analytics, ads State) facts.Consent {
	return facts.Consent{
		Analytics: facts.ConsentState(strings.ToLower(string(analytics))),
		Ads:       facts.ConsentState(strings.ToLower(string(ads))),
	}
}
