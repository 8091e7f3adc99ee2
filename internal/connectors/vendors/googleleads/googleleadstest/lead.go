// Package googleleadstest builds the calls of Google Ads' lead form webhook, after its published schema.
package googleleadstest

import (
	"encoding/json"
	"net/http"

	"cortex/internal/connectors/inbound/inboundtest"
)

const (
	// Key is the google_key of every call.
	Key = "the-google-key"
	// ConsentKey is the key by which a connector maps the form's question about ads.
	ConsentKey = "podemos_usar_seus_dados_em_anuncios"
)

type object = map[string]any

// Lead is what somebody filled in. An answer that is empty is left out.
type Lead struct {
	ID, ClickID                string
	Name, Email, Phone, Course string
	// Consent answers the question about ads, as in "Sim" or "Não".
	Consent string
	IsTest  bool
}

// Call returns the webhook's call. Its campaign's id needs all 64 bits.
func (l Lead) Call() inboundtest.Call {
	columns := []object{}
	add := func(id, name, value string) {
		if value != "" {
			columns = append(columns, object{"column_id": id, "column_name": name, "string_value": value})
		}
	}
	add("FULL_NAME", "Full Name", l.Name)
	add("EMAIL", "User Email", l.Email)
	add("PHONE_NUMBER", "User Phone", l.Phone)
	add("EDUCATION_COURSE", "Which course are you interested in?", l.Course)
	add("podemos_usar_seus_dados_em_anúncios?", "Podemos usar seus dados em anúncios?", l.Consent)

	body, err := json.Marshal(object{
		"lead_id": l.ID, "api_version": "1.0", "google_key": Key, "is_test": l.IsTest, "gcl_id": l.ClickID,
		"form_id": 40000000001, "campaign_id": 9007199254740993, "adgroup_id": 20000000002, "creative_id": 41987654321,
		"user_column_data": columns,
	})
	if err != nil {
		panic(err)
	}
	return inboundtest.Call{Header: http.Header{"Content-Type": {"application/json"}}, Body: string(body)}
}
