package spend

import (
	"context"
	"fmt"
	"slices"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/postgres"
)

const (
	maxScopes      = 1000
	maxCampaignIDs = 100_000
)

// Stored is the spend of an account, or of one of its campaigns, on the days of a load that is yet to be sent.
type Stored struct {
	AccountID, AccountName   string
	CampaignID, CampaignName string
	Amount                   money.Decimal
}

// withLoadAndSpent names the load, and what each campaign has spent on its days.
const withLoadAndSpent = `
	WITH load (source, first_day, last_day, scopes, campaign_ids) AS (
		VALUES (?source::text, ?from::date, ?to::date, ?scopes::jsonb, ?campaigns::text[])
	), spent AS (
		SELECT source, min(day) AS day, account_id, account_name, campaign_id, campaign_name, sum(amount) AS amount
		FROM spend
		WHERE source = ?source AND day BETWEEN ?from AND ?to
		GROUP BY source, account_id, account_name, campaign_id, campaign_name
	)`

const selectReplaced = withLoadAndSpent + `
	SELECT account_id, account_name, sum(amount)::bigint AS amount
	FROM spent, load
	WHERE` + isCovered + `
	GROUP BY account_id, account_name
	ORDER BY amount DESC, account_name, account_id`

// selectRenamed takes the scopes that have no spend on those days, and finds what stays and no id tells from them.
const selectRenamed = withLoadAndSpent + `, new_scopes AS MATERIALIZED (
		SELECT scope FROM load, jsonb_array_elements(load.scopes) AS scope
		WHERE NOT EXISTS (SELECT FROM spent WHERE` + isInScope + `)
	)
	SELECT account_id, account_name,
		CASE WHEN ?by_campaign THEN campaign_id ELSE '' END AS campaign_id,
		CASE WHEN ?by_campaign THEN campaign_name ELSE '' END AS campaign_name,
		sum(amount)::bigint AS amount
	FROM spent, load
	WHERE NOT (` + isCovered + `) AND EXISTS (
		SELECT FROM new_scopes
		WHERE may_be_same(account_id, '', scope->'account') AND may_be_same(campaign_id, '', scope->'campaign'))
	GROUP BY 1, 2, 3, 4
	ORDER BY 5 DESC, 1, 2, 3, 4
	LIMIT 100`

// WouldReplace says what a load would replace now, by account.
func WouldReplace(ctx context.Context, tx *postgres.Tx, load facts.SpendLoad) ([]Stored, error) {
	return preview(ctx, tx, selectReplaced, load)
}

// MayBeRenamed returns the spend that a load would be added to, and that may be its own under another name. Only the
// operator can tell.
func MayBeRenamed(ctx context.Context, tx *postgres.Tx, load facts.SpendLoad) ([]Stored, error) {
	return preview(ctx, tx, selectRenamed, load)
}

func preview(ctx context.Context, tx *postgres.Tx, query string, load facts.SpendLoad) ([]Stored, error) {
	if len(load.Scopes) > maxScopes || len(load.CampaignIDs) > maxCampaignIDs {
		return nil, fault.BadInput.Errorf("a load has at most %d scopes and %d campaigns", maxScopes, maxCampaignIDs)
	}
	args, err := argsOf(load)
	if err != nil {
		return nil, err
	}
	args["by_campaign"] = slices.ContainsFunc(load.Scopes, func(scope facts.SpendScope) bool {
		return scope.Campaign != facts.Named{}
	})
	var stored []Stored
	if err := tx.NewRaw(query, args).Scan(ctx, &stored); err != nil {
		return nil, fmt.Errorf("compare a load with the stored spend: %w", err)
	}
	return stored, nil
}
