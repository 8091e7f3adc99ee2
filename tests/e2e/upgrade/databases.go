package upgrade

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/migrations"
)

// endOfRows ends the rows of a COPY statement, as it does in a file for psql.
const endOfRows = "\\.\n"

// dumpDatabase returns a service's rows and sequences as plain SQL. It leaves the schema out, since the
// release's migrations build that. So the dump suits any version of PostgreSQL, and needs no pg_restore.
func dumpDatabase(t testing.TB, superuserURL, service string) string {
	t.Helper()
	conn := connect(t, superuserURL, service)
	var dump strings.Builder

	// A partitioned table is read through its parent, because the dates that chose its partitions will move.
	rows, _ := conn.Query(t.Context(), `
		SELECT quote_ident(relname), string_agg(quote_ident(attname), ', ' ORDER BY attnum)
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
		WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition
			AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		GROUP BY relname ORDER BY relname`)
	tables, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Name, Columns string }])
	require.NoError(t, err)
	for _, table := range tables {
		// The deletion is for the rows that a migration puts in.
		fmt.Fprintf(&dump, "DELETE FROM %[1]s;\nCOPY %[1]s (%[2]s) FROM stdin;\n", table.Name, table.Columns)
		statement := fmt.Sprintf(`COPY (SELECT %s FROM %s) TO stdout`, table.Columns, table.Name)
		_, err := conn.PgConn().CopyTo(t.Context(), &dump, statement)
		require.NoError(t, err, statement)
		dump.WriteString(endOfRows)
	}

	var sequences string
	require.NoError(t, conn.QueryRow(t.Context(), `
		SELECT string_agg(format(E'SELECT setval(%L, %s);\n', sequencename, last_value), '' ORDER BY sequencename)
		FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL`).Scan(&sequences))
	return dump.String() + sequences
}

// createOwner returns the URL of a new administrator who is no superuser, as on a managed server.
// Row-level security binds such an owner, so a migration that forgets this fails to see the old rows.
func createOwner(t testing.TB, superuserURL, name string) string {
	t.Helper()
	statement := `CREATE ROLE ` + pgx.Identifier{name}.Sanitize() + ` LOGIN CREATEDB CREATEROLE PASSWORD 'owner'`
	_, err := connect(t, superuserURL, "public").Exec(t.Context(), statement)
	require.NoError(t, err)

	owner, err := url.Parse(superuserURL)
	require.NoError(t, err)
	owner.User = url.UserPassword(name, "owner")
	return owner.String()
}

// restoreDatabase creates the database that serviceURL names, as the release left it.
func (f *fixture) restoreDatabase(superuserURL, ownerURL, serviceURL, service string) {
	t := f.t
	t.Helper()
	// The service's roles are shared with other tests on this server, so only the superuser may grant them.
	superuser, err := postgres.Provision(t.Context(), superuserURL, serviceURL, service)
	require.NoError(t, err)
	owner, err := pgx.ParseConfig(ownerURL)
	require.NoError(t, err)
	owner.Database = superuser.Database

	conn := connectWith(t, superuser, service)
	_, err = conn.Exec(t.Context(), fmt.Sprintf(`
		ALTER DATABASE %[1]s OWNER TO %[2]s;
		CREATE SCHEMA %[3]s AUTHORIZATION %[2]s`,
		pgx.Identifier{owner.Database}.Sanitize(), pgx.Identifier{owner.User}.Sanitize(), service))
	require.NoError(t, err)
	f.applyReleasedMigrations(owner, service)

	if service == facts.Tracking {
		_, err := conn.Exec(t.Context(), `SELECT make_event_partitions($1, $2)`,
			f.RecordedAt.AddDate(0, 0, -31), f.RecordedAt.AddDate(0, 3, 0))
		require.NoError(t, err)
	}
	load(t, conn, f.read(service+".sql"))
}

// applyReleasedMigrations runs the migrations that the release had. Another test proves that they are unchanged.
func (f *fixture) applyReleasedMigrations(owner *pgx.ConnConfig, service string) {
	t := f.t
	t.Helper()
	checksums, err := os.ReadFile(filepath.Join(releasesFolder, f.release, "migrations.sha256"))
	require.NoError(t, err)
	owner.RuntimeParams["search_path"] = service
	db := stdlib.OpenDB(*owner)
	defer db.Close()

	for _, folder := range []string{"platform", service} {
		released := fstest.MapFS{}
		for field := range strings.FieldsSeq(string(checksums)) {
			if name, ok := strings.CutPrefix(field, folder+"/"); ok {
				content, err := migrations.Files.ReadFile(field)
				require.NoError(t, err)
				released[name] = &fstest.MapFile{Data: content}
			}
		}
		versionTable := goose.WithTableName(folder + "_migrations")
		provider, err := goose.NewProvider(goose.DialectPostgres, db, released, versionTable)
		require.NoError(t, err)
		_, err = provider.Up(t.Context())
		require.NoError(t, err)
	}
}

// load runs a dump, with triggers and foreign keys off so that the order of its tables does not matter.
func load(t testing.TB, conn *pgx.Conn, dump string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), `SET session_replication_role = replica`)
	require.NoError(t, err)
	for dump != "" {
		var statement, rows string
		statement, dump, _ = strings.Cut(dump, "\n")
		if strings.HasPrefix(statement, "COPY ") {
			rows, dump, _ = strings.Cut(dump, endOfRows)
			_, err = conn.PgConn().CopyFrom(t.Context(), strings.NewReader(rows), statement)
		} else {
			_, err = conn.Exec(t.Context(), statement)
		}
		require.NoError(t, err, statement)
	}
}

func connect(t testing.TB, databaseURL, schema string) *pgx.Conn {
	t.Helper()
	config, err := pgx.ParseConfig(databaseURL)
	require.NoError(t, err)
	return connectWith(t, config, schema)
}

func connectWith(t testing.TB, config *pgx.ConnConfig, schema string) *pgx.Conn {
	t.Helper()
	config.RuntimeParams["search_path"] = schema
	conn, err := pgx.ConnectConfig(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(t.Context())) }) // The server may have stopped by then.
	return conn
}
