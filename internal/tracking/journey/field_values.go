package journey

import (
	"context"
	"slices"
	"strings"

	"github.com/uptrace/bun"

	"cortex/internal/platform/lists"
)

// FieldValues asks for any of some distinct values of a business field. With none, any value will do.
type FieldValues struct {
	Key    string
	Values []string
}

func (f FieldValues) condition(q query) query {
	if len(f.Values) == 0 {
		return q.Where("? IS NOT NULL", BusinessFields.valueOf(f.Key))
	}
	return q.Where("? IN (?)", BusinessFields.valueOf(f.Key), bun.List(f.Values))
}

// marked selects the ids and times of the submissions that have one of the values. Each part is in the order of the
// list, so the server merges them and reads no further than a page needs.
func (f FieldValues) marked(q query) query {
	return unionAll(lists.Map(f.Values, func(value string) query {
		return subquery(q, "submission_marks").
			ColumnExpr("submission_id AS marked_id, submitted_at AS marked_at").
			Where("mark = mark('business_fields', ?, ?)", f.Key, value).
			OrderExpr("submitted_at DESC, submission_id DESC")
	}))
}

// firstFieldValues returns the filter's first field that has values, and its other conditions. The field is nil if
// there is none.
func (f Filter) firstFieldValues() (*FieldValues, Filter) {
	at := slices.IndexFunc(f.Fields, func(field FieldValues) bool { return len(field.Values) > 0 })
	if at < 0 {
		return nil, f
	}
	rest := f
	rest.Fields = slices.Concat(f.Fields[:at], f.Fields[at+1:])
	return &f.Fields[at], rest
}

// resolveFields adds the other spellings of each value, so that letter case does not matter.
func (r Reader) resolveFields(ctx context.Context, filter Filter) (Filter, error) {
	filter.Fields = slices.Clone(filter.Fields)
	for i, field := range filter.Fields {
		if len(field.Values) == 0 {
			continue
		}
		known, err := r.FieldValues(ctx, field.Key)
		if err != nil {
			return Filter{}, err
		}
		filter.Fields[i].Values = withOtherSpellings(field.Values, known)
	}
	return filter, nil
}

// maxSpellings bounds a query's size, since anybody who has a page's key can invent spellings.
const maxSpellings = 200

func withOtherSpellings(wanted, known []string) []string {
	values := slices.Clone(wanted)
	for _, spelling := range known {
		isWanted := slices.ContainsFunc(wanted, func(value string) bool { return strings.EqualFold(value, spelling) })
		if isWanted && !slices.Contains(wanted, spelling) && len(values) < maxSpellings {
			values = append(values, spelling)
		}
	}
	return values
}

func (f Filter) hasFieldConditions() bool { return f.Field.Key != "" || len(f.Fields) > 0 }
