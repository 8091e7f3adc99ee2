package people

import (
	"github.com/google/uuid"

	"cortex/internal/identity/matching"
)

// unmergeSide is one of two people who are being separated, with the submissions that are certainly theirs.
type unmergeSide struct {
	person      uuid.UUID
	submissions []submission
}

// reassign matches again, in order, the submissions that joined two people while they were one. It returns those that
// belong with the person who is leaving. The rest stay with the survivor. profiles is by submission.
func reassign(
	matcher matching.Matcher,
	profiles map[uuid.UUID]matching.Profile,
	joinedSince []submission,
	leaving, staying unmergeSide,
) []uuid.UUID {
	if len(staying.submissions) == 0 {
		return nil
	}
	leaver := matching.Profile{ID: leaving.person, Apart: []uuid.UUID{staying.person}}
	stayer := matching.Profile{ID: staying.person}
	senders := firstSenders{}
	give := func(to *matching.Profile, row submission) {
		to.Add(profiles[row.ID], row.LeadID)
		senders.add(row, to.ID)
	}
	for _, row := range leaving.submissions {
		give(&leaver, row)
	}
	for _, row := range staying.submissions {
		give(&stayer, row)
	}

	var reassigned []uuid.UUID
	for _, row := range joinedSince {
		profile := profiles[row.ID]
		profile.Leads = []uuid.UUID{row.LeadID}
		decision := matcher.Decide(profile, senders.repeatOf(row), []matching.Profile{leaver, stayer})
		if decision.Joins && decision.Person == leaver.ID && !profile.Vetoes(leaver) {
			reassigned = append(reassigned, row.ID)
			give(&leaver, row)
		} else {
			give(&stayer, row)
		}
	}
	return reassigned
}

// firstSenders remembers who first sent each set of values, from each browser and from any.
type firstSenders map[sentValues]uuid.UUID

type sentValues struct {
	fingerprint string
	// lead is zero for any browser.
	lead uuid.UUID
}

func (f firstSenders) add(row submission, sender uuid.UUID) {
	for _, lead := range []uuid.UUID{row.LeadID, uuid.Nil} {
		key := sentValues{fingerprint: string(row.Fingerprint), lead: lead}
		if _, seen := f[key]; !seen {
			f[key] = sender
		}
	}
}

// repeatOf prefers a repeat from the same browser. It returns the zero value if nobody has sent these values.
func (f firstSenders) repeatOf(row submission) matching.Repeat {
	fingerprint := string(row.Fingerprint)
	if sender, found := f[sentValues{fingerprint: fingerprint, lead: row.LeadID}]; found {
		return matching.Repeat{Person: sender, SameBrowser: true}
	}
	return matching.Repeat{Person: f[sentValues{fingerprint: fingerprint}]}
}
