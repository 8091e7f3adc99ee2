// Package page cuts newest-first lists into pages by key, so a page costs the
// same however deep it is, and new rows shift nothing.
package page

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/fault"
)

// MaxSize is the most rows in a page.
const MaxSize = 200

// Cursor is a row's place in a list ordered by time, then id.
type Cursor struct {
	At time.Time
	ID uuid.UUID
}

// top comes before every row.
var top = Cursor{At: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), ID: uuid.Max}

// Request asks for the rows whose time and id are below After's.
type Request struct {
	Size  int
	After Cursor
}

// First asks for the top of a list.
func First(size int) Request { return Request{Size: size, After: top} }

// Parse reads the arguments of a Relay connection.
func Parse(first int, after *string) (Request, error) {
	switch {
	case first < 0:
		return Request{}, fault.BadInput.Errorf("first cannot be negative")
	case first > MaxSize:
		return Request{}, fault.LimitExceeded.Errorf("first is at most %d", MaxSize)
	case after == nil:
		return First(first), nil
	}
	cursor, isValid := parseCursor(*after)
	if !isValid {
		return Request{}, fault.BadInput.Errorf("after is not a cursor: pass a page's endCursor")
	}
	return Request{Size: first, After: cursor}, nil
}

// parseCursor is the reverse of [Cursor.String].
func parseCursor(text string) (cursor Cursor, isValid bool) {
	const idBytes, timeBytes = len(uuid.Nil), 8
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) != idBytes+timeBytes {
		return Cursor{}, false
	}
	micros := int64(binary.BigEndian.Uint64(raw[idBytes:])) //nolint:gosec // an overflow fails the check below
	at := time.UnixMicro(micros).UTC()
	return Cursor{At: at, ID: uuid.UUID(raw)}, at.Unix() >= 0 && at.Before(top.At)
}

// Before leaves out the rows from a time on, unless that is zero. A condition would leave out
// the same, but PostgreSQL would still walk the index down from the cursor.
func (r Request) Before(at time.Time) Request {
	if !at.IsZero() && !at.After(r.After.At) {
		r.After = Cursor{At: at}
	}
	return r
}

// Of orders a query by a time and an id, and cuts out the page. It fetches one
// row more, to learn whether another page follows.
func (r Request) Of(at, id bun.Ident) func(*bun.SelectQuery) *bun.SelectQuery {
	return func(q *bun.SelectQuery) *bun.SelectQuery {
		// The first condition follows from the second, but only it can rule out a partition or qualify for a partial
		// index.
		return q.Where("? <= ?", at, r.After.At).
			Where("(?, ?) < (?, ?)", at, id, r.After.At, r.After.ID).
			OrderExpr("? DESC, ? DESC", at, id).
			Limit(int64(r.Size) + 1)
	}
}

func (c Cursor) String() string {
	raw := binary.BigEndian.AppendUint64(c.ID[:], uint64(c.At.UnixMicro()))
	return base64.RawURLEncoding.EncodeToString(raw)
}

// Info says how to go on from a page.
type Info struct {
	HasNextPage bool
	EndCursor   *string
}

// Page is part of a list.
type Page[T any] struct {
	Nodes    []T
	PageInfo Info
}

// Row is something that can be listed.
type Row interface{ Cursor() Cursor }

// From makes a page of the rows fetched with [Request.Of], each as present turns it.
func From[R Row, T any](request Request, rows []R, present func(R) T) Page[T] {
	page := Page[T]{PageInfo: Info{HasNextPage: len(rows) > request.Size}}
	rows = rows[:min(len(rows), request.Size)]
	for _, row := range rows {
		page.Nodes = append(page.Nodes, present(row))
	}
	if len(rows) > 0 {
		page.PageInfo.EndCursor = new(rows[len(rows)-1].Cursor().String())
	}
	return page
}
