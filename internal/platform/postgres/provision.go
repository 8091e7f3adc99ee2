package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// group names the role that a service's migrations grant to. Its members may also
// take, but do not inherit, the role of that name with allTenants after it.
func group(schema string) string { return "cortex_" + schema }

const allTenants = "_all"

// Provision creates, where they are missing, the database and the user that a
// service's URL names, and lets only that user connect to it. The user owns
// nothing: its rights come from its group.
//
// It returns the administrator's way into that database.
func Provision(ctx context.Context, adminURL, serviceURL, schema string) (*pgx.ConnConfig, error) {
	admin, err := pgx.ParseConfig(adminURL)
	if err != nil {
		return nil, fmt.Errorf("administrator's database URL: %w", err)
	}
	service, err := pgx.ParseConfig(serviceURL)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	if service.Database == "" || service.User == admin.User {
		return nil, errors.New("the service's URL must name a database, and a user other than the administrator")
	}

	admin.ConnectTimeout = cmp.Or(admin.ConnectTimeout, defaultConnectTimeout)
	conn, err := pgx.ConnectConfig(ctx, admin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close(ctx) }()

	// Roles belong to the whole server, so concurrent runs take turns. Closing the connection unlocks.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtextextended('cortex provision', 0))`); err != nil {
		return nil, err
	}
	// The server writes each statement, because DDL takes no parameters and it knows best how to quote.
	for _, step := range []string{
		`SELECT format('CREATE ROLE %I LOGIN PASSWORD %L', login, password) FROM wanted WHERE to_regrole(quote_ident(login)) IS NULL`,
		`SELECT format('CREATE ROLE %1$I NOINHERIT; CREATE ROLE %2$I ROLE %1$I', grp, across) FROM wanted WHERE to_regrole(grp) IS NULL`,
		`SELECT format('GRANT %I TO %I', grp, login) FROM wanted WHERE NOT pg_has_role(login, grp, 'MEMBER')`,
		`SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING UTF8', db) FROM wanted WHERE db NOT IN (SELECT datname FROM pg_database)`,
		`SELECT format('REVOKE ALL ON DATABASE %1$I FROM PUBLIC; GRANT CONNECT ON DATABASE %1$I TO %2$I', db, login) FROM wanted`,
	} {
		var statement string
		err := conn.QueryRow(ctx, `WITH wanted (login, password, grp, across, db) AS (VALUES ($1, $2, $3, $4, $5)) `+step,
			service.User, service.Password, group(schema), group(schema)+allTenants, service.Database).Scan(&statement)
		if errors.Is(err, pgx.ErrNoRows) {
			continue
		}
		if err == nil {
			_, err = conn.Exec(ctx, statement)
		}
		if err != nil {
			return nil, fmt.Errorf("create database %s and its user: %w", service.Database, err)
		}
	}

	admin.Database = service.Database
	return admin, nil
}
