package corrections

import (
	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
)

// unmergeSide is one of two people who are being separated, with the submissions that are certainly theirs.
type unmergeSide struct {
	person      uuid.UUID
	submissions []people.Submission
}

// reassign matches again, in order, the submissions that joined two people while they were one. It returns those that
// belong with the person who is leaving. The rest stay with the survivor. profiles is by submission.
func reassign(
	matcher matching.Matcher,
	profiles map[uuid.UUID]matching.Profile,
	joinedSince []people.Submission,
	leaving, staying unmergeSide,
) []uuid.UUID {
	if len(staying.submissions) == 0 {
		return nil
	}
	leaver := matching.Profile{ID: leaving.person, Apart: []uuid.UUID{staying.person}}
	stayer := matching.Profile{ID: staying.person}
	senders := matching.FirstSenders{}
	give := func(to *matching.Profile, row people.Submission) {
		to.Add(profiles[row.ID], row.LeadID)
		senders.Add(row.Fingerprint, row.LeadID, to.ID)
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
		repeat := senders.RepeatOf(row.Fingerprint, row.LeadID)
		decision := matcher.Decide(profile, repeat, []matching.Profile{leaver, stayer})
		if decision.Joins && decision.Person == leaver.ID && !profile.Vetoes(leaver) {
			reassigned = append(reassigned, row.ID)
			give(&leaver, row)
		} else {
			give(&stayer, row)
		}
	}
	return reassigned
}
