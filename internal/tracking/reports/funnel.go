package reports

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// Grouping is what a funnel's rows are.
type Grouping string

// The groupings.
const (
	ByDay      Grouping = "day"
	ByProperty Grouping = "property"
	ByCampaign Grouping = "campaign"
	ByField    Grouping = "field"
)

// Question says which funnel to read.
type Question struct {
	Scope

	By Grouping
	// Touch matters only to [ByCampaign].
	Touch totals.Touch
	// Field, if set, narrows the funnel to what has that business field. Value narrows it to one value of the field.
	Field string
	Value *string
}

// CountsVisits is false for a question with a business field, since a visit has none.
func (q Question) CountsVisits() bool { return q.Field == "" }

// cut returns the part of the totals that is split as the question needs.
func (q Question) cut() string {
	cut := totals.Cut{Field: q.Field}
	if q.By == ByCampaign {
		cut.Touch = q.Touch
	}
	return cut.String()
}

// Counts are the steps of the funnel, and the revenue of its enrolments.
type Counts struct {
	Visits, FormViews, Submissions, People, Enrolments int

	Revenue money.Decimal
}

func (c *Counts) add(more Counts) {
	c.Visits += more.Visits
	c.FormViews += more.FormViews
	c.Submissions += more.Submissions
	c.People += more.People
	c.Enrolments += more.Enrolments
	c.Revenue += more.Revenue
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

// funnelSteps are the metrics of [Counts], each named as its column.
var funnelSteps = []totals.Metric{
	totals.Visits, totals.FormViews, totals.Submissions, totals.People, totals.Enrolments, totals.Revenue,
}

// groupings has, for each grouping, its columns of a [groupTotals] and its GROUP BY clause.
var groupings = map[Grouping]struct{ columns, groupBy string }{
	ByDay: {
		columns: `day`,
		groupBy: `day`,
	},
	ByProperty: {
		columns: `property_id, ` + propertyNameColumn,
		groupBy: `property_id`,
	},
	ByCampaign: {
		columns: `labels->>0 AS source, labels->>1 AS medium, labels->>2 AS campaign, labels->>0 IS NULL AS is_other`,
		groupBy: `source, medium, campaign`,
	},
	// Values that differ only in case are one group, shown in its most frequent spelling.
	ByField: {
		columns: `mode() WITHIN GROUP (ORDER BY (labels->>0) COLLATE "C") AS value,
			lower(labels->>0) IS NULL AS is_other`,
		groupBy: `lower(labels->>0)`,
	},
}

// fieldValue is the business field's value in a cut that has one, where it is the last label.
const fieldValue = `labels->>-1`

// ReadFunnel lists days in order and with no gaps, and other groups with the most enrolments first.
func ReadFunnel(ctx context.Context, tx *postgres.Tx, q Question) (*Funnel, error) {
	if q.Field == "" && (q.By == ByField || q.Value != nil) {
		return nil, fault.BadInput.Errorf("say which business field, in fieldKey")
	}
	if err := q.check(); err != nil {
		return nil, err
	}

	var groups []groupTotals
	if err := q.selectGroups(tx).Scan(ctx, &groups); err != nil {
		return nil, fmt.Errorf("read the funnel: %w", err)
	}
	funnel := newFunnel(q, groups)
	if q.Value != nil {
		hasOther, err := q.selectTotals(tx, q.cut()).Where(fieldValue + " IS NULL AND count > 0").Exists(ctx)
		if err != nil {
			return nil, fmt.Errorf("look for other values: %w", err)
		}
		funnel.ValueMayBeInOther = hasOther
	}
	return funnel, nil
}

// selectGroups returns rows of [groupTotals], the largest first.
func (q Question) selectGroups(tx *postgres.Tx) *bun.SelectQuery {
	grouping := groupings[q.By]
	query := q.selectTotals(tx, q.cut()).
		ColumnExpr(grouping.columns).
		GroupExpr(grouping.groupBy).
		Having("sum(count) > 0").
		OrderExpr("enrolments DESC, people DESC, submissions DESC, visits DESC, " + grouping.groupBy)
	for _, step := range funnelSteps {
		const sumOfStep = "coalesce(sum(count) FILTER (WHERE metric = ?), 0)::bigint AS ?"
		query = query.ColumnExpr(sumOfStep, step, bun.Ident(step))
	}
	if q.Value != nil {
		query = query.Where("lower("+fieldValue+") = lower(?)", *q.Value)
	}
	return query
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

// everyDay returns a row for each day of the scope, in order. A day that counted nothing has an empty one.
func everyDay(scope Scope, counted []Row) []Row {
	counts := make(map[civil.Day]Counts, len(counted))
	for _, row := range counted {
		counts[row.Day] = row.Counts
	}
	var rows []Row
	for day := scope.From; day <= scope.To; day = day.Add(1) {
		rows = append(rows, Row{Day: day, Counts: counts[day]})
	}
	return rows
}
