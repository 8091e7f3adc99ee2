package e2e_test

import (
	"encoding/base64"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func partQuery(service string) string {
	return `query($id: ID!, $request: ID, $after: String) {
		subjectAccess(personId: $id, requestId: $request) { part: ` + service +
		`Part(after: $after) { tables next } } }`
}

// rowsInParts reads a service's whole file on a person, and returns its rows by table and the number of parts.
func rowsInParts(cortex *e2e.Cortex, service, person, request string) (rows map[string][]gjson.Result, parts int) {
	rows = map[string][]gjson.Result{}
	var after any
	for parts == 0 || after != nil {
		part := cortex.Admin.Query(partQuery(service), "id", person, "request", request, "after", after).
			Get("subjectAccess.part")
		for table, own := range part.Get("tables").Map() {
			rows[table] = append(rows[table], own.Array()...)
		}
		after = part.Get("next").Value()
		parts++
	}
	return rows, parts
}

func distinct(rows []gjson.Result, column string) int {
	values := map[string]bool{}
	for _, row := range rows {
		values[row.Get(column).String()] = true
	}
	return len(values)
}

func openRequest(cortex *e2e.Cortex, person string) string {
	answer := cortex.Admin.Query(`query($id: ID!) { subjectAccess(personId: $id) { requestId } }`, "id", person)
	return answer.Get("subjectAccess.requestId").String()
}

// copyRow adds copies of one of a table's rows, which differ in the given column.
func copyRow(cortex *e2e.Cortex, service, table, where, column string, copies int) {
	cortex.SQL(service, `
		INSERT INTO `+table+` SELECT copy.* FROM (SELECT original FROM `+table+` original WHERE `+where+` LIMIT 1) one,
			generate_series(1, $1) AS n,
			jsonb_populate_record(original, jsonb_build_object('`+column+`', md5(n::text)::uuid)) AS copy`, copies)
}

func TestSomebodyWithFiftyThousandEventsGetsTheWholeFile(t *testing.T) {
	teststack.SkipIfShort(t)
	t.Parallel()
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.RevealBudget = 2 })
	browser := cortex.NewBrowser()
	browser.Visit("/cursos/direito")
	ana := browser.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID
	teststack.Await(t,
		"the connectors to know her",
		func() bool { return cortex.Count(facts.Connectors, "senders") == 1 },
	)
	copyRow(cortex, facts.Tracking, "events", "event_type = 'page_view'", "id", 49_998)
	copyRow(cortex, facts.Connectors, "senders", "true", "submission_id", 2_499)
	cortex.SQL(
		facts.Identity,
		`INSERT INTO presences SELECT $1, $2, n::text, now(), now() FROM generate_series(1, 2500) AS n`,
		cortex.ID,
		ana,
	)

	request := openRequest(cortex, ana)
	for service, want := range map[string]struct {
		table, column string
		rows          int
	}{
		facts.Tracking:   {"events", "id", 50_000},
		facts.Connectors: {"senders", "submission_id", 2_500},
		facts.Identity:   {"presences", "service", 2_500},
	} {
		rows, parts := rowsInParts(cortex, service, ana, request)
		require.Greater(t, parts, 1, service)
		require.Len(t, rows[want.table], want.rows, service)
		require.Equal(t, want.rows, distinct(rows[want.table], want.column), service)
	}

	require.Equal(t,
		[]string{"reveal {email,name}", "export {email,name}"},
		cortex.SQL(
			facts.Identity,
			`SELECT operation || ' ' || fields::text FROM pii_access_log WHERE purpose = 'subject_access' ORDER BY id`,
		),
		"the request is one reveal, and only the later part with her values is logged too",
	)

	whole := cortex.Admin.Query(
		`query($id: ID!) { subjectAccess(personId: $id) { id identity tracking connectors } }`,
		"id",
		ana,
	)
	require.EqualValues(t, 50_000, whole.Get("subjectAccess.tracking.events.#").Int())
}

func TestTheFirstPartsOfAnOrdinaryPersonAreTheWholeFile(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID

	file := cortex.Admin.Query(
		`query($id: ID!) { subjectAccess(personId: $id) { identity identityPart { tables next } } }`,
		"id",
		ana,
	)

	require.JSONEq(t,
		`{"next": null, "tables": `+file.Get("subjectAccess.identity").Raw+`}`,
		file.Get("subjectAccess.identityPart").Raw,
	)
	require.Contains(t, file.Strings("subjectAccess.identityPart.tables.attributes.#.value"), "ana@example.com")
	require.Equal(t, 1, cortex.Count(facts.Identity, "pii_access_log WHERE purpose = 'subject_access'"))
}

func TestLongRowsMakeShorterParts(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	browser.Visit("/longa", Object{"metadata": Object{"list": make([]int, 2000)}})
	ana := browser.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID
	copyRow(cortex, facts.Tracking, "events", "event_type = 'page_view'", "id", 398)

	rows, parts := rowsInParts(cortex, facts.Tracking, ana, openRequest(cortex, ana))

	require.Len(t, rows["events"], 400)
	require.Equal(t, 3, parts)
}

func TestARequestGoesOnOnlyForItsCallerAndItsPerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t)
	ana := cortex.Submit(Form{"name": "Ana Lima", "email": "ana@example.com"}).PersonID
	bruno := cortex.Submit(Form{"name": "Bruno Souza", "email": "bruno@example.com"}).PersonID
	request := openRequest(cortex, ana)
	ask := func(client *e2e.Client, person, request string, after any) e2e.Response {
		return client.Try(partQuery(facts.Identity), "id", person, "request", request, "after", after)
	}
	// loggedAs copies the request's row in the log, with a change.
	loggedAs := func(change string) string {
		id := uuid.NewString()
		cortex.SQL(facts.Identity, `
			WITH access AS (
				INSERT INTO pii_access_log SELECT copy.* FROM pii_access_log original,
					jsonb_populate_record(original, jsonb_build_object('id', $1::uuid, `+change+`)) AS copy
				WHERE original.id = $2 RETURNING tenant_id, id
			) INSERT INTO pii_access_subjects (tenant_id, access_id, person_id) SELECT tenant_id, id, $3 FROM access`,
			id, request, ana)
		return id
	}

	require.Empty(t, ask(cortex.Admin, ana, loggedAs(`'created_at', now() - interval '50 minutes'`), nil).Codes())
	for name, answer := range map[string]e2e.Response{
		"another person":   ask(cortex.Admin, bruno, request, nil),
		"an invented id":   ask(cortex.Admin, ana, uuid.NewString(), nil),
		"another caller's": ask(cortex.Admin, ana, loggedAs(`'actor_id', gen_random_uuid()`), nil),
		"a listing's":      ask(cortex.Admin, ana, loggedAs(`'operation', 'list'`), nil),
		"an old one":       ask(cortex.Admin, ana, loggedAs(`'created_at', now() - interval '61 minutes'`), nil),
	} {
		require.Equal(t, []string{"CONFLICT"}, answer.Codes(), name)
	}
	require.Equal(t, []string{"FORBIDDEN"}, ask(cortex.Viewer, ana, request, nil).Codes())
	require.Equal(t, "null", ask(cortex.Other.Admin, ana, request, nil).Get("data.subjectAccess").Raw)

	for _, cursor := range []string{
		`nonsense`,
		`{"Place": 99, "Table": "attributes", "Key": ["x"]}`,
		`{"Place": 1, "Table": "attributes", "Key": ["') OR true --"]}`,
		`{"Place": 1, "Table": "attributes", "Key": ["a", "b"]}`,
	} {
		answer := ask(cortex.Admin, ana, request, base64.RawURLEncoding.EncodeToString([]byte(cursor)))
		require.Equal(t, []string{"BAD_INPUT"}, answer.Codes(), cursor)
	}

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "a mesma pessoa")`, ana, bruno))
	require.Equal(t, []string{"CONFLICT"}, ask(cortex.Admin, ana, request, nil).Codes())
}
