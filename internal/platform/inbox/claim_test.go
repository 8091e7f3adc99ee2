package inbox_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
)

var policy = inbox.Policy{AnswerWait: 5 * time.Minute, LiveWindow: 40, ImportWindow: 20}

// row is one of the connectors' inbox, whose type holds the name that a test gave it.
type row struct {
	inbox.Entry `bun:",extend"`

	Type string
}

func (row) Event() broker.Event[any] { return broker.Event[any]{} }

type testInbox struct {
	t  *testing.T
	db *postgres.DB
}

func newInbox(t *testing.T) testInbox {
	t.Helper()
	return testInbox{t: t, db: teststack.Open(t, "connectors")}
}

func (in testInbox) exec(tenant uuid.UUID, statement string, args ...any) {
	in.t.Helper()
	require.NoError(in.t, in.db.InTenant(in.t.Context(), tenant, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(in.t.Context(), statement, args...)
		return err
	}))
}

// add adds rows of one name. They are live if the import's id is zero.
func (in testInbox) add(tenant, importID uuid.UUID, name string, count int) {
	in.t.Helper()
	in.exec(tenant, `
		INSERT INTO capture_inbox (id, tenant_id, is_imported, lane_id, type, data, unconfirmed_by, created_at)
		SELECT gen_random_uuid(), current_tenant(), ?, ?, ?, '{}', '{}', now() FROM generate_series(1, ?)`,
		importID != uuid.Nil, importID, name, count)
}

// send returns the names of the rows that go next, in order.
func (in testInbox) send() []string {
	in.t.Helper()
	var rows []row
	require.NoError(in.t, in.db.AcrossTenants(in.t.Context(), func(tx *postgres.Tx) (err error) {
		rows, err = inbox.Claim[row](in.t.Context(), tx, policy)
		return err
	}))
	return lists.Map(rows, func(r row) string { return r.Type })
}

func times(count int, name string) []string { return slices.Repeat([]string{name}, count) }

func TestLiveRowsGoFirstAndNoBacklogHoldsUpAnotherLane(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	school, college := uuid.New(), uuid.New()
	in.add(school, uuid.New(), "large import", 100)
	in.add(school, uuid.Nil, "burst", 100)
	require.Equal(t, slices.Concat(times(40, "burst"), times(20, "large import")), in.send())
	require.Empty(t, in.send(), "both windows are full")

	in.add(school, uuid.New(), "small import", 5)
	in.add(college, uuid.Nil, "form", 1)
	require.Equal(t, slices.Concat(times(1, "form"), times(5, "small import")), in.send())
}

func TestALaneMovesOnInOrderAsItsRowsAreAnsweredOrLost(t *testing.T) {
	t.Parallel()
	in := newInbox(t)
	school := uuid.New()
	in.add(school, uuid.Nil, "first", 3)
	in.add(school, uuid.Nil, "second", 39)
	in.add(school, uuid.Nil, "third", 10)
	require.Equal(t, slices.Concat(times(3, "first"), times(37, "second")), in.send())

	in.exec(school, `DELETE FROM capture_inbox WHERE type = 'first'`)
	require.Equal(t, []string{"second", "second", "third"}, in.send())

	in.exec(school, `UPDATE capture_inbox SET updated_at = now() - interval '61 seconds'`)
	require.Equal(t, times(9, "third"), in.send(), "rows that have had no answer for a minute take up no room")
}

func TestClaimingReadsNoMoreRowsFromALargeBacklog(t *testing.T) {
	t.Parallel()
	const rowsRead = `
		SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname LIKE '%capture\_inbox%'`
	in := newInbox(t)
	in.add(uuid.New(), uuid.New(), "large import", 10_000)
	in.add(uuid.New(), uuid.Nil, "burst", 10_000)

	var before, after int
	require.NoError(t, in.db.AcrossTenants(t.Context(), func(tx *postgres.Tx) error {
		require.NoError(t, tx.NewRaw(rowsRead).Scan(t.Context(), &before))
		rows, err := inbox.Claim[row](t.Context(), tx, policy)
		require.NoError(t, err)
		require.Len(t, rows, 60)
		return tx.NewRaw(rowsRead).Scan(t.Context(), &after)
	}))
	require.InDelta(t, 2*60, after-before, 20, "each row is read to claim it, and again to record the attempt")
}
