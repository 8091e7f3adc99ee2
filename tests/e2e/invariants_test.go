package e2e_test

import (
	"bytes"
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/corrections"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/links"
	"cortex/internal/tracking/privacy"
	"cortex/internal/tracking/sealedforms"
	"cortex/internal/tracking/totals"
)

var worlds = flag.Uint64("worlds", 6, "how many seeds the property test tries")

func TestIdentitysPromisesHoldUnderRandomFormsMergesUnmergesAndErasures(t *testing.T) {
	t.Parallel()
	store, tracking := newStore(t), teststack.Open(t, facts.Tracking)

	for seed := range *worlds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, store, seed)
			w.submit()
			for range 45 {
				w.step()
				w.checkInvariants()
			}
			w.checkTrackingConverges(tracking)
		})
	}
}

const (
	// state is who is who, and what each is known by.
	state = `
		SELECT concat_ws(' ', id, alias_of, status) FROM people
		UNION ALL SELECT concat_ws(' ', id, person_id) FROM submissions
		UNION ALL SELECT concat_ws(' ', id, person_id, is_claim, is_disputed) FROM attributes ORDER BY 1`
	standing = `SELECT id FROM person_merges m WHERE kind IN ('join', 'merge') AND NOT EXISTS (SELECT
		FROM person_merges WHERE undoes_id = m.id)`
	keptApart = `SELECT id FROM merge_candidates WHERE status = 'rejected'
		AND survivor(person_a) <> survivor(person_b)`
	sentToReview = `SELECT id FROM person_merges WHERE kind = 'detach' AND signal = 'shared_contact'`
	pendingPair  = `SELECT id FROM merge_candidates WHERE status = 'pending'`
)

func (w *world) step() {
	switch roll := w.random.IntN(22); {
	case roll < 11:
		apart := w.ids(keptApart)
		w.submit()
		require.Subset(w.t, w.ids(keptApart), apart, "a rejected pair is never joined automatically")
	case roll < 13:
		before, guesses := w.rows(state), w.ids(sentToReview)
		if w.merge() {
			w.checkInvariants()
			latest := w.ids(standing + ` ORDER BY created_at DESC LIMIT 1`)[0]
			require.True(w.t, applyCommand(w, corrections.Unmerge, facts.Unmerge{MergeID: latest}))
		}
		// The unmerge says that they are two, so a contact that they share may now send a guess to review.
		if len(w.ids(sentToReview)) == len(guesses) {
			require.Equal(w.t, before, w.rows(state), "merge then unmerge restores both people")
		}
	case roll < 15:
		w.merge()
	case roll < 17:
		applyCommand(w, corrections.Unmerge, facts.Unmerge{MergeID: w.any(standing)})
		applyCommand(w, corrections.Detach, facts.Detach{SubmissionID: w.any(`SELECT id FROM submissions`)})
	case roll < 19:
		applyCommand(
			w,
			corrections.ResolveCandidate,
			facts.Resolution{
				CandidateID: w.any(pendingPair),
				Decision:    pick(w, []facts.Decision{facts.Approved, facts.Rejected}),
			},
		)
	case roll < 21:
		person := w.any(`SELECT id FROM people`)
		others := w.ids(`SELECT id FROM submissions WHERE person_id <> survivor(?)`, person)
		w.erase(person)
		require.ElementsMatch(w.t,
			others,
			w.ids(`SELECT id FROM submissions`),
			"an erasure takes its person's submissions, and no other",
		)
	default:
		applyCommand(
			w,
			corrections.RemoveAttribute,
			facts.AttributeRemoval{AttributeID: w.any(`SELECT id FROM attributes`)},
		)
	}
}

func (w *world) checkInvariants() {
	require.Empty(w.t, w.rows(`
		SELECT 'a person contradicts themselves' FROM (`+contradictions+`) a WHERE person_id = other_id
		UNION SELECT 'an alias points at an alias' FROM people a JOIN people b ON b.id = a.alias_of
			WHERE b.alias_of IS NOT NULL
		UNION SELECT 'a submission is not with its person' FROM submissions WHERE person_id <> survivor(home_id)
		UNION SELECT 'an attribute has left its submission' FROM attributes a
			JOIN submissions s ON s.id = a.submission_id WHERE a.person_id <> s.person_id
		UNION SELECT 'a person has no submission' FROM people p
			WHERE alias_of IS NULL AND status <> 'erased' AND NOT EXISTS (SELECT FROM submissions
				WHERE person_id = p.id)
		UNION SELECT 'an erased person is back' FROM submissions s
			JOIN tombstones t ON t.id IN (s.id, s.person_id, s.home_id)
		UNION SELECT 'an erased person is queued' FROM merge_candidates c
			JOIN tombstones t ON t.id IN (c.person_a, c.person_b)
		UNION SELECT 'a shell stands for somebody living' FROM people a JOIN people b ON b.id = a.alias_of
			WHERE (a.status = 'erased') <> (b.status = 'erased')
		UNION SELECT 'a rejected or absorbed person is queued' FROM merge_candidates WHERE status = 'pending'
			AND (person_b = ANY (kept_apart_from(person_a))
				OR (survivor(person_a), survivor(person_b)) <> (person_a, person_b))
		UNION SELECT 'an undone merge left no rejection of its own pair' FROM person_merges m
			JOIN person_merges undoing ON undoing.undoes_id = m.id
			WHERE m.kind = 'merge' AND undoing.signal = 'manual' AND NOT EXISTS (SELECT FROM tombstones
				WHERE id IN (m.person_id, m.other_id)) AND NOT EXISTS (SELECT FROM merge_candidates
				WHERE status = 'rejected'
					AND (person_a, person_b) = (least(m.person_id, m.other_id), greatest(m.person_id, m.other_id)))
		UNION SELECT 'a verified contact has two holders' FROM attributes
			WHERE acquisition_mode = 'verified_possession' AND is_claim
				GROUP BY value_hash HAVING count(DISTINCT person_id) > 1`))
}

// checkTrackingConverges gives tracking identity's facts in order, and then shuffled
// and repeated, each time as another tenant. It must always end where identity is.
func (w *world) checkTrackingConverges(tracking *postgres.DB) {
	ctx := w.t.Context()
	var published []broker.Message
	require.NoError(w.t, w.store.DB.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(`SELECT id, type, body FROM outbox WHERE tenant_id = ? AND type LIKE 'identity.person.%'
			ORDER BY id`, w.tenant).
			Scan(ctx, &published)
	}))
	want := w.rows(`
		SELECT concat_ws(' ', id, person_id) FROM submissions
		UNION SELECT concat_ws(' ', 'bound', lead_id, person_id) FROM submissions
		UNION SELECT concat_ws(' ', 'lead', lead_id, CASE WHEN is_shared THEN 'shared' ELSE person_id::text END)
		FROM lead_registry JOIN submissions USING (lead_id)
		ORDER BY 1`)
	out := outbox.New(tracking, facts.TrackingExchange)
	handlers := slices.Concat(
		links.Handlers(tracking, out, sealedforms.NewInbox(inbox.Config{Log: slog.Default()})),
		privacy.Handlers(tracking, newHolder(out), totals.Counter{Log: slog.Default()}))

	for round := range 2 {
		tenant, delivered := ids.New(), published
		if round > 0 {
			delivered = slices.Concat(published, published[:len(published)/2])
			w.random.Shuffle(len(delivered), func(i, j int) { delivered[i], delivered[j] = delivered[j], delivered[i] })
		}
		w.capture(tracking, tenant)
		for _, message := range delivered {
			message.Body = bytes.ReplaceAll(message.Body, []byte(w.tenant.String()), []byte(tenant.String()))
			require.NoError(w.t, broker.Dispatch(ctx, message, handlers...))
		}
		require.Equal(w.t, want, selectAll[string](w.t, tracking, tenant, `
			SELECT concat_ws(' ', id, person_id) FROM submissions
			UNION SELECT concat_ws(' ', 'bound', lead_id, person_id) FROM lead_identities
			UNION SELECT concat_ws(' ', 'lead', id, coalesce(person_id::text, sharing_state)) FROM leads ORDER BY 1`))
	}
}

// capture stores the world's leads and submissions as the edge would have.
func (w *world) capture(tracking *postgres.DB, tenant uuid.UUID) {
	require.NoError(w.t, tracking.InTenant(w.t.Context(), tenant, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(w.t.Context(), `
			INSERT INTO leads (tenant_id, id, birth_source, property_id, is_robot, has_submission, consent,
			consent_at, first_seen_at, last_seen_at)
			SELECT current_tenant(), lead_id, 'web', lead_id, false, true, '{}', now(), now(), now()
			FROM jsonb_to_recordset(?0) AS (lead_id uuid) ON CONFLICT DO NOTHING;
			INSERT INTO submissions (tenant_id, id, lead_id, session_id, property_id, submitted_at, url, source_ref,
			campaign, consent, processed)
			SELECT current_tenant(), submission_id, lead_id, lead_id, lead_id, now(), '', '', '{}', '{}', false
			FROM jsonb_to_recordset(?0) AS (submission_id uuid, lead_id uuid) ON CONFLICT DO NOTHING`, w.sent)
		return err
	}))
}
