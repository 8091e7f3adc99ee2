package e2e_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/corrections"
	"cortex/internal/identity/erase"
	"cortex/internal/identity/identify"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/sealing"
	"cortex/tests/e2e"
)

// world is one tenant of identity, with few enough values that random forms keep colliding.
type world struct {
	t      *testing.T
	random *rand.Rand
	store  people.Store
	tenant uuid.UUID
	leads  []uuid.UUID
	sent   []facts.SealedSubmission
	forms  []Form
}

// newStore returns identity without a broker: its facts stay in the outbox.
func newStore(t *testing.T) people.Store {
	t.Helper()
	keys := keyring.Dir(t.TempDir())
	_, err := keys.Generate()
	require.NoError(t, err)
	store := people.Store{DB: teststack.Open(t, facts.Identity)}
	store.Outbox = outbox.New(store.DB, facts.IdentityExchange)
	store.Holder = newHolder(store.Outbox)
	store.Vault, err = vault.Open(keys)
	require.NoError(t, err)
	return store
}

func newHolder(out *outbox.Outbox) *erasure.Holder {
	return erasure.NewHolder(erasure.Config{Outbox: out})
}

// receive returns a submission that the edge has just taken from a browser.
func receive(lead uuid.UUID) facts.SealedSubmission {
	return facts.SealedSubmission{
		Subject:      facts.About(lead, time.Now(), facts.Unanswered),
		SubmissionID: ids.New(),
		ReceivedAt:   time.Now().Truncate(time.Microsecond), // as it is stored
	}
}

var values = []struct {
	field  string
	chance float64
	among  []string
}{
	{"name", 0.8, []string{"Ana Lima", "Ana Souza Lima", "Ana", "A. Lima", "Bruno Lima", "Ana Reis Lima"}},
	{
		"email",
		0.6,
		[]string{
			"a@example.com",
			"b@example.com",
			"c@example.com",
			"d@example.com",
			"e@example.com",
			"naotem@naotem.com",
		},
	},
	{"phone", 0.4, []string{"41 98765-0001", "41 8765-0001", "41 98765-0002"}},
	{"cpf", 0.3, []string{"529.982.247-25", "111.444.777-35", "045.123.786-26", "529.982.247-26"}},
	{"ssn", 0.15, []string{"536-90-4399", "536-90-4398"}},
	{"birth_date", 0.25, []string{"2006-03-14", "2004-07-01"}},
}

func pick[T any](w *world, among []T) T { return among[w.random.IntN(len(among))] }

// newWorld returns a tenant with some browsers. Two worlds with one seed are sent the same forms.
func newWorld(t *testing.T, store people.Store, seed uint64) *world {
	t.Helper()
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 4)), store: store, tenant: ids.New()}
	for range 14 {
		w.leads = append(w.leads, ids.New())
	}
	return w
}

var modes = []sealing.Mode{
	sealing.Declared, sealing.Declared, sealing.Declared, sealing.VerifiedPossession, sealing.VerifiedTransaction,
}

// nextForm returns a new form, or now and then one that is older than every erasure, or a fuller report of the last
// one.
func (w *world) nextForm() identify.Form {
	form, sent := Form{}, receive(pick(w, w.leads))
	if w.random.IntN(4) == 0 {
		sent.ReceivedAt = sent.ReceivedAt.Add(-time.Hour)
	}
	if last := len(w.sent) - 1; last >= 0 && w.random.IntN(6) == 0 {
		form, sent = w.forms[last], w.sent[last]
		sent.ReceivedAt = sent.ReceivedAt.Add(time.Microsecond)
	}
	for _, value := range values {
		if form[value.field] == nil && w.random.Float64() < value.chance {
			form[value.field] = pick(w, value.among)
		}
	}
	w.sent, w.forms = append(w.sent, sent), append(w.forms, form)
	return identify.Form{EventID: ids.New(), Sent: sent, Fields: e2e.Personal(form), Mode: pick(w, modes)}
}

func (w *world) submit() {
	require.NoError(w.t, identify.Forms(w.t.Context(), w.store, w.tenant, w.nextForm()))
}

func (w *world) identify(sent facts.SealedSubmission, form Form, mode sealing.Mode) error {
	opened := identify.Form{EventID: ids.New(), Sent: sent, Fields: e2e.Personal(form), Mode: mode}
	return identify.Forms(w.t.Context(), w.store, w.tenant, opened)
}

func (w *world) erase(person uuid.UUID) (applied bool) {
	return applyCommand(w, erase.Person, facts.ErasureRequest{PersonID: person})
}

// applyCommand gives a command, and reports whether it was applied.
func applyCommand[T any](w *world, apply people.CommandFunc[T], request T) bool {
	var refusal error
	require.NoError(w.t, w.store.ApplyCommand(w.t.Context(), people.Command{
		Request: facts.Request{RequestID: ids.New()},
		Tenant:  w.tenant,
		EventID: ids.New(),
		Handling: people.Handling{
			Applied:   facts.CommandApplied,
			Refused:   facts.CommandRefused,
			Operation: accesslog.Change,
			Purpose:   accesslog.MergeReview,
		},
		Apply: func(ctx context.Context, editor *people.Editor) (touched []uuid.UUID, err error) {
			touched, refusal = apply(ctx, editor, request)
			return touched, refusal
		},
	}))
	return !errors.As(refusal, new(*people.RefusalError))
}

// merge joins two random people, setting aside the values of one that contradict the other's.
func (w *world) merge() (applied bool) {
	everybody := w.ids(`SELECT id FROM people WHERE alias_of IS NULL ORDER BY id`)
	request := facts.Merge{A: pick(w, everybody), B: pick(w, everybody)}
	request.WrongAttributes = w.ids(
		`SELECT DISTINCT ON (a.value_hash) a.id FROM (`+contradictions+`) a WHERE a.person_id = ? AND a.other_id = ?`,
		request.A,
		request.B,
	)
	return applyCommand(w, corrections.Merge, request)
}

const contradictions = `
	SELECT a.*, b.person_id AS other_id FROM attributes a JOIN attributes b USING (kind, country)
	WHERE kind IN ('cpf', 'ssn', 'passport', 'birth_date') AND a.value_hash <> b.value_hash
		AND a.is_claim AND b.is_claim AND NOT a.is_disputed AND NOT b.is_disputed`

// any returns one of the ids that a query selects, or zero.
func (w *world) any(query string) uuid.UUID {
	if found := w.ids(query + ` ORDER BY id`); len(found) > 0 {
		return pick(w, found)
	}
	return uuid.Nil
}

func (w *world) ids(query string, args ...any) []uuid.UUID {
	return selectAll[uuid.UUID](w.t, w.store.DB, w.tenant, query, args...)
}

func (w *world) rows(query string) []string {
	return selectAll[string](w.t, w.store.DB, w.tenant, query)
}

func selectAll[T any](t *testing.T, db *postgres.DB, tenant uuid.UUID, query string, args ...any) (found []T) {
	t.Helper()
	require.NoError(t,
		db.InTenant(
			t.Context(),
			tenant,
			func(tx *postgres.Tx) error { return tx.NewRaw(query, args...).Scan(t.Context(), &found) },
		),
	)
	return found
}
