package imports

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spend"
	"cortex/internal/connectors/spendfile"
	"cortex/internal/facts"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/token"
)

const spendPermission = "reports.spend.manage"

// spendSummary is what a file of spend says. A preview has no id.
type spendSummary struct {
	ID            uuid.UUID          `json:"id,omitzero"`
	Source        string             `json:"source"`
	From          civil.Day          `json:"from"`
	To            civil.Day          `json:"to"`
	Total         money.Decimal      `json:"total"`
	Currency      string             `json:"currency,omitempty"`
	Scopes        []facts.SpendScope `json:"scopes"`
	CampaignIDs   []string           `json:"campaign_ids,omitempty"`
	NamesAccounts bool               `json:"names_accounts"`
	Campaigns     int                `json:"campaigns"`
	Ads           int                `json:"ads"`
	IsSpread      bool               `json:"is_spread"`
	TotalRows     int                `json:"total_rows"`
}

func (s Routes) previewSpend(r *http.Request, caller token.Caller, content *bytes.Reader) (any, error) {
	file, err := s.readSpend(r, caller, content)
	if err != nil {
		return nil, err
	}
	return summarise(file)
}

func (s Routes) loadSpend(r *http.Request, caller token.Caller, content *bytes.Reader) (any, error) {
	file, err := s.readSpend(r, caller, content)
	if err != nil {
		return nil, err
	}
	summary, err := summarise(file)
	if err != nil {
		return nil, err
	}
	summary.ID, err = s.spend.Publish(r.Context(), caller.Tenant, file.Load)
	return summary, err
}

func (s Routes) readSpend(r *http.Request, caller token.Caller, content *bytes.Reader) (*spendfile.File, error) {
	tenant, err := Options(r.Context(), s.store.DB, caller.Tenant)
	if err != nil {
		return nil, err
	}
	options, err := spendOptions(r.URL.Query())
	if err != nil {
		return nil, err
	}
	options.Today = civil.Of(time.Now().In(tenant.Zone))
	file, err := spendfile.Read(content, content.Size(), options)
	return file, badFile(err)
}

func spendOptions(query url.Values) (spendfile.Options, error) {
	options := spendfile.Options{
		Name:             query.Get("name"),
		Source:           query.Get("source"),
		Account:          spend.ParseAccount(query.Get("account")),
		DateOrder:        leadfile.DateOrder(query.Get("dates")),
		OnlyItsCampaigns: query.Get("replace") == "campaigns",
	}
	if replace := query.Get("replace"); replace != "" && replace != "campaigns" && replace != "accounts" {
		return options, fault.BadInput.Errorf("replace must be accounts or campaigns")
	}
	var err error
	if options.Formerly, err = parseFormerly(query.Get("formerly")); err != nil {
		return options, err
	}
	if options.Rate, err = spend.ParseRate(query.Get("rate")); err != nil {
		return options, err
	}
	if query.Get("from") == "" && query.Get("to") == "" {
		return options, nil
	}
	if options.From, err = civil.Parse(query.Get("from")); err != nil {
		return options, err
	}
	options.To, err = civil.Parse(query.Get("to"))
	return options, err
}

// parseFormerly refuses a scope that names nothing, as a misspelled one would: it would replace all the source's spend.
func parseFormerly(given string) ([]facts.SpendScope, error) {
	if given == "" {
		return nil, nil
	}
	var scopes []facts.SpendScope
	if json.Unmarshal([]byte(given), &scopes) != nil || slices.Contains(scopes, facts.SpendScope{}) {
		return nil, fault.BadInput.Errorf(`formerly must be a list such as [{"campaign":{"name":"vestibular"}}]`)
	}
	return scopes, nil
}

func summarise(file *spendfile.File) (*spendSummary, error) {
	daily, err := file.ByDay()
	if err != nil {
		return nil, err
	}
	summary := &spendSummary{
		Source:        daily.Source,
		From:          daily.From,
		To:            daily.To,
		Total:         daily.Total,
		Currency:      daily.Currency,
		Scopes:        daily.Scopes,
		CampaignIDs:   daily.CampaignIDs,
		NamesAccounts: file.NamesAccounts,
		TotalRows:     file.Totals,
	}
	campaigns := map[facts.Named]bool{}
	ads := map[facts.SpendItem]bool{}
	for _, row := range daily.Rows {
		summary.IsSpread = summary.IsSpread || row.IsSpread
		if row.Item.Campaign != (facts.Named{}) {
			campaigns[row.Item.Campaign] = true
		}
		if row.Item.Ad != (facts.Named{}) {
			ads[row.Item] = true
		}
	}
	summary.Campaigns = len(campaigns)
	summary.Ads = len(ads)
	return summary, nil
}
