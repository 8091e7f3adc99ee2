package e2e_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/identity/identify"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

const familyEmail = "lima@example.com"

func adsConsentOf(cortex *e2e.Cortex, person string) string {
	return cortex.Admin.Query(`query($id: ID!) { person(id: $id) { adsConsentState } }`, "id", person).
		Get("person.adsConsentState").String()
}

func submitWithAds(browser *e2e.Browser, ads string, form Form) e2e.Submission {
	browser.Consent = consent("absent", ads)
	return browser.Submit(form)
}

// resolvePair gives an operator's answer to the pair, which must be waiting.
func resolvePair(t *testing.T, cortex *e2e.Cortex, a, b, decision string) {
	t.Helper()
	for _, candidate := range cortex.Candidates("PENDING") {
		pair := candidate.Get("[a.id,b.id]").Raw
		if pair == `["`+a+`","`+b+`"]` || pair == `["`+b+`","`+a+`"]` {
			const resolve = `resolveMergeCandidate(id: %q, decision: %s, reason: "asked by phone")`
			require.Empty(t, cortex.Command(resolve, candidate.Get("id"), decision))
			return
		}
	}
	require.Fail(t, "the pair is not in the queue")
}

func TestAnEmailAloneDoesNotGiveASisterHerBrothersConsent(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	his := cortex.NewBrowser()
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": familyEmail})
	require.Equal(t, ana.PersonID, cortex.Submit(Form{"email": familyEmail}).PersonID)
	bruno := his.Submit(Form{"name": "Bruno Lima", "email": familyEmail})

	last := submitWithAds(his, "granted", Form{"email": familyEmail})

	require.NotContains(t, []string{ana.PersonID, bruno.PersonID}, last.PersonID)
	require.Equal(t, "ABSENT", adsConsentOf(cortex, ana.PersonID))
	resolvePair(t, cortex, bruno.PersonID, last.PersonID, "APPROVED")
	require.Equal(t, "GRANTED", adsConsentOf(cortex, bruno.PersonID))
}

func TestASecondHolderSendsEarlierGuessesToReviewWhereAnOperatorSettlesThem(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hers := cortex.NewBrowser()
	ana := hers.Submit(Form{"name": "Ana Lima", "email": familyEmail}).PersonID
	own := hers.Submit(Form{"name": "Lima", "email": familyEmail})
	brothers := submitWithAds(cortex.NewBrowser(), "granted", Form{"email": familyEmail, "phone": "41 98765-0007"})
	require.Equal(t, []string{ana, ana}, []string{own.PersonID, brothers.PersonID})

	bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": familyEmail}).PersonID

	require.Equal(t, "ABSENT", adsConsentOf(cortex, ana))
	require.Equal(t, []string{familyEmail},
		cortex.Admin.Query(revealQuery, "ref", ana).Strings("revealPerson.contacts.#.value"))

	resolvePair(t, cortex, ana, personOf(cortex, own), "APPROVED")
	resolvePair(t, cortex, bruno, personOf(cortex, brothers), "APPROVED")
	cortex.Submit(Form{"name": "Caio Lima", "email": familyEmail})

	require.Equal(t, []string{ana, bruno}, []string{personOf(cortex, own), personOf(cortex, brothers)},
		"a third holder does not reopen what an operator has settled")
	require.Equal(t, []string{"ABSENT", "GRANTED"}, []string{adsConsentOf(cortex, ana), adsConsentOf(cortex, bruno)})
	require.Equal(t, "SINGLE",
		cortex.Viewer.Query(`query($id: ID!) { lead(id: $id) { sharingState } }`, "id", own.LeadID).
			Get("lead.sharingState").String())
}

func TestARefusalInReviewHoldsUntilAnOperatorSaysThatItIsNotTheirs(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	for _, decided := range []string{"REJECTED", "APPROVED"} {
		email := decided + familyEmail
		ana := submitWithAds(cortex.NewBrowser(), "granted", Form{"name": "Ana Lima", "email": email}).PersonID
		refusal := submitWithAds(cortex.NewBrowser(), "denied", Form{"email": email})
		bruno := cortex.Submit(Form{"name": "Bruno Lima", "email": email}).PersonID
		unknown := personOf(cortex, refusal)
		require.NotEqual(t, ana, unknown)
		require.Equal(t, "DENIED", adsConsentOf(cortex, ana), "a stranger's form lifts no refusal")

		with := map[string]string{"REJECTED": ana, "APPROVED": bruno}[decided]
		resolvePair(t, cortex, with, unknown, decided)
		require.Equal(t, "GRANTED", adsConsentOf(cortex, ana), decided)
	}
}

func TestABannersRefusalStillCountsWhileAFormOfThatBrowserIsInReview(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	hers := cortex.NewBrowser()
	ana := submitWithAds(hers, "granted", Form{"name": "Ana Lima", "email": familyEmail}).PersonID
	hers.Submit(Form{"email": familyEmail})
	hers.Consent = consent("absent", "denied")
	hers.Visit("/")
	teststack.Await(t, "the refusal", func() bool { return adsConsentOf(cortex, ana) == "DENIED" })

	cortex.Submit(Form{"name": "Bruno Lima", "email": familyEmail})

	require.Equal(t, "DENIED", adsConsentOf(cortex, ana))
}

func (w *world) personOf(sent facts.SealedSubmission) uuid.UUID {
	return w.ids(`SELECT person_id FROM submissions WHERE id = ?`, sent.SubmissionID)[0]
}

// queuedWith returns the people with whom one waits in the queue.
func (w *world) queuedWith(person uuid.UUID) []uuid.UUID {
	return w.ids(`
		SELECT CASE WHEN person_a = ?0 THEN person_b ELSE person_a END FROM merge_candidates
		WHERE status = 'pending' AND ?0 IN (person_a, person_b)`, person)
}

func TestEveryWayToGetASecondHolderSendsAGuessToReview(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	var (
		ana      = Form{"name": "Ana Lima", "email": familyEmail}
		bruno    = Form{"name": "Bruno Lima", "email": familyEmail}
		nameless = Form{"email": familyEmail}
	)
	// Each story sends the guess at some point, and returns the holders who are left.
	for name, story := range map[string]func(w *world, guess facts.SealedSubmission) []uuid.UUID{
		"the guess came before any name": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			w.arrive(guess, nameless)
			return []uuid.UUID{w.arrive(receive(ids.New()), ana), w.arrive(receive(ids.New()), bruno)}
		},
		"a typed phone, after two checkouts": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			hers := receive(ids.New())
			require.NoError(w.t,
				w.identify(hers, Form{"name": "Ana Lima", "phone": mobile}, sealing.VerifiedTransaction))
			require.NoError(w.t, w.identify(guess, Form{"name": "Lima", "phone": mobile}, sealing.VerifiedTransaction))
			require.Equal(w.t, w.personOf(hers), w.personOf(guess))
			return []uuid.UUID{
				w.personOf(hers),
				w.arrive(receive(ids.New()), Form{"name": "Bruno Lima", "phone": mobile}),
			}
		},
		"an operator gives him a form that has her phone": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			hers := receive(ids.New())
			require.NoError(w.t,
				w.identify(hers, Form{"name": "Ana Lima", "phone": mobile}, sealing.VerifiedTransaction))
			require.NoError(w.t, w.identify(guess, Form{"name": "Lima", "phone": mobile}, sealing.VerifiedTransaction))
			him := w.arrive(receive(ids.New()), Form{"name": "Bruno Lima"})
			phoneAlone := w.arrive(receive(ids.New()), Form{"phone": mobile})
			require.Equal(w.t, w.personOf(hers), w.personOf(guess))
			require.True(w.t, applyCommand(w, corrections.Merge, facts.Merge{A: him, B: phoneAlone}))
			return []uuid.UUID{w.personOf(hers), him}
		},
		"a second report names him": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			her, his := w.arrive(receive(ids.New()), ana), receive(ids.New())
			w.arrive(guess, nameless)
			w.arrive(his, nameless)
			return []uuid.UUID{her, w.arrive(his, bruno)}
		},
		"a detach": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			her, cousins := w.arrive(receive(ids.New()), ana), receive(ids.New())
			w.arrive(cousins, Form{"name": "Ana Souza Lima", "email": familyEmail})
			w.arrive(guess, nameless)
			require.True(w.t, applyCommand(w, corrections.Detach, facts.Detach{SubmissionID: cousins.SubmissionID}))
			return []uuid.UUID{her, w.personOf(cousins)}
		},
		"an unmerge": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			her, him := w.arrive(receive(ids.New()), ana), w.arrive(receive(ids.New()), bruno)
			require.True(w.t, applyCommand(w, corrections.Merge, facts.Merge{A: her, B: him}))
			merge := w.ids(standing)[0]
			require.Equal(w.t, her, w.arrive(guess, nameless))
			require.True(w.t, applyCommand(w, corrections.Unmerge, facts.Unmerge{MergeID: merge}))
			return []uuid.UUID{her, him}
		},
		"an operator had merged her with her own duplicate": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			w.arrive(guess, nameless)
			her, duplicate := w.arrive(receive(ids.New()), ana), w.arrive(receive(ids.New()), Form{"name": "Ana Lima"})
			require.True(w.t, applyCommand(w, corrections.Merge, facts.Merge{A: her, B: duplicate}))
			return []uuid.UUID{her, w.arrive(receive(ids.New()), bruno)}
		},
		"he is erased while the guess waits": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			her := w.arrive(receive(ids.New()), ana)
			w.arrive(guess, nameless)
			require.True(w.t, w.erase(w.arrive(receive(ids.New()), bruno)))
			w.arrive(receive(ids.New()), Form{"name": "Ana Souza Lima", "email": familyEmail})
			return []uuid.UUID{her}
		},
		"he is erased while the guess is on its way": func(w *world, guess facts.SealedSubmission) []uuid.UUID {
			him := w.arrive(receive(ids.New()), bruno)
			w.arrive(receive(ids.New()), nameless)
			require.True(w.t, w.erase(him))
			her := w.arrive(receive(ids.New()), ana)
			require.NotEqual(w.t, uuid.Nil, w.arrive(guess, nameless), "it may be hers, so it is kept")
			return []uuid.UUID{her}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, store: store, tenant: ids.New()}
			guess := receive(ids.New())

			holders := story(w, guess)

			require.NotContains(t, holders, w.personOf(guess))
			require.ElementsMatch(t, holders, w.queuedWith(w.personOf(guess)))
			w.checkInvariants()
		})
	}
}

func TestManyGuessesDoNotMakeACrowdOfAFamily(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	ana := w.arrive(receive(ids.New()), Form{"name": "Ana Lima", "email": familyEmail})
	for range 15 {
		require.Equal(t, ana, w.arrive(receive(ids.New()), Form{"email": familyEmail}))
	}

	w.arrive(receive(ids.New()), Form{"name": "Bruno Lima", "email": familyEmail})

	require.Len(t, w.ids(`SELECT id FROM submissions WHERE person_id = ?`, ana), 1)
	require.Equal(t, ana, w.arrive(receive(ids.New()), Form{"name": "Ana Souza Lima", "email": familyEmail}))
}

func TestTheCheckOfOldSubmissionsFindsAGuessWhoseInitialPassedForAName(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	guess := receive(ids.New())
	ana := w.arrive(receive(ids.New()), Form{"name": "Ana Lima", "email": familyEmail})
	require.Equal(t, ana, w.arrive(guess, Form{"name": "A. Lima", "email": familyEmail}))
	bruno := w.arrive(receive(ids.New()), Form{"name": "Bruno Lima", "email": "bruno@example.com"})
	w.ids(`
		UPDATE attributes SET value_hash = (SELECT value_hash FROM attributes WHERE submission_id = ?
		AND kind = 'email')
		WHERE kind = 'email' RETURNING id`, guess.SubmissionID)
	w.ids(`UPDATE submissions SET is_unchecked = true, has_full_name = true RETURNING id`)

	require.NoError(t, identify.CheckOldSubmissions(t.Context(), w.store))

	require.ElementsMatch(t, []uuid.UUID{ana, bruno}, w.queuedWith(w.personOf(guess)))
	require.Equal(t, []uuid.UUID{guess.SubmissionID}, w.ids(`SELECT id FROM submissions WHERE NOT has_full_name`))
}
