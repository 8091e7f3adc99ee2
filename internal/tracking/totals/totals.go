// Package totals keeps the daily totals that the reports read.
//
// Each session and each submission is counted by a pure function, and the result is stored beside it. When anything
// that it depends on changes, it is counted again: the stored result is subtracted, and the new one is added.
//
// attribution.go decides which campaign gets the credit, and outcomes.go what happened to the forms of a session.
// [Counter] is the worker. visits.go and submissions.go load and store what it counts.
package totals

import "cortex/internal/tracking/labels"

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

// Cut is a way of splitting the funnel. Its labels are a campaign's source, medium and name if it has a
// touch, and then the field's value if it has a field. Null in their place stands for "other".
type Cut struct {
	Touch Touch
	Field string
}

func (c Cut) String() string { return string(c.Touch) + ":" + c.Field }

// FormsCut is the cut of form health. Its labels are a form and a field, which is empty for the whole form.
// Null stands for other forms, or for other fields.
const FormsCut = "forms"

// Campaign is where somebody came from. The zero one is direct.
type Campaign struct {
	Source string `json:"s,omitempty"`
	Medium string `json:"m,omitempty"`
	Name   string `json:"n,omitempty"`
}

func (c Campaign) isDirect() bool { return c == Campaign{} }

func (c Campaign) label() labels.Label { return labels.Campaign(c.Source, c.Medium, c.Name) }
