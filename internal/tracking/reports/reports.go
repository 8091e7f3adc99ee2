// Package reports answers from the daily totals and nothing else, so a report costs the same however much traffic
// there was. [ReadFunnel] and [ReadFormHealth] are the two reports, and csv.go writes them as files.
package reports

import (
	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

const (
	maxDays = 3660
	// maxRows is for the groups that traffic can add to at will.
	maxRows = 1000
)

// Scope is what a report covers.
type Scope struct {
	// From and To are both included.
	From, To civil.Day
	// Property is nil for all of them.
	Property *uuid.UUID
}

func (s Scope) check() error {
	// Days compare as text, so a year stands for the moment before its first day.
	isInRange := s.From >= "2000" && s.To <= "2200"
	if !isInRange || s.To < s.From || s.From.Add(maxDays) <= s.To {
		return fault.BadInput.Because("bad_period", "a report is of 1 to %d days, from 2000 to 2199", maxDays)
	}
	return nil
}

// selectTotals starts a query on the scope's totals in some cuts. See [totals.Cut] for what their labels are.
func (s Scope) selectTotals(tx *postgres.Tx, cuts ...string) *bun.SelectQuery {
	query := tx.NewSelect().
		Table("daily_totals").
		Where("cut IN (?)", bun.List(cuts)).
		Where("day BETWEEN ? AND ?", s.From, s.To)
	if s.Property != nil {
		query = query.Where("property_id = ?", *s.Property)
	}
	return query
}

const propertyNameColumn = `(SELECT name FROM properties WHERE id = property_id) AS property_name`
