package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/identity/identify"
	"cortex/internal/identity/people"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/sealing"
	"cortex/tests/bench/labelled"
	"cortex/tests/e2e"
)

// outcomeQuery describes all that identifying leaves behind. Ids differ between tenants, so each is replaced by its
// place in the order in which they were made.
const outcomeQuery = `
	WITH person AS (SELECT *, rank() OVER (ORDER BY id) AS n FROM people),
		form AS (SELECT *, rank() OVER (ORDER BY id) AS n FROM submissions),
		browser AS (SELECT *, rank() OVER (ORDER BY lead_id) AS n FROM lead_registry)
	SELECT concat_ws(' ', 'person', p.n, p.status, survivor.n)
	FROM person p LEFT JOIN person survivor ON survivor.id = p.alias_of
	UNION ALL
	SELECT concat_ws(' ', 'form', f.n, 'of', p.n, 'first of', home.n, 'from', b.n, b.is_shared,
		f.joined, f.signal, f.confidence, f.consent_analytics, f.consent_ads)
	FROM form f
	JOIN person p ON p.id = f.person_id
	JOIN person home ON home.id = f.home_id
	JOIN browser b USING (lead_id)
	UNION ALL
	SELECT concat_ws(' ', 'value in form', f.n, a.kind, a.is_claim, a.is_disputed)
	FROM attributes a JOIN form f ON f.id = a.submission_id
	UNION ALL
	SELECT concat_ws(' ', 'pair', a.n, b.n, c.status, c.signal, c.confidence, c.kind, c.score, c.clues)
	FROM merge_candidates c JOIN person a ON a.id = c.person_a JOIN person b ON b.id = c.person_b
	UNION ALL
	SELECT concat_ws(' ', 'step', m.kind, p.n, m.signal)
	FROM person_merges m JOIN person p ON p.id = m.person_id
	ORDER BY 1`

func TestAnyBatchingGivesTheSamePeople(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	traffics := map[string]func(*world) [][]identify.Form{"collisions": collidingForms, "households": householdForms}

	for name, traffic := range traffics {
		for seed := range *worlds / 2 {
			t.Run(fmt.Sprint(name, " with seed ", seed), func(t *testing.T) {
				t.Parallel()
				sizes := rand.New(rand.NewPCG(seed, 5))
				alone := identifyInBatches(t, store, seed, traffic, func() int { return 1 })
				batched := identifyInBatches(t, store, seed, traffic, func() int { return 2 + sizes.IntN(30) })
				require.Equal(t, alone, batched)
			})
		}
	}
}

// identifyInBatches sends a new tenant its traffic, with an operator's corrections after each part of it, and returns
// the outcome.
func identifyInBatches(
	t *testing.T, store people.Store, seed uint64, traffic func(*world) [][]identify.Form, nextSize func() int,
) []string {
	t.Helper()
	w := newWorld(t, store, seed)
	for _, forms := range traffic(w) {
		for len(forms) > 0 {
			size := min(nextSize(), len(forms))
			require.NoError(t, identify.Forms(t.Context(), store, w.tenant, forms[:size]...))
			forms = forms[size:]
		}
		w.checkInvariants()
		w.correctSomebody()
	}
	return w.rows(outcomeQuery)
}

// correctSomebody erases a person, removes a value, and rejects a pair if one is waiting.
func (w *world) correctSomebody() {
	w.erase(w.any(`SELECT id FROM people`))
	applyCommand(
		w,
		corrections.RemoveAttribute,
		facts.AttributeRemoval{AttributeID: w.any(`SELECT id FROM attributes`)},
	)
	if pairs := w.ids(pendingPair + ` ORDER BY person_a, person_b`); len(pairs) > 0 {
		rejection := facts.Resolution{CandidateID: pick(w, pairs), Decision: facts.Rejected}
		applyCommand(w, corrections.ResolveCandidate, rejection)
	}
}

// collidingForms share so many values that merges, disputes and guesses are common.
func collidingForms(w *world) [][]identify.Form {
	parts := make([][]identify.Form, 3)
	for i := range parts {
		for range 15 {
			parts[i] = append(parts[i], w.withRandomConsent(w.nextForm()))
		}
	}
	return parts
}

// householdForms are mostly plain, so they are identified in long runs.
func householdForms(w *world) [][]identify.Form {
	var forms []identify.Form
	browsers := map[int]uuid.UUID{}
	for _, typed := range labelled.Households(12, w.random.Uint64()) {
		if _, known := browsers[typed.Household]; !known || w.random.IntN(2) == 0 {
			browsers[typed.Household] = ids.New()
		}
		answers := Form{}
		for kind, value := range typed.Fields {
			answers[string(kind)] = value
		}
		forms = append(forms, w.withRandomConsent(identify.Form{
			EventID: ids.New(),
			Sent:    receive(browsers[typed.Household]),
			Fields:  e2e.Personal(answers),
			Mode:    sealing.Declared,
		}))
	}
	half := len(forms) / 2
	return [][]identify.Form{forms[:half], forms[half:]}
}

func (w *world) withRandomConsent(form identify.Form) identify.Form {
	answers := []facts.ConsentState{facts.Granted, facts.Granted, facts.Denied, facts.Absent}
	form.Sent.Consent = facts.Consent{
		Analytics: pick(w, answers),
		Ads:       pick(w, answers),
		Source:    pick(w, []string{facts.ImportSource, facts.UndatedImportSource}),
	}
	return form
}
