package metaspend

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/spend"
	"cortex/internal/connectors/vendors/metagraph"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
)

// everyStatus keeps the spend of the ads that have since been archived or deleted.
const everyStatus = `[{"field":"ad.effective_status","operator":"IN","value":["ACTIVE","ADSET_PAUSED","ARCHIVED",` +
	`"CAMPAIGN_PAUSED","DELETED","DISAPPROVED","IN_PROCESS","PAUSED","PENDING_BILLING_INFO","PENDING_REVIEW",` +
	`"PREAPPROVED","WITH_ISSUES"]}]`

var (
	errUnreadable = &outbound.Error{Code: "platform_error", Temporary: true}
	errTooMuch    = &outbound.Error{Code: "too_much_spend"}
)

// fetch returns all of the period or nothing, since a part of it would replace the whole.
func fetch(ctx context.Context, account connector.Account, from, to civil.Day) (spend.Load, error) {
	ads, err := readAccount(ctx, account)
	if err != nil {
		return spend.Load{}, err
	}
	lines, err := ads.readPeriod(ctx, account, from, to)
	if err != nil {
		return spend.Load{}, err
	}
	// This line clears the account's days on which Meta no longer reports anything.
	wholeAccount := spend.Line{SpendItem: facts.SpendItem{Account: ads.Named}, From: from, To: to}
	return spend.Load{
		Way:      facts.SpendFromAPI,
		Name:     ads.Name,
		Source:   spend.Meta,
		From:     from,
		To:       to,
		Lines:    append(lines, wholeAccount),
		Currency: ads.currency,
		Rate:     ads.rate,
	}, nil
}

// readPeriod halves a period that is too much for one call.
func (a adAccount) readPeriod(
	ctx context.Context, account connector.Account, from, to civil.Day,
) ([]spend.Line, error) {
	lines, err := a.readPages(ctx, account, from, to)
	if !isTooMuchData(err) || from == to {
		return lines, err
	}
	middle := from.Add(from.DaysTo(to)/2 - 1)
	earlier, err := a.readPeriod(ctx, account, from, middle)
	if err != nil {
		return nil, err
	}
	later, err := a.readPeriod(ctx, account, middle.Add(1), to)
	if len(earlier)+len(later) > spend.MaxRows {
		return nil, errTooMuch
	}
	return append(earlier, later...), err
}

// isTooMuchData knows Meta's limit of data per call. A heavy call may also time out, or fail with the general code 1.
func isTooMuchData(err error) bool {
	failure, isFailure := errors.AsType[*outbound.Error](err)
	return isFailure && (failure.Detail == "100/1487534" || failure.Detail == "1" || failure.Code == "timeout")
}

func (a adAccount) readPages(ctx context.Context, account connector.Account, from, to civil.Day) ([]spend.Line, error) {
	query := url.Values{
		"level":          {"ad"},
		"fields":         {"campaign_id,campaign_name,ad_id,ad_name,spend"},
		"time_increment": {"1"},
		"time_range":     {fmt.Sprintf(`{"since":%q,"until":%q}`, from, to)},
		"filtering":      {everyStatus},
		"limit":          {"500"},
	}
	var lines []spend.Line
	for {
		page, err := graph.Get(ctx, account, "act_"+a.ID, "/insights", query)
		if err != nil {
			return nil, err
		}
		if !page.Get("data").IsArray() {
			return nil, errUnreadable
		}
		for _, row := range page.Get("data").Array() {
			line, err := a.lineOf(row)
			if err != nil || !line.From.Within(&from, &to) {
				return nil, errUnreadable
			}
			lines = append(lines, line)
		}
		after := metagraph.NextCursor(page)
		switch {
		case len(lines) > spend.MaxRows:
			return nil, errTooMuch
		case after == "":
			return lines, nil
		case after == query.Get("after"):
			return nil, errUnreadable
		}
		query.Set("after", after)
	}
}

func (a adAccount) lineOf(row gjson.Result) (spend.Line, error) {
	day, err := civil.Parse(row.Get("date_start").Str)
	if err != nil {
		return spend.Line{}, err
	}
	line := spend.Line{
		SpendItem: facts.SpendItem{
			Account:  a.Named,
			Campaign: facts.Named{ID: row.Get("campaign_id").Str, Name: row.Get("campaign_name").Str},
			Ad:       facts.Named{ID: row.Get("ad_id").Str, Name: row.Get("ad_name").Str},
		},
		From:      day,
		To:        day,
		IsForeign: a.currency != "",
	}
	if spent := row.Get("spend"); spent.Exists() {
		line.Amount, err = money.Parse(spent.String())
	}
	return line, err
}
