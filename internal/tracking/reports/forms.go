package reports

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/totals"
)

// maxFields is how many of a form's fields are listed.
const maxFields = 100

// Health is how the forms did.
type Health struct {
	// Forms has the silent ones first, and then the most seen.
	Forms []*Form
	// FormsLeftOut is how many more forms there were.
	FormsLeftOut int
	// Other is the sum of the forms that were counted under no name of their own, or nil if there are none.
	Other *Form
}

// Form is how one form of a property did. Every figure counts visits.
type Form struct {
	PropertyID          uuid.UUID
	PropertyName, Name  string
	Seen, Started, Sent int
	// Fields are in order of how often they were filled, which is usually that of the page.
	Fields []Field
	// OtherFields is the sum of the fields that have no rows of their own or are too many to list, or nil.
	OtherFields *Field
	Errors      []Error
	// SilentSince is the day of its last submission, if it is still seen and has stopped getting any.
	SilentSince civil.Day
}

// Field is one field of a form.
type Field struct {
	Key                        string
	Filled, Invalid, LeftAfter int
}

func (f *Field) add(more Field) {
	f.Filled += more.Filled
	f.Invalid += more.Invalid
	f.LeftAfter += more.LeftAfter
}

// Error is one way in which sending failed.
type Error struct {
	Code  string
	Count int
}

type formKey struct {
	property uuid.UUID
	name     string
}

// formTotal is one figure of a form or of a field. A nil form or field is "other".
type formTotal struct {
	PropertyID   uuid.UUID
	PropertyName string
	Form, Field  *string
	Metric       totals.Metric
	Count        int
}

// ReadFormHealth reports on the forms that were seen in the scope.
func ReadFormHealth(ctx context.Context, tx *postgres.Tx, scope Scope) (*Health, error) {
	if err := scope.check(); err != nil {
		return nil, err
	}
	var rows []formTotal
	err := scope.selectTotals(tx, totals.FormsCut).
		ColumnExpr("property_id, labels->>0 AS form, labels->>1 AS field, metric, sum(count)::bigint AS count").
		ColumnExpr(propertyNameColumn).
		GroupExpr("property_id, form, field, metric").
		Having("sum(count) > 0").
		OrderExpr("property_id, form, field, metric").
		Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("read form health: %w", err)
	}
	silent, err := silentForms(ctx, tx, scope.Property)
	if err != nil {
		return nil, err
	}
	return newHealth(rows, silent), nil
}

// newHealth takes the rows in order of property, form and field.
func newHealth(rows []formTotal, silent map[formKey]civil.Day) *Health {
	var (
		forms []*Form
		other *Form
		byKey = map[formKey]*Form{}
	)
	for _, row := range rows {
		if row.Form == nil {
			if other == nil {
				other = &Form{}
			}
			other.add(row)
			continue
		}
		key := formKey{property: row.PropertyID, name: *row.Form}
		form := byKey[key]
		if form == nil {
			form = &Form{
				PropertyID:   key.property,
				PropertyName: row.PropertyName,
				Name:         key.name,
				SilentSince:  silent[key],
			}
			byKey[key] = form
			forms = append(forms, form)
		}
		form.add(row)
	}
	slices.SortStableFunc(forms, func(a, b *Form) int {
		return cmp.Or(cmp.Compare(b.SilentSince, a.SilentSince), cmp.Compare(b.Seen, a.Seen))
	})
	listed := forms[:min(len(forms), maxRows)]
	for _, form := range listed {
		form.keepMostFilledFields()
	}
	return &Health{Forms: listed, FormsLeftOut: len(forms) - len(listed), Other: other}
}

// add takes the rows in order of field.
func (f *Form) add(row formTotal) {
	if code, ok := strings.CutPrefix(string(row.Metric), totals.ErrorPrefix); ok {
		f.addErrors(code, row.Count)
		return
	}
	switch row.Metric {
	case totals.Seen:
		f.Seen += row.Count
	case totals.Started:
		f.Started += row.Count
	case totals.Sent:
		f.Sent += row.Count
	case totals.Filled:
		f.field(row.Field).Filled += row.Count
	case totals.Invalid:
		f.field(row.Field).Invalid += row.Count
	case totals.LeftAfter:
		f.field(row.Field).LeftAfter += row.Count
	default: // The funnel's steps are in other cuts.
	}
}

func (f *Form) addErrors(code string, count int) {
	if i := slices.IndexFunc(f.Errors, func(e Error) bool { return e.Code == code }); i >= 0 {
		f.Errors[i].Count += count
	} else {
		f.Errors = append(f.Errors, Error{Code: code, Count: count})
	}
}

// field returns the latest field if it has this key, and otherwise adds one. A nil key is the other fields.
func (f *Form) field(key *string) *Field {
	if key == nil {
		if f.OtherFields == nil {
			f.OtherFields = &Field{}
		}
		return f.OtherFields
	}
	if len(f.Fields) == 0 || f.Fields[len(f.Fields)-1].Key != *key {
		f.Fields = append(f.Fields, Field{Key: *key})
	}
	return &f.Fields[len(f.Fields)-1]
}

// keepMostFilledFields sorts the fields, and adds those past [maxFields] to the other fields.
func (f *Form) keepMostFilledFields() {
	slices.SortStableFunc(f.Fields, func(a, b Field) int { return b.Filled - a.Filled })
	kept := min(len(f.Fields), maxFields)
	for _, field := range f.Fields[kept:] {
		f.field(nil).add(field)
	}
	f.Fields = f.Fields[:kept]
}
