package identity

import (
	"cmp"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/people"
	"cortex/internal/identity/review"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/identity/model"
)

// presenter turns the rows of one read into the graph's objects, which are then
// siblings: whatever is asked of them next is loaded, and audited, for all at once.
type presenter struct{ people, candidates, commands graph.Siblings }

func (p *presenter) person(id uuid.UUID) *model.Person {
	return &model.Person{Sibling: p.people.Add(id)}
}

func (p *presenter) ruling(command uuid.UUID) *model.Ruling {
	if command == uuid.Nil {
		return nil
	}
	return &model.Ruling{Sibling: p.commands.Add(command)}
}

func (p *presenter) candidate(c people.Candidate) *model.MergeCandidate {
	return &model.MergeCandidate{
		Sibling:        p.candidates.Add(c.ID),
		A:              p.person(c.PersonA),
		B:              p.person(c.PersonB),
		Signal:         c.Signal,
		On:             graph.Optional(graph.Enum[model.AttributeKind](c.SignalOn)),
		Confidence:     c.Confidence,
		WeightsVersion: c.WeightsVersion,
		Status:         graph.Enum[model.CandidateStatus](c.Status),
		CreatedAt:      c.CreatedAt,
		Ruling:         p.ruling(c.CommandID),
	}
}

func (p *presenter) merge(m review.Merge) *model.Merge {
	return &model.Merge{
		ID: m.ID, Signal: m.Signal, Confidence: m.Confidence, WeightsVersion: m.WeightsVersion, At: m.CreatedAt,
		AbsorbedID: graph.Optional(m.OtherID), SubmissionID: graph.Optional(m.SubmissionID),
		Ruling: p.ruling(m.CommandID), Undone: m.Undone, UndoneBy: p.ruling(m.UndoneBy),
	}
}

func presentAccess(a accesslog.Access) *model.Access {
	return &model.Access{
		ID:        a.ID,
		At:        a.CreatedAt,
		ActorID:   a.ActorID,
		ActorName: a.ActorName,
		Operation: graph.Enum[model.AccessOperation](
			a.Operation,
		),
		Purpose:     graph.Enum[model.Purpose](a.Purpose),
		Fields:      a.Fields,
		PersonCount: a.PersonCount,
	}
}

func presentDetails(d *directory.Details) *model.PersonDetails {
	details := &model.PersonDetails{
		PersonID:        d.PersonID,
		Name:            graph.Optional(d.Name.Expose()),
		SocialName:      graph.Optional(d.SocialName.Expose()),
		CivilName:       graph.Optional(d.CivilName.Expose()),
		ConsentState:    graph.Enum[model.ConsentState](d.Consent.Analytics),
		AdsConsentState: graph.Enum[model.ConsentState](d.Consent.Ads),
	}
	var guardian model.Guardian
	for _, value := range d.Values {
		text := value.Text.Expose()
		details.Attributes = append(details.Attributes, &model.Attribute{
			ID:           value.ID,
			Kind:         graph.Enum[model.AttributeKind](value.Kind),
			Value:        text,
			SubmissionID: value.SubmissionID,
			AcquisitionMode: graph.Enum[model.AcquisitionMode](
				value.AcquisitionMode,
			),
			Valid:       value.IsValid,
			Placeholder: value.IsPlaceholder || value.IsListed,
			Disputed:    value.IsDisputed,
			BoundAt:     value.BoundAt,
			UnboundAt:   graph.Optional(value.UnboundAt),
		})
		if !value.UnboundAt.IsZero() {
			continue
		}
		switch value.Kind {
		case pii.GuardianName:
			guardian.Names = append(guardian.Names, text)
		case pii.GuardianEmail, pii.GuardianPhone:
			guardian.Contacts = append(guardian.Contacts, presentContact(value))
		case pii.BirthDate:
			details.BirthDate = cmp.Or(details.BirthDate, &text)
		case pii.Email, pii.Phone:
			details.Contacts = append(details.Contacts, presentContact(value))
		case pii.CPF, pii.CNPJ, pii.RG, pii.SSN, pii.Passport:
			details.Documents = append(details.Documents, &model.Document{
				Kind: graph.Enum[model.DocumentKind](value.Kind), Value: text,
				Country: graph.Optional(value.Country), Valid: value.IsValid, Disputed: value.IsDisputed,
			})
		default: // The person's own names are set above.
		}
	}
	if len(guardian.Names) > 0 || len(guardian.Contacts) > 0 {
		details.Guardian = &guardian
	}
	return details
}

func presentContact(value directory.Value) *model.Contact {
	kind := value.Kind.Base()
	contact := &model.Contact{
		Kind:  graph.Enum[model.ContactKind](kind),
		Value: value.Text.Expose(),
		Valid: value.IsValid,
	}
	if kind == pii.Email {
		contact.LikelyMeant = graph.Optional(identifier.LikelyMeant(value.Text).Expose())
	}
	return contact
}
