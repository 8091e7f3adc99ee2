package e2e

import (
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/devstack/teststack"
	"cortex/internal/platform/broker"
)

// SQL runs a statement in a service's database, and returns the first column of
// its rows as text. On the shared system it has the service's rights, in the first
// tenant; on the test's own, it is the superuser and sees everything.
func (c *Cortex) SQL(service, statement string, args ...any) []string {
	c.t.Helper()
	rows, _ := c.pool(service).Query(c.t.Context(), statement, args...)
	values, err := pgx.CollectRows(
		rows,
		func(row pgx.CollectableRow) (string, error) { return string(row.RawValues()[0]), nil },
	)
	require.NoError(c.t, err)
	return values
}

// pool keeps the connections of [Cortex.SQL], since tests poll with it and a new one costs more than most statements.
func (c *Cortex) pool(service string) *pgxpool.Pool {
	c.t.Helper()
	if kept, ok := c.pools.Load(service); ok {
		return kept.(*pgxpool.Pool)
	}
	config, err := pgxpool.ParseConfig(c.System.Databases[service])
	require.NoError(c.t, err)
	conn := config.ConnConfig
	conn.RuntimeParams["search_path"], conn.DefaultQueryExecMode = service, pgx.QueryExecModeSimpleProtocol
	if c.shared {
		conn.RuntimeParams["role"], conn.RuntimeParams["cortex.tenant_id"] = "cortex_"+service, c.ID.String()
	}
	pool, err := pgxpool.NewWithConfig(c.t.Context(), config)
	require.NoError(c.t, err)
	c.t.Cleanup(pool.Close)
	c.pools.Store(service, pool)
	return pool
}

// Count counts the rows of a table, which may be followed by a WHERE clause.
func (c *Cortex) Count(service, table string, args ...any) int {
	c.t.Helper()
	return len(c.SQL(service, `SELECT 1 FROM `+table, args...))
}

// Dump returns every row of every table in a service's database, found from the catalogue.
func (c *Cortex) Dump(service string) string {
	c.t.Helper()
	selects := c.SQL(service, `
		SELECT format('SELECT %L || t::text FROM %I.%I t', tablename, schemaname, tablename)
		FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`)
	return strings.Join(c.SQL(service, strings.Join(selects, " UNION ALL ")), "\n")
}

// Publish sends facts as their exchange's own service would, and returns once the broker has them.
func (c *Cortex) Publish(exchange broker.Exchange, tenant *Tenant, facts ...broker.Fact) {
	c.t.Helper()
	messages := make([]broker.Message, len(facts))
	for i, fact := range facts {
		var err error
		messages[i], err = fact.Encode(exchange.Writer, tenant.ID)
		require.NoError(c.t, err)
		madeByTests.Store(messages[i].ID.String(), true)
	}
	publisher := broker.NewPublisher(c.System.AMQP, exchange)
	defer publisher.Close()
	require.NoError(c.t, publisher.Publish(c.t.Context(), messages))
}

// Subscribe starts to keep the first tenant's facts on a topic. The result waits for the next ones.
func (c *Cortex) Subscribe(exchange broker.Exchange, key string) func(count int) []Response {
	c.t.Helper()
	channel := teststack.Channel(c.t, c.System.AMQP)
	queue, err := channel.QueueDeclare("", false, true, true, false, nil)
	require.NoError(c.t, err)
	require.NoError(c.t, channel.QueueBind(queue.Name, key, exchange.Name, false, nil))
	deliveries, err := channel.Consume(queue.Name, "", true, true, false, false, nil)
	require.NoError(c.t, err)

	return func(count int) (events []Response) {
		c.t.Helper()
		for giveUp := time.After(teststack.Patience); len(events) < count; {
			select {
			case delivery := <-deliveries:
				if event := gjson.ParseBytes(delivery.Body); event.Get("tenantid").String() == c.ID.String() {
					events = append(events, Response{Result: event, Body: event.Raw})
				}
			case <-giveUp:
				c.t.Fatalf("gave up waiting for %d of %s, with %v", count, key, events)
			}
		}
		return events
	}
}
