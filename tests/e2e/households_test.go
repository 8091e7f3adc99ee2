package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/matching"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/sealing"
)

// householdForm is a form whose true sender is known.
type householdForm struct {
	sender   string
	fullName bool
	fields   Form
	mode     sealing.Mode
	browser  uuid.UUID
	ads      facts.ConsentState
	sent     facts.SealedSubmission
}

// household returns, in a random order, the forms of two or three siblings who share an e-mail, a phone and a browser.
// Each gives their full name with both contacts once, and sends other forms with no name or only part of it.
func (w *world) household() []*householdForm {
	var forms []*householdForm
	familyBrowser := ids.New()
	for _, given := range []string{"Ana", "Alice", "Bruno"}[w.random.IntN(2):] {
		browsers := []uuid.UUID{familyBrowser, ids.New(), ids.New()}
		add := func(fullName bool, fields Form) {
			forms = append(forms, &householdForm{
				sender: given, fullName: fullName, fields: fields, browser: pick(w, browsers),
				mode: pick(w, []sealing.Mode{sealing.Declared, sealing.Declared, sealing.VerifiedTransaction}),
				ads:  pick(w, []facts.ConsentState{facts.Granted, facts.Absent, facts.Absent}),
			})
		}
		ownEmail := given + "@example.com"
		add(true, Form{"name": given + " Souza Lima", "email": familyEmail, "phone": mobile})
		add(true, Form{"name": given + " Lima", "email": pick(w, []string{familyEmail, ownEmail})})
		for range 2 {
			fields := pick(w, []Form{
				{"email": familyEmail},
				{"email": familyEmail},
				{"phone": mobile},
				{"email": familyEmail, "phone": mobile},
				{"email": ownEmail, "phone": mobile},
			})
			if name := pick(w, []string{"", "", "Lima", given, given[:1] + ". Lima"}); name != "" {
				fields["name"] = name
			}
			add(false, fields)
		}
	}
	w.random.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
	return forms
}

func TestNoSiblingEndsWithAnothersFormOrConsentInAnyOrderOfArrival(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	for seed := range 3 * *worlds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := &world{t: t, random: rand.New(rand.NewPCG(seed, 14)), store: store, tenant: ids.New()}
			forms := w.household()
			for _, form := range forms {
				form.sent = receive(form.browser)
				form.sent.Consent.Ads = form.ads
				require.NoError(t, w.identify(form.sent, form.fields, form.mode))
			}
			w.checkInvariants()
			w.checkHousehold(forms)
		})
	}
}

func (w *world) checkHousehold(forms []*householdForm) {
	sibling, granted := map[uuid.UUID]string{}, map[string]bool{}
	for _, form := range forms {
		if form.fullName {
			sibling[w.personOf(form.sent)] = form.sender
		}
		granted[form.sender] = granted[form.sender] || form.ads == facts.Granted
	}

	crowded := len(w.ids(`SELECT id FROM people WHERE alias_of IS NULL`)) > matching.Crowd
	for _, form := range forms {
		person := w.personOf(form.sent)
		if who, known := sibling[person]; known {
			require.Equal(w.t, form.sender, who, "%v is with a sibling", form.fields)
		} else if !crowded {
			require.NotEmpty(w.t, w.queuedWith(person), "%v is with nobody, and not in the queue", form.fields)
		}
	}

	for person, who := range sibling {
		consents, err := directory.Directory{DB: w.store.DB}.Consents(w.t.Context(), w.tenant, []uuid.UUID{person})
		require.NoError(w.t, err)
		require.True(w.t, granted[who] || consents[person].Ads != facts.Granted, "%s never granted ads", who)
	}
}
