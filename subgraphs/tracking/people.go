package tracking

import (
	"context"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/shared/pipelines"
	"cortex/internal/tracking/journey"
	"cortex/internal/tracking/standings"
	"cortex/internal/tracking/totals"
	"cortex/subgraphs/tracking/model"
)

func (q query) Applicants(
	ctx context.Context,
	first int,
	after *string,
	filter *facts.Filter,
) (*model.PersonConnection, error) {
	parsed, err := journey.ParseFilter(graph.OrZero(filter))
	if err != nil {
		return nil, err
	}
	reader := q.reader(ctx)
	listed, err := graph.Page(
		first,
		after,
		new(presenter).submission,
		func(r page.Request) ([]journey.Submission, error) {
			if asksOnlyForCount(ctx) {
				return nil, nil
			}
			return reader.Applicants(ctx, parsed, r)
		},
	)
	if err != nil {
		return nil, err
	}
	count := sync.OnceValues(func() (journey.Count, error) { return reader.CountApplicants(ctx, parsed) })
	return &model.PersonConnection{
		Nodes:       graph.Map(listed.Nodes, func(s *model.Submission) *model.Person { return s.Person }),
		Submissions: listed.Nodes,
		PageInfo:    listed.PageInfo,
		Count:       count,
	}, nil
}

// asksOnlyForCount spares the search for a page, which for a rare filter may cost more than the count.
func asksOnlyForCount(ctx context.Context) bool {
	return !slices.ContainsFunc(graphql.CollectAllFields(ctx), func(field string) bool {
		return field == "nodes" || field == "submissions" || field == "pageInfo"
	})
}

// person adds a person's summary to what they have in common with a lead.
type person struct{ owner[*model.Person] }

func (r person) Fields(ctx context.Context, obj *model.Person) ([]*model.Pair, error) {
	standing, err := r.standing(ctx, obj)
	return presentPairs(standing.Fields), err
}

func (r person) Credit(ctx context.Context, obj *model.Person) (*model.Credit, error) {
	credit, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]totals.Credit, error) {
		return r.reader(ctx).PeopleCredits(ctx, ids)
	})
	if err != nil || credit.Last.Channel == "" {
		return nil, err
	}
	return presentCredit(credit), nil
}

func (r person) CrmStage(ctx context.Context, obj *model.Person) (*string, error) {
	standing, err := r.standing(ctx, obj)
	return graph.Optional(standing.Card.Stage), err
}

func (r person) CrmLane(ctx context.Context, obj *model.Person) (*model.Lane, error) {
	standing, err := r.standing(ctx, obj)
	if err != nil || standing.Card.Stage == "" {
		return nil, err
	}
	all, err := graph.Once(obj.Sibling, func() (pipelines.Map, error) { return r.reader(ctx).Pipelines(ctx) })
	if err != nil {
		return nil, err
	}
	return presentLane(all.For(standing.Card.Namespace).Translate(standing.Card.Stage)), nil
}

func (r person) standing(ctx context.Context, obj *model.Person) (standings.Standing, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]standings.Standing, error) {
		return r.reader(ctx).Standings(ctx, ids)
	})
}

func presentLane(lane *facts.Lane) *model.Lane {
	if lane == nil {
		return nil
	}
	return &model.Lane{Name: lane.Name, ExternalID: lane.ExternalID, State: graph.Enum[model.LeadState](lane.State)}
}
