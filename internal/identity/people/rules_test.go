package people

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/matching"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

var (
	ana, bruno    = uuid.UUID{1}, uuid.UUID{2}
	laptop, phone = uuid.UUID{3}, uuid.UUID{4}
)

// sent returns the nth submission, from the laptop. Two with the same values are exact repeats.
func sent(nth byte, values string) submission {
	return submission{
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
	for name, c := range map[string]struct{ others, leaving []submission }{
		"no repeat":           {[]submission{different}, []submission{detached}},
		"a repeat":            {[]submission{repeat, different}, []submission{repeat, detached}},
		"nothing but repeats": {[]submission{repeat}, []submission{detached}},
	} {
		require.Equal(t, c.leaving, leavingWith(detached, c.others), name)
	}
}

func TestAnUnmergeGivesWhoeverLeavesOnlyTheLaterFormsThatAreSurelyTheirs(t *testing.T) {
	t.Parallel()
	hers, his, later := sent(1, "hers"), sent(2, "his"), sent(3, "later")
	leaving := unmergeSide{person: ana, submissions: []submission{hers}}
	staying := unmergeSide{person: bruno, submissions: []submission{his}}

	isHers := map[pii.Text]bool{"Ana Souza Lima": true, "Bruno Lima": false, "Lima": false, "": false}
	for name, follows := range isHers {
		profiles := map[uuid.UUID]matching.Profile{
			hers.ID:  saying("Ana Lima"),
			his.ID:   saying("Bruno Lima"),
			later.ID: saying(name),
		}
		matcher := matching.Matcher{Weights: matching.Defaults()}

		reassigned := reassign(matcher, profiles, []submission{later}, leaving, staying)

		require.Equal(t, follows, len(reassigned) == 1, name.Expose())
	}
}

func TestAnOperatorsMergeConfirmsOnlyTheFormsOfASideThatHadNoFullName(t *testing.T) {
	t.Parallel()
	named, guess, nameless, afterwards := sent(1, "a"), sent(2, "b"), sent(3, "c"), sent(5, "d")
	named.HomeID, guess.HomeID = ana, ana
	nameless.HomeID, afterwards.HomeID = bruno, bruno
	merge := lineageStep{PersonID: ana, OtherID: bruno, CreatedAt: time.Unix(4, 0)}

	confirmed := confirmedBy(
		[]lineageStep{merge},
		[]submission{named, guess, nameless, afterwards},
		map[uuid.UUID]matching.Profile{named.ID: saying("Ana Lima")},
	)

	require.Equal(t, map[uuid.UUID]bool{nameless.ID: true}, confirmed)
}

func TestAnErasedPersonsRepeatCountsUnlessAStoredOneIsAsClose(t *testing.T) {
	t.Parallel()
	var (
		none       matching.Repeat
		hisHere    = matching.Repeat{Person: bruno, SameBrowser: true}
		hisThere   = matching.Repeat{Person: bruno}
		erasedHere = erasedForm{LeadID: laptop, Fingerprint: []byte("a")}
	)
	for _, c := range []struct {
		name         string
		erased       erasedForm
		mode         sealing.Mode
		stored, want matching.Repeat
	}{
		{"other values", erasedForm{laptop, []byte("b")}, sealing.Declared, none, none},
		{"no stored repeat", erasedForm{phone, []byte("a")}, sealing.Declared, none, matching.Repeat{Person: ana}},
		{"a closer one", erasedHere, sealing.Declared, hisThere, matching.Repeat{Person: ana, SameBrowser: true}},
		{"one as close", erasedHere, sealing.Declared, hisHere, hisHere},
		{"a message's lead is no browser", erasedHere, sealing.VerifiedPossession, hisThere, hisThere},
	} {
		incoming := newSubmission{
			row:         new(sent(1, "a")),
			mode:        c.mode,
			erasedSince: []erasedPerson{{PersonID: ana, Traits: erasedTraits{Forms: []erasedForm{c.erased}}}},
		}
		require.Equal(t, c.want, closestRepeat(incoming, c.stored), c.name)
	}
}

func TestOnlyANewRefusalOfABannerIsStored(t *testing.T) {
	t.Parallel()
	refusesAds := facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}
	refusesBoth := facts.Consent{Analytics: facts.Denied, Ads: facts.Denied}

	require.Equal(t, []facts.ConsentPart{facts.Analytics, facts.Ads}, newlyRefused(facts.Unanswered, refusesBoth))
	require.Equal(t, []facts.ConsentPart{facts.Analytics}, newlyRefused(refusesAds, refusesBoth))
	require.Empty(t, newlyRefused(refusesBoth, refusesAds))
}

func TestDroppingGrantsKeepsRefusalsAndOtherParts(t *testing.T) {
	t.Parallel()
	row := submission{ConsentAnalytics: facts.Granted, ConsentAds: facts.Denied}

	row.dropGrants(facts.Ads)
	require.Equal(t, submission{ConsentAnalytics: facts.Granted, ConsentAds: facts.Denied}, row)

	row.dropGrants(facts.Analytics, facts.Ads)
	require.Equal(t, submission{ConsentAnalytics: facts.Absent, ConsentAds: facts.Denied}, row)
}
