// Package totals keeps the daily totals that the reports read.
//
// Each session and each submission is counted by a pure function, and the result is stored beside it. When anything
// that it depends on changes, it is counted again: the stored result is subtracted, and the new one is added.
//
// credit.go decides what a person's submissions count as, by the rule of package attribution, and outcomes.go what
// happened to the forms of a session. [Counter] is the worker. visits.go and submissions.go load and store what it
// counts, and steps.go keeps the index by which the list finds a figure's people. [Credits] reads what it stored.
package totals

import "slices"

// Metric is what is counted.
type Metric string

// The steps of the funnel. Visits and form views count sessions.
const (
	Visits      Metric = "visits"
	FormViews   Metric = "form_views"
	Submissions Metric = "submissions"
	People      Metric = "people"
	Enrolments  Metric = "enrolments"
)

// The steps that a CRM reports. Each counts people, once. The first three count those who got at least that far.
const (
	Contacted   Metric = "contacted"
	Qualified   Metric = "qualified"
	Negotiating Metric = "negotiating"
	Lost        Metric = "lost"
)

// Stages are those steps, in order.
var Stages = []Metric{Contacted, Qualified, Negotiating, Lost}

// Basis says on which day, and under which credit, the steps that follow a person's first submission are counted.
type Basis string

// The bases.
const (
	// Period counts each step when it happened.
	Period Basis = "period"
	// Cohort counts it with the person's first submission.
	Cohort Basis = "cohort"
)

// On returns the metric under which a step is stored for a basis.
func (m Metric) On(basis Basis) Metric {
	comesLater := m == Enrolments || m == Revenue || slices.Contains(Stages, m)
	if basis == Cohort && comesLater {
		return "cohort_" + m
	}
	return m
}

// Revenue is the centavos of the enrolments that stand. It is cut as the steps are.
const Revenue Metric = "revenue"

// What happens to a form, and to each of its fields, in a session. An error's metric is [ErrorPrefix] and its code.
const (
	Seen    Metric = "seen"
	Started Metric = "started"
	Sent    Metric = "sent"

	Filled  Metric = "filled"
	Invalid Metric = "invalid"
	// LeftAfter is the last field that was touched by somebody who never sent the form.
	LeftAfter Metric = "left_after"

	ErrorPrefix = "error "
)

// Touch says which of a person's campaigns gets the credit.
type Touch string

// The touches.
const (
	FirstTouch Touch = "first"
	LastTouch  Touch = "last"
)

// Detail is how far below the campaign a cut goes.
//
// Such a cut holds only what has that detail. The rest is what its parent has more than it. So totals that were
// counted without the detail, or whose label was rejected or erased, need no rows in it, and a level always adds up.
type Detail string

// The details.
const (
	AdDetail      Detail = "/ad"
	KeywordDetail Detail = "/keyword"
)

// Cut is a way of splitting the funnel. Its labels are, in this order:
//
//   - with a touch, a source, a medium and a campaign
//   - with either detail, the campaign's id and an ad
//   - with [KeywordDetail], a keyword
//   - with a field, its value
//
// Null in the place of the campaign's three, or of the value, stands for "other".
type Cut struct {
	Touch  Touch
	Detail Detail
	Field  string
}

func (c Cut) String() string { return string(c.Touch) + string(c.Detail) + ":" + c.Field }

// FormsCut is the cut of form health. Its labels are a form and a field, which is empty for the whole form.
// Null stands for other forms, or for other fields.
const FormsCut = "forms"
