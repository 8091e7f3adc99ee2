// Package erasure is how a service forgets somebody: it clears their rows, leaves
// tombstones so that no late fact brings them back, sweeps its outbox and dead
// letters, and reports what went.
package erasure

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"cortex/internal/platform/postgres"
)

// Counts are rows or messages, by table or queue.
type Counts map[string]int64

// Place is some rows of a table. Its condition may name the fields of a subject, as ?field.
type Place struct {
	Table, Where string
	// Blank is a SET clause, for rows that stay without their values.
	Blank string
}

// Places are all that a service holds on a subject, in an order in which they can be deleted.
// One list serves the preview, the access request and the erasure, so the three cannot disagree.
type Places []Place

// Count returns what [Places.Clear] would.
func (all Places) Count(ctx context.Context, tx *postgres.Tx, subject any) (Counts, error) {
	counts := Counts{}
	for _, p := range all {
		var rows int64
		if err := tx.NewRaw(`SELECT count(*) FROM `+p.Table+` WHERE `+p.Where, subject).Scan(ctx, &rows); err != nil {
			return nil, fmt.Errorf("count %s: %w", p.Table, err)
		}
		counts.Add(p.Table, rows)
	}
	return counts, nil
}

// Clear deletes or blanks the subject's rows.
func (all Places) Clear(ctx context.Context, tx *postgres.Tx, subject any) (Counts, error) {
	counts := Counts{}
	for _, p := range all {
		statement := `DELETE FROM ` + p.Table
		if p.Blank != "" {
			statement = `UPDATE ` + p.Table + ` SET ` + p.Blank
		}
		rows, err := tx.Affected(ctx, statement+` WHERE `+p.Where, subject)
		if err != nil {
			return nil, fmt.Errorf("clear %s: %w", p.Table, err)
		}
		counts.Add(p.Table, rows)
	}
	return counts, nil
}

// Holding is one of the [Counts].
type Holding struct {
	Place string
	Rows  int
}

// List returns the counts by place.
func (c Counts) List() (holdings []*Holding) {
	for _, place := range slices.Sorted(maps.Keys(c)) {
		holdings = append(holdings, &Holding{place, int(c[place])})
	}
	return holdings
}

// Add leaves out a place that held nothing.
func (c Counts) Add(place string, rows int64) {
	if rows > 0 {
		c[place] += rows
	}
}
