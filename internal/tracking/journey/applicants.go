package journey

import (
	"context"
	"fmt"
	"reflect"

	"github.com/google/uuid"

	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/standings"
	"cortex/internal/tracking/totals"
)

// MaxCount is where a count of people stops, so that its cost does too.
const MaxCount = 100_000

// Count is how many people are on a list.
type Count struct {
	// People is at most [MaxCount].
	People  int
	IsExact bool
}

// Applicants lists each person's latest submission among those that pass the filter.
func (r Reader) Applicants(ctx context.Context, filter Filter, request page.Request) ([]Submission, error) {
	filter, err := r.resolve(ctx, filter)
	if err != nil {
		return nil, err
	}
	return list[Submission](ctx, r, "applicants", filter.pageOfApplicants(request))
}

// isPersonsLatest is true of a submission whose person has no later one among those of a subquery.
const isPersonsLatest = `
	person_id IS NOT NULL AND NOT EXISTS (
		SELECT FROM (?) later
		WHERE later.person_id = submission.person_id
			AND (later.submitted_at, later.id) > (submission.submitted_at, submission.id)
	)`

func (f Filter) pageOfApplicants(request page.Request) clause {
	if f.Person.isSet() && !f.hasSubmissionConditions() {
		return f.Person.pageOfLatestSubmissions(request)
	}
	return func(q query) query {
		// Whatever holds for the person holds for each of their submissions, and need not be checked again.
		own := f
		own.Person = PersonConditions{}
		passing := subquery(q, submissionsTable).Apply(own.submissions)
		return q.Apply(f.pageOfSubmissions(request)).Where(isPersonsLatest, passing)
	}
}

// hasSubmissionConditions reports whether the filter may let through some of a person's submissions and not others.
func (f Filter) hasSubmissionConditions() bool {
	f.Person = PersonConditions{}
	f.Robots = false
	return !reflect.ValueOf(f).IsZero()
}

// CountApplicants counts the people that [Reader.Applicants] lists.
func (r Reader) CountApplicants(ctx context.Context, filter Filter) (Count, error) {
	filter, err := r.resolve(ctx, filter)
	if err != nil {
		return Count{}, err
	}
	var people int
	err = r.DB.InTenant(ctx, r.Tenant, func(tx *postgres.Tx) error {
		rows := filter.rowPerApplicant(tx.NewSelect()).Limit(MaxCount + 1)
		return tx.NewRaw(`SELECT count(*) FROM (?) people`, rows).Scan(ctx, &people)
	})
	if err != nil {
		return Count{}, fmt.Errorf("count the applicants: %w", err)
	}
	return Count{People: min(people, MaxCount), IsExact: people <= MaxCount}, nil
}

// rowPerApplicant needs only one index, unless the filter has conditions on submissions.
func (f Filter) rowPerApplicant(q query) query {
	switch {
	case f.isOnlyFigure():
		return f.Credit.steps(q).ColumnExpr("1")
	case f.hasSubmissionConditions():
		return q.TableExpr(submissionsTable).ColumnExpr("1").Apply(f.pageOfApplicants(page.First(MaxCount)))
	case f.Person.isSet():
		return q.TableExpr(standingsTable).ColumnExpr("1").Apply(f.Person.conditions)
	default:
		return q.TableExpr(submissionsTable).
			Distinct().
			Column("person_id").
			Where("person_id IS NOT NULL").
			Order("person_id")
	}
}

// Standings says where some people stand at this moment. It leaves out anybody who has no submission.
func (r Reader) Standings(ctx context.Context, people []uuid.UUID) (map[uuid.UUID]standings.Standing, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]standings.Standing, error) {
		return standings.Load(ctx, tx, people)
	})
}

// PeopleCredits returns the credit of each person's latest submission.
func (r Reader) PeopleCredits(ctx context.Context, people []uuid.UUID) (map[uuid.UUID]totals.Credit, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]totals.Credit, error) {
		return totals.PeopleCredits(ctx, tx, people)
	})
}

// resolve finds what the names in a filter stand for. Every method that takes a filter calls it first.
func (r Reader) resolve(ctx context.Context, filter Filter) (Filter, error) {
	filter, err := r.resolveFields(ctx, filter)
	if err != nil {
		return Filter{}, err
	}
	filter, err = r.resolveCredit(ctx, filter)
	if err != nil {
		return Filter{}, err
	}
	return r.resolveStages(ctx, filter)
}

// IsRecounting reports whether the conditions on credit and on a person may lack people for more than a moment.
func (r Reader) IsRecounting(ctx context.Context) (bool, error) {
	return postgres.Get(ctx, r.DB, r.Tenant, func(tx *postgres.Tx) (bool, error) {
		return totals.HasBacklog(ctx, tx)
	})
}
