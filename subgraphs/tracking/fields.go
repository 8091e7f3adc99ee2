package tracking

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/model"
)

// owned resolves the fields that a lead and a person have in common.
type owned[T interface{ Place() graph.Sibling }] struct {
	root

	by journey.Owner
}

func (o owned[T]) Events(
	ctx context.Context,
	obj T,
	first int,
	after *string,
	from, to *time.Time,
	types []string,
) (*model.EventConnection, error) {
	during, types := period(from, to), graph.Map(types, journey.Name)
	events, err := graph.LoadPage(
		obj.Place(),
		first,
		after,
		[2]any{during, strings.Join(types, "\x00")},
		new(presenter).event,
		func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Event, error) {
			return o.reader(ctx).EventsOf(ctx, o.by, owners, during, types, request)
		},
	)
	return new(model.EventConnection(events)), err
}

func (o owned[T]) Sessions(
	ctx context.Context,
	obj T,
	first int,
	after *string,
	from, to *time.Time,
) (*model.SessionConnection, error) {
	sessions, err := graph.LoadPage(obj.Place(), first, after, period(from, to), new(presenter).session,
		func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Session, error) {
			return o.reader(ctx).SessionsOf(ctx, o.by, owners, period(from, to), request)
		})
	return new(model.SessionConnection(sessions)), err
}

func (o owned[T]) Submissions(
	ctx context.Context,
	obj T,
	first int,
	after *string,
) (*model.SubmissionConnection, error) {
	submissions, err := graph.LoadPage(obj.Place(), first, after, graph.NoArgs, new(presenter).submission,
		func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Submission, error) {
			return o.reader(ctx).SubmissionsOf(ctx, o.by, owners, request)
		})
	return new(model.SubmissionConnection(submissions)), err
}

type event struct{ root }

func (r event) Session(ctx context.Context, obj *model.Event) (*model.Session, error) {
	return r.session(ctx, obj.SessionRef)
}

type session struct{ root }

func (r session) Lead(ctx context.Context, obj *model.Session) (*model.Lead, error) {
	return r.lead(ctx, obj.LeadRef)
}

func (r session) Param(ctx context.Context, obj *model.Session, key string) (*model.Answer, error) {
	return r.answer(ctx, journey.Params, obj.Sibling, journey.Name(key))
}

func (r session) Pseudonyms(ctx context.Context, obj *model.Session) ([]*model.Pair, error) {
	byTool, err := graph.Load(
		obj.Sibling,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID]map[string]string, error) {
			return r.reader(ctx).Pseudonyms(ctx, ids)
		},
	)
	return presentPairs(byTool), err
}

type submission struct{ root }

func (r submission) Lead(ctx context.Context, obj *model.Submission) (*model.Lead, error) {
	return r.lead(ctx, obj.LeadRef)
}

func (r submission) Session(ctx context.Context, obj *model.Submission) (*model.Session, error) {
	return r.session(ctx, obj.SessionRef)
}

func (r submission) Field(ctx context.Context, obj *model.Submission, key string) (*model.Answer, error) {
	return r.answer(ctx, journey.Fields, obj.Sibling, journey.Name(key))
}

func (r submission) CrmStage(ctx context.Context, obj *model.Submission) (*string, error) {
	stage, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]string, error) {
		return r.reader(ctx).Stages(ctx, ids)
	})
	return graph.Optional(stage), err
}

func (r submission) CrmLane(ctx context.Context, obj *model.Submission) (*model.Lane, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Lane, error) {
		stages, err := r.reader(ctx).Stages(ctx, ids)
		if err != nil || len(stages) == 0 {
			return nil, err
		}
		pipelines, err := r.reader(ctx).Pipelines(ctx)
		lanes := map[uuid.UUID]*model.Lane{}
		for id, stage := range stages {
			if lane := pipelines.Translate(stage); lane != nil {
				lanes[id] = &model.Lane{
					Name:       lane.Name,
					ExternalID: lane.ExternalID,
					State:      graph.Enum[model.LeadState](lane.State),
				}
			}
		}
		return lanes, err
	})
}

func (r root) lead(ctx context.Context, ref graph.Sibling) (*model.Lead, error) {
	return graph.Load(
		ref,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID]*model.Lead, error) { return r.leadsByID(ctx, ids) },
	)
}

func (r root) session(ctx context.Context, ref graph.Sibling) (*model.Session, error) {
	return graph.Load(ref, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Session, error) {
		rows, err := r.reader(ctx).SessionsByID(ctx, ids...)
		return graph.Index(rows, func(s journey.Session) uuid.UUID { return s.ID }, new(presenter).session), err
	})
}

func (r root) answer(ctx context.Context, in journey.Dated, of graph.Sibling, key string) (*model.Answer, error) {
	return graph.Load(of, key, func(ids []uuid.UUID) (map[uuid.UUID]*model.Answer, error) {
		answers, err := r.reader(ctx).Answers(ctx, in, ids, key)
		return graph.Index(
			answers,
			func(a journey.Answer) uuid.UUID { return a.ID },
			func(a journey.Answer) *model.Answer {
				return &model.Answer{Presence: graph.Enum[string](a.Presence), Value: a.Value}
			},
		), err
	})
}
