package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/identity/directory"
	"cortex/internal/platform/ids"
)

// answering returns a submission that a new browser has just sent, with an answer about ads.
func answering(ads facts.ConsentState) facts.SealedSubmission {
	sent := receive(ids.New())
	sent.Subject = facts.About(sent.LeadID, time.Now(), facts.Consent{Analytics: facts.Absent, Ads: ads})
	return sent
}

// adsConsents returns the consent to ads of each submission's person.
func (w *world) adsConsents(submissions ...facts.SealedSubmission) (states []facts.ConsentState) {
	for _, sent := range submissions {
		person := w.personOf(sent)
		found, err := directory.Directory{DB: w.store.DB}.Consents(w.t.Context(), w.tenant, []uuid.UUID{person})
		require.NoError(w.t, err)
		states = append(states, found[person].Ads)
	}
	return states
}

func (w *world) reject(a, b uuid.UUID) {
	pair := w.ids(`
		SELECT id FROM merge_candidates WHERE status = 'pending' AND person_a IN (?0, ?1) AND person_b IN (?0, ?1)`, a,
		b)
	require.Len(w.t, pair, 1)
	require.True(w.t,
		applyCommand(w, corrections.ResolveCandidate, facts.Resolution{CandidateID: pair[0], Decision: facts.Rejected}),
	)
}

type consents = []facts.ConsentState

func TestARefusalThatMayBeEitherHoldersBindsBothInEveryOrderOfArrival(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	forms := map[rune]Form{
		'A': {"name": "Ana Lima", "email": familyEmail},
		'B': {"name": "Bruno Lima", "email": familyEmail},
		'N': {"email": familyEmail},
	}
	for _, order := range []string{"ABN", "BAN", "ANB", "BNA", "NAB", "NBA"} {
		arriveInOrder := func(t *testing.T, ana, bruno, nameless facts.SealedSubmission) *world {
			t.Helper()
			w := &world{t: t, store: store, tenant: ids.New()}
			sent := map[rune]facts.SealedSubmission{'A': ana, 'B': bruno, 'N': nameless}
			for _, who := range order {
				w.arrive(sent[who], forms[who])
			}
			return w
		}

		t.Run(order+", the nameless form refuses", func(t *testing.T) {
			t.Parallel()
			ana, bruno, nameless := answering(facts.Granted), answering(facts.Granted), answering(facts.Denied)
			w := arriveInOrder(t, ana, bruno, nameless)
			require.Equal(t, consents{facts.Denied, facts.Denied}, w.adsConsents(ana, bruno))

			w.reject(w.personOf(ana), w.personOf(nameless))
			require.Equal(t, consents{facts.Granted, facts.Denied}, w.adsConsents(ana, bruno))
		})

		t.Run(order+", an operator gives the refusal to Bruno", func(t *testing.T) {
			t.Parallel()
			ana, bruno, nameless := answering(facts.Granted), answering(facts.Granted), answering(facts.Denied)
			w := arriveInOrder(t, ana, bruno, nameless)

			require.True(
				t,
				applyCommand(w, corrections.Merge, facts.Merge{A: w.personOf(bruno), B: w.personOf(nameless)}),
			)
			require.Equal(t, consents{facts.Granted, facts.Denied}, w.adsConsents(ana, bruno))
		})

		t.Run(order+", Ana refuses", func(t *testing.T) {
			t.Parallel()
			ana, bruno, nameless := answering(facts.Denied), answering(facts.Granted), answering(facts.Granted)
			w := arriveInOrder(t, ana, bruno, nameless)
			require.Equal(t, consents{facts.Denied, facts.Granted, facts.Denied}, w.adsConsents(ana, bruno, nameless))

			w.reject(w.personOf(ana), w.personOf(nameless))
			require.Equal(t, consents{facts.Granted}, w.adsConsents(nameless))
		})
	}
}

func TestARefusalThatProvesToBeALaterSiblingsNoLongerBindsWhomItHadJoined(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	ana, nameless := answering(facts.Granted), answering(facts.Denied)
	w.arrive(ana, Form{"name": "Ana Lima", "email": familyEmail})
	w.arrive(nameless, Form{"email": familyEmail})
	w.arrive(receive(ids.New()), Form{"name": "Bruno Lima", "email": familyEmail})
	caio := w.arrive(receive(ids.New()), Form{"name": "Caio Lima", "email": familyEmail})

	require.True(t, applyCommand(w, corrections.Merge, facts.Merge{A: caio, B: w.personOf(nameless)}))

	require.Equal(t, consents{facts.Granted, facts.Denied}, w.adsConsents(ana, nameless))
}

func TestAnUndatedGrantLiftsNoRefusalAfterAnOperatorsMerge(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	refusal, imported := answering(facts.Denied), answering(facts.Granted)
	imported.Consent.Source = facts.UndatedImportSource
	ana := w.arrive(refusal, Form{"name": "Ana Lima", "email": "ana@example.com"})
	listed := w.arrive(imported, Form{"name": "Ana Lima", "email": "old@example.com"})
	require.Equal(t, consents{facts.Granted}, w.adsConsents(imported))

	require.True(t, applyCommand(w, corrections.Merge, facts.Merge{A: ana, B: listed}))
	require.Equal(t, consents{facts.Denied}, w.adsConsents(imported))

	w.arrive(answering(facts.Granted), Form{"name": "Ana Lima", "email": "ana@example.com"})
	require.Equal(t, consents{facts.Granted}, w.adsConsents(imported), "a form of her own still lifts it")
}
