package e2e_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/identity/reencrypt"
	"cortex/internal/platform/keyring"
	"cortex/tests/e2e"
)

func TestDataWrittenBeforeAKeyRotationIsReadAndMatchedAfterIt(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	keys := cortex.Settings.KeysDir
	nameOf := func(client *e2e.Client, person string) string {
		return client.Query(revealQuery, "ref", person).Get("revealPerson.name").String()
	}
	retire := func(purpose keyring.Purpose) error {
		_, err := admin.RetireKeys(t.Context(), cortex.Settings, purpose, time.Now().Add(keyring.Settle))
		return err
	}
	require.Equal(t, fmt.Sprint(reencrypt.Columns), fmt.Sprint(cortex.SQL(facts.Identity, `
		SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = 'identity' AND column_name LIKE '%encrypted' ORDER BY 1`)),
		"re-encryption knows every encrypted column")

	// Under the first keys: people in two tenants, three reasons, a placeholder, a session, and a submission that waits
	// in the inbox.
	anaForm := Form{"name": "Ana Lima", "email": "ana@example.com", "cpf": "529.982.247-25"}
	ana, elsewhere := cortex.Submit(anaForm), cortex.Other.Submit(anaForm)
	for _, name := range []string{"Paulo Melo", "Rita Dias"} {
		for range 2 {
			cortex.Submit(
				Form{
					"name":  name,
					"phone": fmt.Sprint("41 98765-00", len(name)+10),
					"email": teststack.Unique() + "@example.com",
				},
			)
		}
		require.Empty(t, cortex.Command(`resolveMergeCandidate(id: %q, decision: REJECTED, reason: "%s has a cousin")`,
			cortex.Candidates("PENDING")[0].Get("id"), name))
	}
	require.Empty(t,
		cortex.Command(`changeMatchingWeights(version: 1, placeholders: ["secretaria@example.com"], reason: "x")`),
	)
	cortex.Stop(facts.Identity)
	waiting := cortex.NewBrowser().Send(Form{"name": "Ana Souza Lima", "cpf": "529.982.247-25"})
	teststack.Take(t, cortex.System.AMQP, facts.SubmissionsQueue.Name, 1)
	cortex.Start(facts.Identity)
	replica := cortex.Replicate(facts.Identity)
	atReplica := cortex.Client.At(replica.Identity.BaseURL() + "/graphql")

	// Each step of each rotation races with a form, a new token and a reveal.
	traffic := map[string]string{}
	underTraffic := func(step func() error) {
		done := make(chan error, 1)
		go func() { done <- step() }()
		email := fmt.Sprintf("bruno%d@example.com", len(traffic))
		traffic[email] = cortex.Submit(Form{"email": email}).PersonID
		require.Equal(t, "Ana Lima", nameOf(atReplica, ana.PersonID))
		require.NoError(t, <-done)
	}
	for _, purpose := range keyring.Rotatable() {
		for _, step := range []func(keyring.Purpose) (string, error){keys.Stage, keys.Promote} {
			underTraffic(func() error {
				_, err := step(purpose)
				return err
			})
		}
	}

	require.ErrorContains(t, retire(keyring.Sealing), "capture_inbox holds 1")
	require.ErrorContains(t, retire(keyring.Attestation), "capture_inbox holds 1")
	cortex.SQL(facts.Tracking, `UPDATE capture_inbox SET next_attempt_at = now()`)
	require.Equal(t, ana.PersonID, cortex.Processed(waiting).PersonID)

	// An interrupted re-encryption keeps what it did.
	current, err := keys.Prefix(keyring.Encryption)
	require.NoError(t, err)
	stale := func() int {
		return cortex.Count(facts.Identity, `attributes WHERE substr(value_encrypted, 1, 5) <> $1`, current)
	}
	before := stale()
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	require.ErrorIs(t,
		admin.Reencrypt(interrupted, cortex.Settings, 2, func(reencrypt.Progress) { interrupt() }),
		context.Canceled,
	)
	require.Equal(t, before-2, stale())
	require.ErrorContains(t, retire(keyring.Encryption), fmt.Sprint("under an old key: ", stale()+4))

	// It resumes while somebody else is clearing a reason, and does not put that back.
	eraser, err := pgx.Connect(t.Context(), cortex.System.Databases[facts.Identity])
	require.NoError(t, err)
	defer eraser.Close(t.Context())
	_, err = eraser.Exec(
		t.Context(),
		`BEGIN; UPDATE identity.commands SET reason_encrypted = NULL WHERE id = (SELECT id FROM identity.commands `+
			`ORDER BY id LIMIT 1)`,
	)
	require.NoError(t, err)
	resumed, rewritten := make(chan error, 1), map[string]int64{}
	go func() {
		resumed <- admin.Reencrypt(t.Context(), cortex.Settings, 5,
			func(p reencrypt.Progress) { rewritten[p.Column.Table] = p.Rewritten })
	}()
	teststack.Await(t, "re-encryption to reach the reason", func() bool {
		return cortex.Count(
			facts.Identity,
			`pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid))`,
			eraser.PgConn().PID(),
		) > 0
	})
	_, err = eraser.Exec(t.Context(), `COMMIT`)
	require.NoError(t, err)
	require.NoError(t, <-resumed)
	require.Equal(t, map[string]int64{"attributes": int64(before - 2), "commands": 2, "matching_weights": 1}, rewritten)

	// A value that no key reads is reported and kept, and holds the old key back.
	damaged := cortex.SQL(
		facts.Identity,
		`UPDATE attributes SET value_encrypted = 'x' || value_encrypted WHERE tenant_id = $1 RETURNING id`,
		cortex.Other.ID,
	)
	require.ErrorContains(t,
		admin.Reencrypt(t.Context(), cortex.Settings, reencrypt.DefaultBatch, func(reencrypt.Progress) {}),
		fmt.Sprint("can read: ", len(damaged)),
	)
	require.ErrorContains(t, retire(keyring.Encryption), "under an old key")
	cortex.SQL(
		facts.Identity,
		`UPDATE attributes SET value_encrypted = substr(value_encrypted, 2) WHERE tenant_id = $1`,
		cortex.Other.ID,
	)

	// A dead letter holds the old sealing key back.
	letters, channel := facts.CommandsQueue.DeadLetters(), teststack.Channel(t, cortex.System.AMQP)
	require.NoError(t,
		channel.PublishWithContext(t.Context(), "", letters, false, false, amqp.Publishing{Body: []byte("{}")}),
	)
	teststack.Await(t, "the dead letter", func() bool { return teststack.Depth(t, cortex.System.AMQP, letters) == 1 })
	require.ErrorContains(t, retire(keyring.Sealing), letters+" holds 1")
	_, err = channel.QueuePurge(letters, false)
	require.NoError(t, err)

	// With every old key retired, and gone from memory too, everything still reads and matches.
	for _, purpose := range keyring.Rotatable() {
		require.NoError(t, retire(purpose))
	}
	listed, err := keys.List()
	require.NoError(t, err)
	for _, key := range listed {
		require.Equal(t, keyring.Current, key.State)
	}
	cortex.Stop(facts.Identity)
	cortex.Start(facts.Identity)
	require.Equal(t, "Ana Lima", nameOf(cortex.Admin, ana.PersonID))
	require.Equal(t, "Ana Lima", nameOf(cortex.Other.Admin, elsewhere.PersonID))
	require.Equal(t,
		"Rita Dias has a cousin",
		strings.Join(cortex.Admin.Query(`{ mergeCandidates(status: REJECTED) { nodes { ruling { reason } } } }`).
			Strings("mergeCandidates.nodes.#.ruling.reason"), ""),
	)
	require.Equal(t, ana.PersonID, cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID)
	require.Equal(t,
		[]string{"secretaria@example.com"},
		cortex.Admin.Query(`{ matchingWeights { placeholders } }`).Strings("matchingWeights.placeholders"),
	)
	for email, person := range traffic {
		require.Equal(t,
			[]string{email},
			cortex.Admin.Query(revealQuery, "ref", person).Strings("revealPerson.contacts.#.value"),
		)
	}
	require.NotContains(t, cortex.Log.String(), `"level":"ERROR"`)
}
