package vendors_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/vendors/whatsapp"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

func TestEverySenderIsANoticeWithoutTheirText(t *testing.T) {
	t.Parallel()
	const body = `{"object":"whatsapp_business_account","entry":[
		{"changes":[
			{"field":"messages","value":{
				"contacts":[
					{"user_id":"BR.1","profile":{"name":"Hidden","username":"hid"}},
					{"wa_id":"5541977770000","user_id":"BR.2","profile":{"name":"Bruno"}},
					{"wa_id":"554188880000","profile":{"name":"Ana"}}],
				"messages":[
					{"from_user_id":"BR.1","type":"text"},
					{"from":"BR.1","type":"text"},
					{"from":"554188880000","timestamp":"1790000000","type":"text","text":{"body":"private"},
					 "referral":{"source_type":"ad","source_id":"120","ctwa_clid":"ARx","body":"ad text"}},
					{"from_user_id":"BR.2","type":"image"},
					{"from":"nobody","type":"text"},
					{"from":"5541966660000","type":"system","system":{"wa_id":"5541966661111"}},
					{"from":"5541966660000","type":"system","system":{"type":"user_changed_number",
					 "wa_id":"5541966661111","user_id":"BR.4","previous_user_id":"BR.3"}}]}},
			{"field":"messages","value":{"statuses":[{"recipient_id":"5541955550000","status":"read"}]}},
			{"field":"history","value":{"messages":[{"from":"5541944440000"}]}},
			{"field":"messages","value":{"metadata":{"phone_number_id":"123456123"},
				"messages":[{"from":"16315551181"}]}}]},
		{"changes":[{"field":"messages","value":{"messages":[{"from":"351912345678","type":"unsupported"}]}}]}]}`
	notices, err := read(t, "whatsapp", signed(body), secret)
	require.NoError(t, err)
	hidden := []pii.Field{field(pii.Name, "Hidden"), field(pii.WhatsAppID, "BR.1"), field(pii.WhatsAppUsername, "hid")}
	require.Equal(t, []inbound.Notice{
		{Kind: inbound.Message, Person: hidden},
		{Kind: inbound.Message, Person: hidden},
		{
			Kind:   inbound.Message,
			At:     time.Unix(1790000000, 0).UTC(),
			Person: []pii.Field{field(pii.Name, "Ana"), field(pii.Phone, "+554188880000")},
			Campaign: facts.Campaign{
				Source:  "meta",
				Medium:  "paid_social",
				Content: "120",
			},
			Params: map[string]string{"ctwa_clid": "ARx"},
		},
		{Kind: inbound.Message, Person: []pii.Field{
			field(pii.Name, "Bruno"), field(pii.Phone, "+5541977770000"), field(pii.WhatsAppID, "BR.2"),
		}},
		{Kind: inbound.NumberChanged, Person: []pii.Field{
			field(pii.WhatsAppID, "BR.3"), field(pii.Phone, "+5541966661111"), field(pii.WhatsAppID, "BR.4"),
		}},
		{Kind: inbound.Message, Person: []pii.Field{field(pii.Phone, "+351912345678")}},
	}, notices)
}

func TestAChallengeIsEchoedOnlyForTheVerifyToken(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		query, known, want string
		refusal            fault.Kind
	}{
		{"hub.mode=subscribe&hub.challenge=42&hub.verify_token=" + secret, secret, "42", ""},
		{"hub.mode=subscribe&hub.challenge=42&hub.verify_token=other", secret, "", fault.Unauthenticated},
		{"hub.mode=subscribe&hub.challenge=42", "", "", fault.Unauthenticated},
		{"hub.challenge=42&hub.verify_token=" + secret, secret, "", fault.BadInput},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+c.query, nil)
		got, err := whatsapp.Vendor.Challenge(connector.Account{Secrets: secrets(c.known)}, request)
		require.Equal(t, c.want, got, c.query)
		require.Equal(t, c.refusal, fault.KindOf(err), c.query)
	}
}
