package journey

import "cortex/internal/platform/page"

// mark is a value under a key of one of a submission's jsonb columns. The table submission_marks lists who has each.
type mark struct{ column, key, value string }

// pageOfSubmissions cuts a page from those that pass the filter. If that names a
// campaign or a field's value, it follows the value's marks, so an old or rare one costs no more than any other.
func (f Filter) pageOfSubmissions(request page.Request) clause {
	request = request.Before(f.Period.To)
	return func(q query) query {
		m, rest := f.narrowest()
		if m == nil {
			return q.Apply(f.submissions, request.Of("submitted_at", "id"))
		}
		return q.Join("JOIN (SELECT submission_id AS marked_id, submitted_at AS marked_at FROM submission_marks WHERE mark = mark(?, ?, ?)) marks",
			m.column, m.key, m.value).
			JoinOn("marked_id = submission.id").
			Apply(rest.submissions, f.Period.overlaps("marked_at", "marked_at"), request.Of("marked_at", "marked_id"))
	}
}

// narrowest returns the mark that the fewest submissions are likely to have, if the filter has any, and the filter's other conditions.
func (f Filter) narrowest() (*mark, Filter) {
	if field := f.Field; field.Equals != nil && f.Campaign.ID == "" && f.Campaign.Name == "" {
		f.Field = Value{}
		return &mark{"business_fields", field.Key, *field.Equals}, f
	}
	c := &f.Campaign
	for _, part := range []struct {
		key   string
		value *string
	}{{"id", &c.ID}, {"name", &c.Name}, {"content", &c.Content}, {"term", &c.Term}, {"source", &c.Source}, {"medium", &c.Medium}} {
		if value := *part.value; value != "" {
			*part.value = ""
			return &mark{"campaign", part.key, value}, f
		}
	}
	return nil, f
}
