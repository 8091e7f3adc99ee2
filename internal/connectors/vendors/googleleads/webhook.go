package googleleads

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/formfields"
)

// receive refuses only a call without the key. Google would not send a refused lead again, so any other body is read
// as far as it can be, even one that is not valid JSON.
func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	body := gjson.ParseBytes(request.Body)
	// The key's name is read in either spelling, since refusing a lead would lose it.
	key := cmp.Or(inbound.Text(body.Get("google_key")), inbound.Text(body.Get("Google_key")))
	if !inbound.MatchesSecret(key, account.Secrets[keyGoogleKey]) {
		return nil, fault.Unauthenticated.Errorf("google_key is not this connector's key")
	}

	leadID := inbound.Text(body.Get("lead_id"))
	campaignID := readID(body.Get("campaign_id"))
	adID := readID(body.Get("creative_id"))
	formID := readID(body.Get("form_id"))
	notice := inbound.Notice{
		Kind: inbound.AdLead,
		At:   inbound.Time(body.Get("lead_submit_time")),
		// Google sends no names.
		Campaign: facts.Campaign{Source: "google", Medium: "cpc", Name: campaignID, ID: campaignID, Content: adID},
		Params: inbound.NonBlank(map[string]string{
			"gclid":               inbound.Text(body.Get("gcl_id")),
			campaign.GoogleLeadID: leadID,
			campaign.AdFormID:     formID,
			// A Performance Max campaign has asset groups in place of ad groups.
			campaign.AdSetID: cmp.Or(readID(body.Get("adgroup_id")), readID(body.Get("asset_group_id"))),
			campaign.AdID:    adID,
		}),
		Lead: inbound.Lead{
			// A lead with no id is known by its whole body, of which only a keyed hash is kept.
			ID:       cmp.Or(leadID, string(request.Body)),
			FormName: "Google Ads",
			IsTest:   body.Get("is_test").Bool(),
		},
	}
	for _, column := range body.Get("user_column_data").Array() {
		notice.Lead.Answers = append(notice.Lead.Answers, readColumn(column))
	}
	return []inbound.Notice{notice}, nil
}

// readID keeps every digit of a 64-bit id. Google sends 0 for one that the campaign's type does not have.
func readID(value gjson.Result) string {
	if id := inbound.Text(value); id != "0" {
		return id
	}
	return ""
}

// readColumn goes by column_id, since column_name may be missing.
func readColumn(column gjson.Result) formfields.Field {
	id := inbound.Text(column.Get("column_id"))
	field, isStandard := inbound.StandardQuestion(id)
	if !isStandard {
		field = formfields.Field{Name: id, Label: inbound.Text(column.Get("column_name"))}
	}
	if value := inbound.Text(column.Get("string_value")); value != "" {
		field.Values = []string{value}
	}
	return field
}
