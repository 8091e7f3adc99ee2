package erasure

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/uptrace/bun"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// A part ends with the row that reaches either of these.
const (
	partRows  = 2000
	partBytes = 1 << 20
)

var errBadCursor = fault.BadInput.Errorf("after is not a cursor: pass the `next` of the same service's previous part")

// Extent says how much of a subject's rows to read.
type Extent struct {
	after       string
	rows, bytes int
}

// Whole is every row at once.
var Whole = Extent{rows: math.MaxInt32, bytes: math.MaxInt32}

// PartAfter is the part that follows a [Part.Next], or the first part if that is empty.
func PartAfter(next string) Extent { return Extent{after: next, rows: partRows, bytes: partBytes} }

// IsFirst reports whether the extent starts at the first row.
func (e Extent) IsFirst() bool { return e.after == "" }

// Part is some or all of a subject's rows.
type Part struct {
	// Tables holds a []json.RawMessage for each table that the part reached, even if it is empty.
	Tables map[string]any
	// Next continues after this part. It is empty in the last one.
	Next string
}

// JSON returns the tables as one object.
func (p Part) JSON() (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // it could make the text six times as long
	if err := encoder.Encode(p.Tables); err != nil {
		return nil, fmt.Errorf("encode the rows: %w", err)
	}
	return bytes.TrimSpace(text.Bytes()), nil
}

// Read returns the subject's rows, without the hashes and ciphertexts, which would tell a reader nothing.
//
// Rows are in the order of their primary keys, so a row that exists throughout is in exactly one part,
// whatever is added or deleted between the parts.
func (all Places) Read(ctx context.Context, tx *postgres.Tx, subject any, extent Extent) (Part, error) {
	from, err := all.parseCursor(extent.after)
	if err != nil {
		return Part{}, err
	}
	part := Part{Tables: map[string]any{}}
	for index := from.Place; index < len(all); index++ {
		place := all[index]
		rows, err := place.read(ctx, tx, subject, from.Key, extent)
		if err != nil {
			return Part{}, fmt.Errorf("read %s: %w", place.Table, err)
		}
		from.Key = nil

		texts, _ := part.Tables[place.Table].([]json.RawMessage) // two places may share a table
		texts = append(make([]json.RawMessage, 0, len(texts)+len(rows)), texts...)
		for _, row := range rows {
			texts = append(texts, row.Text)
			extent.rows--
			extent.bytes -= len(row.Text)
		}
		part.Tables[place.Table] = texts

		if extent.rows <= 0 || extent.bytes <= 0 {
			part.Next = cursor{Place: index, Table: place.Table, Key: rows[len(rows)-1].Key}.String()
			break
		}
	}
	return part, nil
}

type row struct {
	Text []byte
	Key  []string `bun:",array"`
}

// read returns the rows after a key, up to and including the one that fills the extent.
func (p Place) read(ctx context.Context, tx *postgres.Tx, subject any, after []string, extent Extent) ([]row, error) {
	// Row-level security has already fixed the tenant, so it is no part of the key.
	var columns struct {
		Key    []string `bun:",array"`
		Hidden []string `bun:",array"`
	}
	err := tx.NewRaw(`
		SELECT ARRAY(
			SELECT quote_ident(attname)
			FROM pg_index, unnest(indkey) WITH ORDINALITY AS key (attnum, position) JOIN pg_attribute USING (attnum)
			WHERE indrelid = ?table::regclass AND indisprimary AND attrelid = indrelid AND attname <> 'tenant_id'
			ORDER BY position
		) AS key, ARRAY(
			SELECT attname::text FROM pg_attribute
			WHERE attrelid = ?table::regclass
				AND (atttypid = 'bytea'::regtype OR attname = 'tenant_id' OR attname LIKE '%\_mark')
		) AS hidden`, postgres.Args{"table": p.Table}).Scan(ctx, &columns)
	if err != nil {
		return nil, fmt.Errorf("find its columns: %w", err)
	}
	if len(columns.Key) == 0 {
		return nil, errors.New("it has no primary key to page by")
	}

	key := bun.Safe(strings.Join(columns.Key, ", "))
	page := tx.NewSelect().Table(p.Table).Where(p.Where, subject).OrderExpr("?", key).Limit(int64(extent.rows))
	if len(after) > 0 {
		if len(after) != len(columns.Key) {
			return nil, errBadCursor
		}
		page = page.Where("(?) > (?)", key, bun.List(after))
	}
	var rows []row
	err = tx.NewRaw(
		`
		SELECT text, key FROM (
			SELECT encoded.*,
				row_number() OVER earlier AS position,
				sum(octet_length(encoded.text)) OVER earlier AS bytes
			FROM (?page) page, LATERAL (
				SELECT (to_jsonb(page.*) - ARRAY[?hidden]::text[])::text AS text, ARRAY[?key_texts] AS key OFFSET 0
			) encoded
			WINDOW earlier AS (ORDER BY ?key ROWS UNBOUNDED PRECEDING)
		) sized
		WHERE bytes - octet_length(text) < ?max_bytes
		ORDER BY position`,
		postgres.Args{
			"page":      page,
			"hidden":    bun.List(columns.Hidden),
			"key_texts": columnsOfPage(columns.Key, "::text"),
			"key":       columnsOfPage(columns.Key, ""),
			"max_bytes": extent.bytes,
		},
	).Scan(ctx, &rows)
	if len(after) > 0 && isDataException(err) {
		return nil, errBadCursor
	}
	return rows, err
}

func columnsOfPage(columns []string, cast string) bun.Safe {
	return bun.Safe("page." + strings.Join(columns, cast+", page.") + cast)
}

// isDataException reports whether a value did not suit its column's type.
func isDataException(err error) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(server.Code, "22")
}

// cursor is the last row of a part: its place in the list, and its primary key as text.
type cursor struct {
	Place int
	Table string
	Key   []string
}

func (c cursor) String() string {
	text, _ := json.Marshal(c) // it holds nothing that could fail
	return base64.RawURLEncoding.EncodeToString(text)
}

func (all Places) parseCursor(text string) (cursor, error) {
	var c cursor
	if text == "" {
		return c, nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(decoded, &c) != nil {
		return cursor{}, errBadCursor
	}
	if c.Place < 0 || c.Place >= len(all) || all[c.Place].Table != c.Table || len(c.Key) == 0 {
		return cursor{}, errBadCursor
	}
	return c, nil
}
