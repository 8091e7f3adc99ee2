package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/tests/e2e"
)

func TestAnOperatorFindsAndMendsWhatIsWrong(t *testing.T) {
	cortex := e2e.StartOwn(t)
	setEnvironment(t, cortex.Settings)
	failing := func(t *testing.T, args ...string) string {
		t.Helper()
		out, err := run(t.Context(), args...)
		require.Error(t, err, out)
		return out + err.Error()
	}
	submissions := facts.SubmissionsQueue
	require.NotContains(t, must(t, "doctor"), "FAIL")

	t.Run("a form that identity never answered is sent again", func(t *testing.T) {
		cortex.Stop(facts.Identity)
		ana := cortex.NewBrowser().Send(e2e.Form{"name": "Ana Lima", "email": "ana@example.com"})
		teststack.Take(t, cortex.System.AMQP, submissions.Name, 1)
		cortex.SQL(
			facts.Tracking,
			`UPDATE capture_inbox SET status = 'dlq_retained', first_attempt_at = now() - interval '2 days'`,
		)

		require.Regexp(t, `(?s)warn +identity service.*FAIL +tracking inbox`, failing(t, "doctor"))
		require.Regexp(t, `(?s)1 retained.*`+ana+` +`+cortex.ID.String()+` +dlq_retained`, must(t, "inbox", "list"))
		require.Contains(t, failing(t, "inbox", "retry", ids.New().String()), "is not in the inbox")

		cortex.Start(facts.Identity)
		must(t, "inbox", "retry", ana)
		cortex.Processed(ana)
		require.Equal(t, "Unanswered: 0 live, 0 imported, 0 retained.\n", must(t, "inbox", "list"))
	})

	t.Run("a retained row of the connectors is discarded, unless it is a lead", func(t *testing.T) {
		hold := func(factType, status string) string {
			id := ids.New().String()
			cortex.SQL(facts.Connectors, `
				INSERT INTO capture_inbox
					(id, tenant_id, type, status, data, unconfirmed_by, is_imported, created_at, next_attempt_at)
				VALUES ($1, $2, $3, $4, '{}', '{tracking}', false, now(), now() + interval '1 day')`,
				id, cortex.ID, factType, status)
			return id
		}
		move := hold(string(facts.CardMoved), "dlq_retained")
		kept := []string{
			hold(string(facts.CardMoved), "pending"),
			hold(string(facts.ContactReceived), "dlq_retained"),
			hold(string(facts.ContactImported), "dlq_retained"),
		}

		require.Equal(t, "Discarded: 1\n", must(t, "inbox", "discard", move))
		for _, id := range kept {
			require.Contains(t, failing(t, "inbox", "discard", id), "a lead is never discarded")
		}
		require.ElementsMatch(t, kept, cortex.SQL(facts.Connectors, `DELETE FROM capture_inbox RETURNING id`))
	})

	t.Run("a dead letter is retried or discarded", func(t *testing.T) {
		cortex.Stop(facts.Identity)
		bruno := cortex.NewBrowser().Send(e2e.Form{"name": "Bruno Lima", "email": "bruno@example.com"})
		form, poison := teststack.Take(t, cortex.System.AMQP, submissions.Name, 1)[0], ids.New().String()
		cortex.DeadLetter(submissions, amqp.Delivery{MessageId: poison, Type: "\x1b[2J", Body: []byte("{")})
		cortex.DeadLetter(submissions, form)
		cortex.Start(facts.Identity)
		awaitDead := func(count string) {
			teststack.Await(t, count+" dead letters", func() bool {
				return strings.Contains(
					strings.Join(strings.Fields(must(t, "dlq", "list")), " "),
					submissions.Name+" "+count+" 0 ",
				)
			})
		}

		require.Contains(t, failing(t, "doctor"), "dead letters: 2. See cortex dlq list "+submissions.Name)
		require.Contains(
			t,
			e2e.Send(t, http.MethodGet, cortex.Settings.Identity.BaseURL()+"/metrics", nil, nil).Body,
			`{queue="`+submissions.Name+`",state="dead"} 2`,
		)
		listed := must(t, "dlq", "list", submissions.Name)
		require.Regexp(t, poison+` +"\\x1b\[2J" +unreadable`, listed)
		require.Regexp(t, form.MessageId+` +"tracking.lead.identified" +`+cortex.ID.String(), listed)

		awaitDead("2")
		require.Equal(t, "Sent back to the queue: 2\n", must(t, "dlq", "retry", submissions.DeadLetters()))
		cortex.Processed(bruno)
		awaitDead("1")

		require.Contains(
			t,
			failing(t, "dlq", "discard", submissions.Name, form.MessageId),
			"has no dead letter with the id",
		)
		require.Contains(t, failing(t, "dlq", "discard", facts.ContactsQueue.Name, poison), "the only copy of a lead")
		awaitDead("1")
		require.Equal(t, "Discarded: 1\n", must(t, "dlq", "discard", submissions.Name, poison))
		awaitDead("0")
	})

	t.Run("the doctor names each fault and its fix", func(t *testing.T) {
		channel := teststack.Channel(t, cortex.System.AMQP)
		spy, err := channel.QueueDeclare("spy", true, false, false, false, nil)
		require.NoError(t, err)
		require.NoError(
			t,
			channel.QueueBind(spy.Name, string(facts.SubmissionSealed), facts.PIIExchange.Name, false, nil),
		)
		require.NoError(t, channel.QueueBind(spy.Name, "#", facts.TrackingExchange.Name, false, nil))
		require.NoError(
			t,
			channel.QueueUnbind(facts.OrdersQueue.Name, string(facts.OrderRefunded), facts.OrderExchange.Name, nil),
		)

		cortex.Stop(facts.Tracking)
		cortex.SQL(
			facts.Tracking,
			`DO $$ BEGIN EXECUTE 'DROP TABLE events_base' || to_char(now() + interval '1 month', '_YYYY_MM'); END $$`,
		)
		cortex.SQL(
			facts.Tracking,
			`INSERT INTO outbox VALUES ($1, $2, 'stuck', '{}', now() - interval '1 hour')`,
			ids.New(),
			cortex.ID,
		)
		cortex.SQL(facts.Connectors, `DELETE FROM connectors_migrations WHERE version_id = 1`)
		t.Setenv(
			"CORTEX_INSTITUTIONAL_BROKER_URL",
			strings.Replace(cortex.Settings.Institutional.BrokerURL, "@", "mistyped@", 1),
		)

		keys := func(name string) string { return filepath.Join(string(cortex.Settings.KeysDir), name) }
		require.NoError(t, os.Remove(keys("tracking/cookie.json")))
		require.NoError(t, os.Chmod(keys("identity/encryption.json"), 0o644)) //nolint:gosec // that is the fault
		before, err := os.ReadFile(keys("public/signing.json"))
		require.NoError(t, err)
		must(t, "keys", "rotate", "signing")
		require.NoError(t, os.WriteFile(keys("public/signing.json"), before, 0o600))

		out := failing(t, "doctor")

		for _, line := range []string{
			`bindings +sealed personal data is copied from tracking-pii to the queue "spy"`,
			`bindings +missing, from order .*: run cortex migrate`,
			`tracking partitions +missing events_base_\d{4}_\d\d:`,
			`tracking outbox +a fact has waited 1h`,
			`connectors database +the database lacks 1 migrations: run cortex migrate`,
			`institutional broker .*check CORTEX_INSTITUTIONAL_BROKER_URL`,
			`tracking keys .*cookie.json is missing`,
			`identity keys .*encryption.json is open to every user`,
			`institutional keys .*signing.json does not match`,
		} {
			require.Regexp(t, `FAIL +`+line, out)
		}
		require.Contains(t, out, "checks that failed: 9")
		require.NotContains(t, out, "mistyped")
	})
}

func TestAMistypedCommandFailsAndShowsItsUsage(t *testing.T) {
	t.Parallel()
	for command, usage := range map[string]string{
		"dlq retyr":            "See cortex dlq --help",
		"dlq discard":          "Usage: cortex dlq discard QUEUE ID...",
		"serve everything":     "Usage: cortex serve all|",
		"inbox list --limit x": "Usage: cortex inbox list",
	} {
		_, err := run(t.Context(), strings.Fields(command)...)
		require.ErrorContains(t, err, usage)
	}
}
