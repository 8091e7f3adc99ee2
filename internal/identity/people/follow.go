package people

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
)

// side is one of two people who are being parted.
type side struct {
	id          uuid.UUID
	submissions []submission
}

// follow matches again, in order, the submissions made while the two were one, and
// returns those that belong with who is leaving. The rest stay with the survivor.
func (l *Ledger) follow(
	said map[uuid.UUID]matching.Profile,
	since []submission,
	leaving, staying side,
) (following []uuid.UUID) {
	if len(staying.submissions) == 0 {
		return nil
	}

	type sending struct {
		fingerprint string
		lead        uuid.UUID // zero for any
	}
	var (
		people  = []matching.Profile{{ID: leaving.id, Apart: []uuid.UUID{staying.id}}, {ID: staying.id}}
		senders = map[sending]matching.Repeat{}
	)
	give := func(to *matching.Profile, row submission) {
		to.Add(said[row.ID], row.LeadID)
		for _, lead := range []uuid.UUID{row.LeadID, uuid.Nil} {
			key := sending{string(row.Fingerprint), lead}
			senders[key] = cmp.Or(senders[key], matching.Repeat{Person: to.ID, SameBrowser: lead != uuid.Nil})
		}
	}
	for i, side := range []side{leaving, staying} {
		for _, row := range side.submissions {
			give(&people[i], row)
		}
	}

	for _, row := range since {
		own, to := said[row.ID], &people[1]
		own.Leads = []uuid.UUID{row.LeadID}
		repeat := cmp.Or(
			senders[sending{string(row.Fingerprint), row.LeadID}],
			senders[sending{string(row.Fingerprint), uuid.Nil}],
		)
		if d := l.matcher(nil).
			Decide(own, repeat, people); d.Joins && d.Person == leaving.id &&
			!own.Vetoes(people[0]) {
			to, following = &people[0], append(following, row.ID)
		}
		give(to, row)
	}
	return following
}

// saidBy returns what each of a person's submissions says.
func (l *Ledger) saidBy(ctx context.Context, person uuid.UUID) (map[uuid.UUID]matching.Profile, error) {
	var attributes []vault.Attribute
	if err := l.NewSelect().Model(&attributes).Where("person_id = ?", person).Scan(ctx); err != nil {
		return nil, err
	}
	return l.profilesBySubmission(attributes)
}

func (l *Ledger) profilesBySubmission(attributes []vault.Attribute) (map[uuid.UUID]matching.Profile, error) {
	bySubmission := map[uuid.UUID][]vault.Attribute{}
	for _, attribute := range attributes {
		bySubmission[attribute.SubmissionID] = append(bySubmission[attribute.SubmissionID], attribute)
	}
	said := make(map[uuid.UUID]matching.Profile, len(bySubmission))
	for id, own := range bySubmission {
		var err error
		if said[id], err = l.profileOf(uuid.Nil, own); err != nil {
			return nil, err
		}
	}
	return said, nil
}
