package connectors

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/connectors/spend"
	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/connectors/model"
)

func (m mutation) RecordSpend(ctx context.Context, input model.SpendInput) (uuid.UUID, error) {
	entry := spend.Entry{
		Source:   input.Source,
		From:     input.From,
		To:       input.To,
		Amount:   input.Amount,
		Account:  graph.OrZero(input.Account),
		Campaign: facts.Named{ID: graph.OrZero(input.CampaignID), Name: graph.OrZero(input.Campaign)},
		Formerly: graph.Map(input.Formerly, formerScope),
	}
	load, err := entry.Load()
	if err != nil {
		return uuid.Nil, err
	}
	return m.spend.Publish(ctx, graph.Caller(ctx).Tenant, load)
}

func formerScope(name *model.FormerSpendName) facts.SpendScope {
	return facts.SpendScope{
		Account:  facts.Named{ID: graph.OrZero(name.AccountID), Name: graph.OrZero(name.AccountName)},
		Campaign: facts.Named{ID: graph.OrZero(name.CampaignID), Name: graph.OrZero(name.CampaignName)},
	}
}
