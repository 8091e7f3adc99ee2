package tracking

import (
	"context"
	"strings"

	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/spend"
	"cortex/subgraphs/tracking/model"
)

func (q query) SpendLoads(ctx context.Context) ([]*model.SpendLoad, error) {
	loads, err := postgres.Get(ctx, q.db, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) ([]spend.Load, error) {
		return spend.Loads(ctx, tx)
	})
	return graph.Map(loads, presentSpendLoad), err
}

func presentSpendLoad(load spend.Load) *model.SpendLoad {
	return &model.SpendLoad{
		ID:       load.ID,
		LoadedAt: ids.Time(load.ID),
		Way:      graph.Enum[model.SpendWay](load.Way),
		Name:     graph.Optional(load.Name),
		Source:   load.Source,
		From:     load.FirstDay,
		To:       load.LastDay,
		Total:    load.Total,
		Standing: load.Standing,
		Currency: graph.Optional(load.Currency),
		Rate:     graph.Optional(load.Rate),
	}
}

func (q query) ReplacedSpend(
	ctx context.Context,
	source string,
	from, to civil.Day,
	scopes []*model.SpendScope,
) ([]*model.ReplacedSpend, error) {
	load := facts.SpendLoad{Source: typedText(&source), From: from, To: to, Scopes: graph.Map(scopes, spendScope)}
	replaced, err := postgres.Get(ctx, q.db, graph.Caller(ctx).Tenant, func(tx *postgres.Tx) ([]spend.Replaced, error) {
		return spend.WouldReplace(ctx, tx, load)
	})
	return graph.Map(replaced, func(of spend.Replaced) *model.ReplacedSpend {
		return &model.ReplacedSpend{
			AccountID:   graph.Optional(of.AccountID),
			AccountName: graph.Optional(of.AccountName),
			Amount:      of.Amount,
		}
	}), err
}

func spendScope(given *model.SpendScope) facts.SpendScope {
	return facts.SpendScope{
		Account:  facts.Named{ID: typedText(given.AccountID), Name: typedText(given.AccountName)},
		Campaign: facts.Named{ID: typedText(given.CampaignID), Name: typedText(given.CampaignName)},
	}
}

func typedText(text *string) string { return strings.TrimSpace(words.Clean(graph.OrZero(text))) }
