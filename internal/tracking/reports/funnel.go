// Package reports reads the daily totals, and nothing else: a report costs the same however much traffic there was.
package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

const (
	maxDays = 3660
	// maxRows is for the groups that traffic can add to at will.
	maxRows = 1000
)

// Scope is some days, both ends included, and one property or with nil all.
type Scope struct {
	From, To civil.Day
	Property *uuid.UUID
}

func (s Scope) check() error {
	if s.To < s.From || s.From < "2000" || s.To > "2200" || s.From.Add(maxDays) <= s.To {
		return fault.BadInput.Because("bad_period", "a report is of 1 to %d days, from 2000 to 2199", maxDays)
	}
	return nil
}

func (s Scope) of(tx *postgres.Tx, cut string) *bun.SelectQuery {
	return tx.NewSelect().
		Table("daily_totals").
		Where("cut = ? AND day BETWEEN ? AND ?", cut, s.From, s.To).
		Where("?0 IS NULL OR property_id = ?0", s.Property)
}

// Grouping is what a funnel's rows are.
type Grouping string

// The groupings.
const (
	ByDay      Grouping = "day"
	ByProperty Grouping = "property"
	ByCampaign Grouping = "campaign"
	ByField    Grouping = "field"
)

// Question is a funnel to draw. With a field, it counts only what has that field, or that value in it.
type Question struct {
	Scope

	By    Grouping
	Touch totals.Touch
	Field string
	Value *string
}

// Counts are the steps of the funnel. A visit has no business field, so a question with one counts none.
type Counts struct{ Visits, FormViews, Submissions, People, Enrolments int }

func (c *Counts) add(more Counts) {
	c.Visits += more.Visits
	c.FormViews += more.FormViews
	c.Submissions += more.Submissions
	c.People += more.People
	c.Enrolments += more.Enrolments
}

// Row is one group. Only its own grouping's members are set.
type Row struct {
	Counts

	Day                      civil.Day
	PropertyID               uuid.UUID
	PropertyName             string
	Source, Medium, Campaign string
	Value                    string
}

// Funnel is the answer. Its total is the sum of the rows, [Funnel.Other] and [Funnel.LeftOut].
type Funnel struct {
	Question

	Total Counts
	Rows  []Row
	// Other is what was counted under no campaign or value of its own, or nil if there is nothing.
	Other *Counts
	// LeftOut is the sum of the groups that were too many to list, and GroupsLeftOut is how many they are.
	LeftOut       Counts
	GroupsLeftOut int
	// ValueMayBeInOther says that the question names a value, and that some of its field's values count as "other".
	ValueMayBeInOther bool
}

// Draw lists days in order and with no gaps, and other groups with the most enrolments first.
func Draw(ctx context.Context, tx *postgres.Tx, q Question) (*Funnel, error) {
	if q.Field == "" && (q.By == ByField || q.Value != nil) {
		return nil, fault.BadInput.Errorf("say which business field, in fieldKey")
	}
	if err := q.check(); err != nil {
		return nil, err
	}
	cut := totals.Cut{Field: q.Field}
	if q.By == ByCampaign {
		cut.Touch = q.Touch
	}
	group := map[Grouping][2]string{
		ByDay:      {`day`, `day`},
		ByProperty: {`property_id, (SELECT name FROM properties WHERE id = property_id) AS property_name`, `property_id`},
		ByCampaign: {`labels->>0 AS source, labels->>1 AS medium, labels->>2 AS campaign,
			labels->>0 IS NULL AS is_other`, `1, 2, 3`},
		ByField: {`mode() WITHIN GROUP (ORDER BY (labels->>0) COLLATE "C") AS value,
			lower(labels->>0) IS NULL AS is_other`, `lower(labels->>0)`},
	}[q.By]
	query := q.of(tx, cut.String()).ColumnExpr(group[0]).Where("?0 IS NULL OR lower(labels->>-1) = lower(?0)", q.Value).
		GroupExpr(group[1]).
		Having("sum(count) > 0").OrderExpr("enrolments DESC, people DESC, submissions DESC, visits DESC, " + group[1])
	for _, step := range []totals.Metric{totals.Visits, totals.FormViews, totals.Submissions, totals.People, totals.Enrolments} {
		query = query.ColumnExpr(
			"coalesce(sum(count) FILTER (WHERE metric = ?), 0)::bigint AS ?",
			step,
			bun.Ident(step),
		)
	}
	var groups []groupTotals
	if err := query.Scan(ctx, &groups); err != nil {
		return nil, fmt.Errorf("read the funnel: %w", err)
	}
	funnel := newFunnel(q, groups)
	if q.Value != nil {
		hasOther, err := q.of(tx, cut.String()).Where("labels->>-1 IS NULL AND count > 0").Exists(ctx)
		if err != nil {
			return nil, fmt.Errorf("look for other values: %w", err)
		}
		funnel.ValueMayBeInOther = hasOther
	}
	return funnel, nil
}

// groupTotals is a row as it is read.
type groupTotals struct {
	Row

	IsOther bool
}

// newFunnel takes the groups with the largest first.
func newFunnel(q Question, groups []groupTotals) *Funnel {
	funnel := &Funnel{Question: q}
	for _, group := range groups {
		funnel.Total.add(group.Counts)
		switch {
		case group.IsOther:
			funnel.Other = &group.Counts
		case q.By != ByDay && len(funnel.Rows) == maxRows:
			funnel.LeftOut.add(group.Counts)
			funnel.GroupsLeftOut++
		default:
			funnel.Rows = append(funnel.Rows, group.Row)
		}
	}
	if q.By == ByDay {
		funnel.Rows = everyDay(q.Scope, funnel.Rows)
	}
	return funnel
}

func everyDay(scope Scope, counted []Row) (rows []Row) {
	slices.SortFunc(counted, func(a, b Row) int { return cmp.Compare(a.Day, b.Day) })
	for day := scope.From; day <= scope.To; day = day.Add(1) {
		if len(counted) > 0 && counted[0].Day == day {
			rows, counted = append(rows, counted[0]), counted[1:]
		} else {
			rows = append(rows, Row{Day: day})
		}
	}
	return rows
}
