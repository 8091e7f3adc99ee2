package postgres

import (
	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/schema"
)

// Args gives a statement's parameters by name. Pass it as the only argument:
//
//	tx.NewRaw(`SELECT id FROM leads WHERE person_id = ?person_id`, postgres.Args{"person_id": person})
//
// A name that it lacks stays in the statement, which the server then refuses.
type Args map[string]any

// AppendNamedArg implements [schema.NamedArgAppender].
func (a Args) AppendNamedArg(gen schema.QueryGen, query []byte, name string) ([]byte, bool) {
	value, found := a[name]
	if !found {
		return query, false
	}
	return gen.AppendQuery(query, "?", value), true
}

// IDs returns ids as an array parameter of a statement. It is never NULL, which is how a nil slice would be sent.
func IDs(list []uuid.UUID) *pgdialect.ArrayValue {
	return pgdialect.Array(append([]uuid.UUID{}, list...))
}
