package corrections

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/people"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

var (
	ana, bruno = uuid.UUID{1}, uuid.UUID{2}
	laptop     = uuid.UUID{3}
)

// sent returns the nth submission, from the laptop. Two with the same values are exact repeats.
func sent(nth byte, values string) people.Submission {
	return people.Submission{
		ID:          uuid.UUID{10, nth},
		LeadID:      laptop,
		Fingerprint: []byte(values),
		CreatedAt:   time.Unix(int64(nth), 0),
	}
}

// saying returns the profile of a form with a name and the family's e-mail.
func saying(name pii.Text) matching.Profile {
	email := matching.Claim{Trait: matching.Trait{Kind: pii.Email, Hash: "family"}, Mode: sealing.Declared}
	profile := matching.Profile{Claims: []matching.Claim{email}}
	if name != "" {
		profile.Names = []pii.Text{name}
	}
	return profile
}

func TestADetachedSubmissionTakesItsRepeatsUnlessNothingWouldBeLeft(t *testing.T) {
	t.Parallel()
	detached, repeat, different := sent(1, "a"), sent(2, "a"), sent(3, "b")
	for name, c := range map[string]struct{ others, leaving []people.Submission }{
		"no repeat":           {[]people.Submission{different}, []people.Submission{detached}},
		"a repeat":            {[]people.Submission{repeat, different}, []people.Submission{repeat, detached}},
		"nothing but repeats": {[]people.Submission{repeat}, []people.Submission{detached}},
	} {
		require.Equal(t, c.leaving, leavingWith(detached, c.others), name)
	}
}

func TestAnUnmergeGivesWhoeverLeavesOnlyTheLaterFormsThatAreSurelyTheirs(t *testing.T) {
	t.Parallel()
	hers, his, later := sent(1, "hers"), sent(2, "his"), sent(3, "later")
	leaving := unmergeSide{person: ana, submissions: []people.Submission{hers}}
	staying := unmergeSide{person: bruno, submissions: []people.Submission{his}}

	isHers := map[pii.Text]bool{"Ana Souza Lima": true, "Bruno Lima": false, "Lima": false, "": false}
	for name, follows := range isHers {
		profiles := map[uuid.UUID]matching.Profile{
			hers.ID:  saying("Ana Lima"),
			his.ID:   saying("Bruno Lima"),
			later.ID: saying(name),
		}
		matcher := matching.Matcher{Weights: matching.Defaults()}

		reassigned := reassign(matcher, profiles, []people.Submission{later}, leaving, staying)

		require.Equal(t, follows, len(reassigned) == 1, name.Expose())
	}
}
