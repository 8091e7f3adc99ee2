package journey

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/page"
	"cortex/internal/platform/words"
)

// PersonConditions are about where a person stands now, as package standings has stored it. Each list holds
// alternatives, and an empty one is not applied.
type PersonConditions struct {
	// Stages are lanes' names, or a CRM's own words.
	Stages           []string
	Enrolled         *bool
	AnalyticsConsent []facts.ConsentState
	AdsConsent       []facts.ConsentState

	// stageMarks are those that the Stages stand for. [Reader.resolveStages] finds them.
	stageMarks []uuid.UUID
}

// columnValues is a condition on a column of standings, each of which has an index in the order of the list.
type columnValues struct {
	column bun.Ident
	values []any
}

// columns returns the conditions that are set, that which is likely to be the rarest first.
func (p PersonConditions) columns() []columnValues {
	var columns []columnValues
	if len(p.Stages) > 0 {
		marks := p.stageMarks
		if len(marks) == 0 {
			marks = []uuid.UUID{uuid.Nil} // Nobody is at those stages, and nobody has this mark.
		}
		columns = append(columns, columnValues{"standing.stage_mark", anyOf(marks)})
	}
	if p.Enrolled != nil {
		columns = append(columns, columnValues{"standing.is_enrolled", []any{*p.Enrolled}})
	}
	if len(p.AdsConsent) > 0 {
		columns = append(columns, columnValues{"standing.ads_consent", anyOf(p.AdsConsent)})
	}
	if len(p.AnalyticsConsent) > 0 {
		columns = append(columns, columnValues{"standing.analytics_consent", anyOf(p.AnalyticsConsent)})
	}
	return columns
}

func anyOf[T any](values []T) []any { return lists.Map(values, func(value T) any { return value }) }

func (p PersonConditions) isSet() bool { return len(p.columns()) > 0 }

// conditions narrows a query on standings.
func (p PersonConditions) conditions(q query) query {
	for _, c := range p.columns() {
		q = q.Where("? IN (?)", c.column, bun.List(c.values))
	}
	return q
}

// holdFor keeps the rows whose person, which an SQL expression gives, meets the conditions.
func (p PersonConditions) holdFor(person bun.Safe) clause {
	return func(q query) query {
		if !p.isSet() {
			return q
		}
		own := subquery(q, standingsTable).Where("standing.person_id = ?", person)
		return q.Where("EXISTS (?)", own.Apply(p.conditions))
	}
}

// pageOfLatestSubmissions follows the index of one condition, for each of its values, so a stage that nobody has
// reached for a year costs no more than any other.
func (p PersonConditions) pageOfLatestSubmissions(request page.Request) clause {
	return func(q query) query {
		followed := p.columns()[0]
		onPage := request.Of("submitted_at", "submission_id")
		parts := lists.Map(followed.values, func(value any) query {
			return subquery(q, standingsTable).
				ColumnExpr("submission_id AS marked_id, submitted_at AS marked_at").
				Where("? = ?", followed.column, value).
				Apply(p.conditions, onPage)
		})
		return q.Join("JOIN (?) marks ON marked_id = submission.id", unionAll(parts)).
			Where("submission.person_id IS NOT NULL").
			Apply(request.Of("marked_at", "marked_id"))
	}
}

// resolveStages ignores letter case and accents.
func (r Reader) resolveStages(ctx context.Context, filter Filter) (Filter, error) {
	if len(filter.Person.Stages) == 0 {
		return filter, nil
	}
	inUse, err := r.stagesInUse(ctx)
	if err != nil {
		return Filter{}, err
	}
	wanted := lists.Map(filter.Person.Stages, foldStage)
	filter.Person.stageMarks = nil
	for _, stage := range inUse {
		if slices.Contains(wanted, foldStage(stage.Name)) || slices.Contains(wanted, foldStage(stage.Stage)) {
			filter.Person.stageMarks = append(filter.Person.stageMarks, stage.StageMark)
		}
	}
	return filter, nil
}

func foldStage(name string) string { return words.Fold(strings.TrimSpace(name)) }
