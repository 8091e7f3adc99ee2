package e2e_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/identity/records"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/sealing"
)

// arrive gives identity a form, and returns its person, or zero if it was dropped.
func (w *world) arrive(sent facts.SealedSubmission, form Form) uuid.UUID {
	require.NoError(w.t, w.identify(sent, form, sealing.Declared))
	return append(w.ids(`SELECT person_id FROM submissions WHERE id = ?`, sent.SubmissionID), uuid.Nil)[0]
}

func TestAFormThatAnErasureOvertakes(t *testing.T) {
	t.Parallel()
	store := newStore(t)
	ana := Form{"name": "Ana Lima", "email": "lima@example.com", "cpf": "529.982.247-25"}

	for name, check := range map[string]func(t *testing.T, w *world, browser, erased uuid.UUID){
		"adds nothing of theirs to its first report": func(t *testing.T, w *world, _, erased uuid.UUID) {
			t.Helper()
			hers, brothers := receive(ids.New()), receive(ids.New())
			stranger, brother := w.arrive(hers, Form{"name": "Ana Lima"}),
				w.arrive(brothers, Form{"name": "Bruno Lima"})
			require.True(t, w.erase(erased))
			w.arrive(hers, ana)
			w.arrive(brothers, Form{"email": ana["email"]})
			require.Len(t, w.ids(`SELECT id FROM attributes WHERE person_id = ?`, stranger), 1)
			require.Len(t, w.ids(`SELECT id FROM attributes WHERE person_id = ?`, brother), 2)
		},

		"survives if it is a namesake's, whom an operator had parted from them": func(t *testing.T, w *world, _,
			erased uuid.UUID,
		) {
			t.Helper()
			first, repeat, other := receive(ids.New()), receive(ids.New()), receive(ids.New())
			first.ReceivedAt = first.ReceivedAt.Add(-time.Hour)
			cousins := Form{"name": "Ana Lima", "email": ana["email"]}
			require.Equal(t, erased, w.arrive(first, cousins))
			require.True(t, applyCommand(w, corrections.Detach, facts.Detach{SubmissionID: first.SubmissionID}))
			require.True(t, w.erase(erased))
			require.NotEqual(t, uuid.Nil, w.arrive(other, Form{"name": "Ana Souza Lima", "email": ana["email"]}),
				"it fits the two equally")
			require.NotEqual(t, uuid.Nil, w.arrive(repeat, cousins), "it repeats the cousin's")
		},

		"survives if it only repeats what they sent from another browser": func(t *testing.T, w *world, browser,
			erased uuid.UUID,
		) {
			t.Helper()
			own, landline := receive(ids.New()), Form{"phone": "41 3333-4455"}
			require.True(t, applyCommand(w, corrections.Merge, facts.Merge{A: erased, B: w.arrive(own, landline)}))
			anybodys, hers := receive(browser), receive(own.LeadID)
			require.True(t, w.erase(erased))
			require.NotEqual(t, uuid.Nil, w.arrive(anybodys, landline))
			require.Equal(t, uuid.Nil, w.arrive(hers, landline))
		},

		"is dropped though they have since sent it again": func(t *testing.T, w *world, browser, erased uuid.UUID) {
			t.Helper()
			late := receive(browser)
			require.True(t, w.erase(erased))
			require.NotEqual(t, uuid.Nil, w.arrive(receive(ids.New()), ana))
			require.Equal(t, uuid.Nil, w.arrive(late, ana))
		},

		"grants no consent from their browser, in a second report either": func(t *testing.T, w *world, browser,
			erased uuid.UUID,
		) {
			t.Helper()
			brothers := receive(browser)
			brothers.Consent.Ads = facts.Granted
			require.True(t, w.erase(erased))
			for range 2 {
				w.arrive(brothers, Form{"name": "Bruno Lima"})
				require.Equal(t, []string{"absent"}, w.rows(`SELECT consent_ads FROM submissions`))
				brothers.ReceivedAt = brothers.ReceivedAt.Add(time.Second)
			}
		},

		"does not deadlock with the registration of its lead": func(t *testing.T, w *world, _, erased uuid.UUID) {
			t.Helper()
			late, dropped := receive(ids.New()), make(chan error, 1)
			require.True(t, w.erase(erased))
			require.NoError(t, erasure.WithSharedLock(t.Context(), store.DB, w.tenant, func(tx *postgres.Tx) error {
				go func() { dropped <- w.identify(late, ana, sealing.Declared) }()
				teststack.Await(t, "the form to wait", func() bool {
					var waits bool
					require.NoError(t, tx.NewRaw(`SELECT EXISTS (
						SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid)))`).
						Scan(t.Context(), &waits))
					return waits
				})
				_, err := tx.ExecContext(t.Context(), `
					INSERT INTO lead_registry (tenant_id, lead_id, consent_state, first_seen_at)
					VALUES (current_tenant(), ?, 'absent', now())`, late.LeadID)
				return err
			}))
			require.NoError(t, <-dropped)
			require.Empty(t, w.ids(`SELECT lead_id FROM lead_registry`))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, browser := &world{t: t, store: store, tenant: ids.New()}, ids.New()
			check(t, w, browser, w.arrive(receive(browser), ana))
		})
	}
}

func TestAReasonGivenWhileTwoWereOneGoesWithEitherOfThem(t *testing.T) {
	t.Parallel()
	w := &world{t: t, store: newStore(t), tenant: ids.New()}
	ana := w.arrive(receive(ids.New()), Form{"name": "Ana Lima"})
	bia := w.arrive(receive(ids.New()), Form{"name": "Bia Lima"})
	require.True(t, applyCommand(w, corrections.Merge, facts.Merge{A: ana, B: bia}))
	require.True(
		t,
		applyCommand(
			w,
			records.WithdrawConsent,
			facts.WithdrawalRequest{PersonID: bia, Parts: []facts.ConsentPart{"ads"}},
		),
	)
	require.True(t, applyCommand(w, corrections.Unmerge, facts.Unmerge{MergeID: w.ids(standing)[0]}))
	require.True(t, w.erase(bia))
	require.Empty(t,
		w.ids(
			`SELECT id FROM commands WHERE reason_encrypted IS NOT NULL AND id NOT IN (SELECT erasure_id
				FROM tombstones)`,
		),
	)
}
