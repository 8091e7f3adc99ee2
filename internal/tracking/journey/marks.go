package journey

import (
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// mark is one value under one key of a submission's campaign or business fields. The table submission_marks is an
// index of them: for each mark it lists the submissions that have it, by time.
type mark struct {
	column string
	key    string
	value  string
}

const joinMarks = `
	JOIN (
		SELECT submission_id AS marked_id, submitted_at AS marked_at
		FROM submission_marks
		WHERE mark = mark(?column, ?key, ?value)
	) marks`

// pageOfSubmissions cuts a page from those that pass the filter. If that names a campaign or a field's value, it
// follows the value's marks, so an old or rare one costs no more than any other.
func (f Filter) pageOfSubmissions(request page.Request) clause {
	request = request.Before(f.Period.To)
	return func(q query) query {
		rarest, rest := f.rarestMark()
		if rarest == nil {
			return q.Apply(f.submissions, request.Of("submitted_at", "id"))
		}
		return q.Join(joinMarks, postgres.Args{"column": rarest.column, "key": rarest.key, "value": rarest.value}).
			JoinOn("marked_id = submission.id").
			Apply(rest.submissions, f.Period.contains("marked_at"), request.Of("marked_at", "marked_id"))
	}
}

// rarestMark returns the filter's mark that the fewest submissions are likely to have, and its other conditions.
// The mark is nil if the filter has none.
func (f Filter) rarestMark() (*mark, Filter) {
	rest := f
	namesOneCampaign := f.Campaign.ID != "" || f.Campaign.Name != ""
	if f.Field.Equals != nil && !namesOneCampaign {
		rest.Field = Value{}
		return &mark{column: "business_fields", key: f.Field.Key, value: *f.Field.Equals}, rest
	}

	rarestFirst := []struct {
		key   string
		value *string
	}{
		{key: "id", value: &rest.Campaign.ID},
		{key: "name", value: &rest.Campaign.Name},
		{key: "content", value: &rest.Campaign.Content},
		{key: "term", value: &rest.Campaign.Term},
		{key: "source", value: &rest.Campaign.Source},
		{key: "medium", value: &rest.Campaign.Medium},
	}
	for _, part := range rarestFirst {
		if *part.value != "" {
			rarest := &mark{column: "campaign", key: part.key, value: *part.value}
			*part.value = ""
			return rarest, rest
		}
	}
	return nil, f
}
