package postgres

import (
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
