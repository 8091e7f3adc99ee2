package people

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// Pair is a key and its value.
type Pair struct{ Key, Value string }

// Submission is a form, a message, an order's buyer or an imported row.
type Submission struct {
	Processed bool
	URL       string
	Campaign  facts.Campaign
	Fields    []Pair
	// Person has a zero id until identity has answered.
	Person struct{ ID uuid.UUID }
	Lead   struct{ BirthSource string }
}

// Submission returns the zero value for one that has not reached tracking.
func (r *Reader) Submission(ctx context.Context, id uuid.UUID) (Submission, error) {
	var data struct{ Submission Submission }
	err := r.query(ctx, r.services.Tracking, `query($id: ID!) { submission(id: $id) {
		processed url campaign { source medium name term content id } fields { key value } person { id } lead { birthSource }
	} }`, id, &data)
	return data.Submission, err
}

// Visit is a session, with its ad parameters.
type Visit struct {
	StartedAt time.Time
	Params    []Pair
}

const visits = `sessions(first: 200) { nodes { startedAt params { key value } } }`

// Browser is a lead as it is now.
type Browser struct {
	ID           uuid.UUID
	SharingState string
	Person       struct{ ID uuid.UUID }
	Consent      facts.Consent
	Submissions  struct{ Nodes []struct{ Processed bool } }
	Sessions     struct{ Nodes []Visit }
}

// Browser returns the zero value for one that is gone.
func (r *Reader) Browser(ctx context.Context, id uuid.UUID) (Browser, error) {
	var data struct{ Lead Browser }
	err := r.query(ctx, r.services.Tracking, `query($id: ID!) { lead(id: $id) {
		id sharingState person { id } consent { analytics ads } submissions(first: 5) { nodes { processed } } `+visits+`
	} }`, id, &data)
	data.Lead.Consent = lowered(data.Lead.Consent)
	return data.Lead, err
}

// Visits returns a person's latest sessions, newest first. Tracking gives them none from a shared browser.
func (r *Reader) Visits(ctx context.Context, person uuid.UUID) ([]Visit, error) {
	var data struct {
		People []struct{ Sessions struct{ Nodes []Visit } }
	}
	err := r.query(
		ctx,
		r.services.Tracking,
		`query($id: [_Any!]!) { people: _entities(representations: $id) { ... on Person { `+visits+` } } }`,
		[]map[string]any{{"__typename": "Person", "id": person}},
		&data,
	)
	if len(data.People) == 0 {
		return nil, err
	}
	return data.People[0].Sessions.Nodes, err
}

// Standing is what may be known of a person without reading their data.
type Standing struct {
	facts.Consent

	// Status is IDENTIFIED, ENROLLED or ERASED.
	Status string
}

// Standing is not audited.
func (r *Reader) Standing(ctx context.Context, person uuid.UUID) (Standing, error) {
	var data struct{ Person Standing }
	err := r.query(
		ctx,
		r.services.Identity,
		`query($id: ID!) { person(id: $id) { status analytics: consentState ads: adsConsentState } }`,
		person,
		&data,
	)
	data.Person.Consent = lowered(data.Person.Consent)
	return data.Person, err
}

// Details is a person's data, with their consent as of the same instant.
type Details struct {
	facts.Consent

	// PersonID is zero if they have been erased.
	PersonID   uuid.UUID
	SocialName pii.Text
	Attributes []struct {
		Kind, Value                  string
		Valid, Placeholder, Disputed bool
		UnboundAt                    time.Time
	}
}

// Reveal writes to the access log, under a purpose of the graph's.
func (r *Reader) Reveal(ctx context.Context, person uuid.UUID, purpose string) (Details, error) {
	var data struct{ RevealPerson Details }
	err := r.query(ctx, r.services.Identity, `query($id: ID!) { revealPerson(ref: $id, purpose: `+purpose+`) {
		personId socialName analytics: consentState ads: adsConsentState
		attributes { kind value valid placeholder disputed unboundAt }
	} }`, person, &data)
	data.RevealPerson.Consent = lowered(data.RevealPerson.Consent)
	return data.RevealPerson, err
}

// Sure returns the values of a kind that are well formed and surely the person's, the best first.
func (d Details) Sure(kind pii.Kind) (values []pii.Text) {
	for _, a := range d.Attributes {
		if strings.EqualFold(a.Kind, string(kind)) && a.Valid && !a.Placeholder && !a.Disputed && a.UnboundAt.IsZero() {
			values = append(values, pii.Text(a.Value))
		}
	}
	return values
}

// Best returns the first of [Details.Sure], or "".
func (d Details) Best(kind pii.Kind) pii.Text { return slices.Concat(d.Sure(kind), []pii.Text{""})[0] }

// Name returns the name to deliver: the social name if there is one, and then the civil name never leaves.
func (d Details) Name() pii.Text { return cmp.Or(d.SocialName, d.Best(pii.Name)) }

func lowered(c facts.Consent) facts.Consent {
	return facts.Consent{
		Analytics: facts.ConsentState(strings.ToLower(string(c.Analytics))),
		Ads:       facts.ConsentState(strings.ToLower(string(c.Ads))),
	}
}
