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

// Each field here is loaded once for all the siblings of the object that it is asked of: see [presenter].

// owner resolves the fields that a lead and a person have in common.
type owner[T interface{ AsSibling() graph.Sibling }] struct {
	root

	by journey.Owner
}

func (o owner[T]) Events(
	ctx context.Context, obj T, first int, after *string, from, to *time.Time, types []string,
) (*model.EventConnection, error) {
	during := period(from, to)
	types = graph.Map(types, journey.Name)
	load := func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Event, error) {
		return o.reader(ctx).EventsOf(ctx, o.by, owners, during, types, request)
	}
	// Siblings share a load only if their arguments are equal, so the list of types is joined to make it comparable.
	args := [2]any{during, strings.Join(types, "\x00")}
	events, err := graph.LoadPage(obj.AsSibling(), first, after, args, new(presenter).event, load)
	return new(model.EventConnection(events)), err
}

func (o owner[T]) Sessions(
	ctx context.Context, obj T, first int, after *string, from, to *time.Time,
) (*model.SessionConnection, error) {
	during := period(from, to)
	load := func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Session, error) {
		return o.reader(ctx).SessionsOf(ctx, o.by, owners, during, request)
	}
	sessions, err := graph.LoadPage(obj.AsSibling(), first, after, during, new(presenter).session, load)
	return new(model.SessionConnection(sessions)), err
}

func (o owner[T]) Submissions(
	ctx context.Context, obj T, first int, after *string,
) (*model.SubmissionConnection, error) {
	load := func(owners []uuid.UUID, request page.Request) (map[uuid.UUID][]journey.Submission, error) {
		return o.reader(ctx).SubmissionsOf(ctx, o.by, owners, request)
	}
	submissions, err := graph.LoadPage(obj.AsSibling(), first, after, graph.NoArgs, new(presenter).submission, load)
	return new(model.SubmissionConnection(submissions)), err
}

type event struct{ root }

func (r event) Session(ctx context.Context, obj *model.Event) (*model.Session, error) {
	return r.loadSession(ctx, obj.SessionRef)
}

type session struct{ root }

func (r session) Lead(ctx context.Context, obj *model.Session) (*model.Lead, error) {
	return r.loadLead(ctx, obj.LeadRef)
}

func (r session) Param(ctx context.Context, obj *model.Session, key string) (*model.Answer, error) {
	return r.loadAnswer(ctx, journey.SessionParams, obj.Sibling, journey.Name(key))
}

func (r session) Pseudonyms(ctx context.Context, obj *model.Session) ([]*model.Pair, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID]map[string]string, error) {
		return r.reader(ctx).Pseudonyms(ctx, ids)
	}
	byTool, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	return presentPairs(byTool), nil
}

type submission struct{ root }

func (r submission) Lead(ctx context.Context, obj *model.Submission) (*model.Lead, error) {
	return r.loadLead(ctx, obj.LeadRef)
}

func (r submission) Session(ctx context.Context, obj *model.Submission) (*model.Session, error) {
	return r.loadSession(ctx, obj.SessionRef)
}

func (r submission) Field(ctx context.Context, obj *model.Submission, key string) (*model.Answer, error) {
	return r.loadAnswer(ctx, journey.BusinessFields, obj.Sibling, journey.Name(key))
}

func (r submission) CrmStage(ctx context.Context, obj *model.Submission) (*string, error) {
	card, err := graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]journey.CardStage, error) {
		return r.reader(ctx).Stages(ctx, ids)
	})
	if err != nil {
		return nil, err
	}
	return graph.Optional(card.Stage), nil
}

func (r submission) CrmLane(ctx context.Context, obj *model.Submission) (*model.Lane, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Lane, error) {
		return r.lanesByID(ctx, ids)
	})
}

// lanesByID has no lane for a submission that has no card, or whose card's stage is in no pipeline.
func (r submission) lanesByID(ctx context.Context, ids []uuid.UUID) (map[uuid.UUID]*model.Lane, error) {
	stages, err := r.reader(ctx).Stages(ctx, ids)
	if err != nil {
		return nil, err
	}
	lanes := map[uuid.UUID]*model.Lane{}
	if len(stages) == 0 {
		return lanes, nil
	}
	all, err := r.reader(ctx).Pipelines(ctx)
	if err != nil {
		return nil, err
	}
	for id, card := range stages {
		lanes[id] = presentLane(all.For(card.Namespace).Translate(card.Stage))
	}
	return lanes, nil
}

func (r root) loadLead(ctx context.Context, ref graph.Sibling) (*model.Lead, error) {
	return graph.Load(ref, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Lead, error) {
		return r.leadsByID(ctx, ids)
	})
}

func (r root) loadSession(ctx context.Context, ref graph.Sibling) (*model.Session, error) {
	return graph.Load(ref, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Session, error) {
		rows, err := r.reader(ctx).SessionsByID(ctx, ids...)
		if err != nil {
			return nil, err
		}
		return graph.Index(rows, func(s journey.Session) uuid.UUID { return s.ID }, new(presenter).session), nil
	})
}

func (r root) loadAnswer(
	ctx context.Context, set journey.ValueSet, ref graph.Sibling, key string,
) (*model.Answer, error) {
	return graph.Load(ref, key, func(ids []uuid.UUID) (map[uuid.UUID]*model.Answer, error) {
		answers, err := r.reader(ctx).Answers(ctx, set, ids, key)
		if err != nil {
			return nil, err
		}
		return graph.Index(answers, func(a journey.Answer) uuid.UUID { return a.ID }, presentAnswer), nil
	})
}
