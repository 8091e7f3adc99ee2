package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/attribution"
	"cortex/internal/tracking/journey"
	"cortex/internal/tracking/reports"
	"cortex/internal/tracking/totals"
	"cortex/subgraphs/tracking/model"
)

func (r submission) Credit(ctx context.Context, obj *model.Submission) (*model.Credit, error) {
	return graph.Load(obj.Sibling, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]*model.Credit, error) {
		credits, err := r.reader(ctx).Credits(ctx, ids)
		if err != nil {
			return nil, err
		}
		presented := make(map[uuid.UUID]*model.Credit, len(credits))
		for id, credit := range credits {
			presented[id] = presentCredit(credit)
		}
		return presented, nil
	})
}

func presentCredit(credit totals.Credit) *model.Credit {
	return &model.Credit{First: presentPath(credit.First), Last: presentPath(credit.Last)}
}

func presentPath(path attribution.Path) *model.TrafficOrigin {
	return &model.TrafficOrigin{
		Channel:    graph.Enum[string](path.Channel),
		Source:     graph.Optional(path.Source),
		Medium:     graph.Optional(path.Medium),
		Campaign:   graph.Optional(path.Campaign),
		CampaignID: graph.Optional(path.CampaignID),
		Ad:         graph.Optional(path.Ad),
		Keyword:    graph.Optional(path.Keyword),
	}
}

func parsePath(given model.CreditPath) attribution.Selection {
	only := func(text *string) []string {
		if text == nil {
			return nil
		}
		return []string{words.Clean(*text)}
	}
	return attribution.Selection{
		Channels:  graph.Map(only(given.Channel), graph.FromEnum[attribution.Channel]),
		Sources:   only(given.Source),
		Campaigns: only(given.Campaign),
		Ads:       only(given.Ad),
		Keywords:  only(given.Keyword),
	}
}

// presentSelection returns the filter, less its step, that lists the people of a question's total.
func presentSelection(q reports.Question) *model.CreditSelection {
	return &model.CreditSelection{
		Touch:      graph.Enum[string](q.Touch),
		Basis:      graph.Enum[string](q.Basis),
		From:       q.From,
		To:         q.To,
		PropertyID: q.Property,
		FieldKey:   graph.Optional(q.Field),
		FieldValue: q.Value,
		Channels:   graph.Map(q.Within.Channels, graph.Enum[string, attribution.Channel]),
		Sources:    q.Within.Sources,
		Mediums:    q.Within.Mediums,
		Campaigns:  q.Within.Campaigns,
		Ads:        q.Within.Ads,
		Keywords:   q.Within.Keywords,
	}
}

func (q query) ReportedPeople(ctx context.Context, given facts.CreditFilter) (*model.ReportedPeople, error) {
	credit, err := journey.ParseCredit(&given)
	if err != nil {
		return nil, err
	}
	figure := credit.Figure
	if figure == nil {
		return nil, fault.BadInput.Errorf("say which figure of the funnel, in step")
	}
	funnel, err := q.readFunnel(ctx, reports.Question{
		Scope:  reports.Scope{From: figure.From, To: figure.To, Property: figure.Property},
		By:     reports.ByChannel,
		Touch:  credit.Touch,
		Basis:  figure.Basis,
		Within: credit.Selection,
		Field:  figure.Field,
		Value:  figure.Value,
	})
	if err != nil {
		return nil, err
	}
	counted := funnel.Total.Of(figure.Step)
	if credit.IsOther {
		counted = graph.OrZero(funnel.Other).Of(figure.Step)
	}

	// The list is counted second, so somebody who arrives meanwhile is not taken for removed.
	listed, err := q.reader(ctx).CountCredited(ctx, credit)
	if err != nil {
		return nil, err
	}
	return &model.ReportedPeople{Counted: counted, Removed: max(counted-listed, 0)}, nil
}
