package inbound

import (
	"crypto/sha256"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// whatsAppSample is the phone_number_id in the test that Meta's dashboard sends.
const whatsAppSample = "123456123"

// whatsAppPhone is E.164 without its plus sign, and so not a business-scoped user id.
var whatsAppPhone = regexp.MustCompile(`^[1-9]\d{6,14}$`)

// Challenge returns the plain text with which to answer the GET by which Meta verifies a webhook's address.
func Challenge(request *http.Request, secrets map[string]string) (string, error) {
	query := request.URL.Query()
	if !isSecret(query.Get("hub.verify_token"), secrets["verify_token"]) {
		return "", fault.Unauthenticated.Errorf("hub.verify_token is not this connector's verify token")
	}
	if query.Get("hub.mode") != "subscribe" || query.Get("hub.challenge") == "" {
		return "", fault.BadInput.Errorf("a verification needs hub.mode=subscribe and a hub.challenge")
	}
	return query.Get("hub.challenge"), nil
}

func readWhatsApp(request Request, secrets map[string]string) ([]Notice, error) {
	signature, ok := strings.CutPrefix(request.Header.Get("X-Hub-Signature-256"), "sha256=")
	if !ok || !request.signedWith(sha256.New, secrets["app_secret"], signature) {
		return nil, fault.Unauthenticated.Errorf("X-Hub-Signature-256 does not match this connector's app secret")
	}
	body, err := request.object()
	if err != nil || body.Get("object").Str != "whatsapp_business_account" {
		return nil, err
	}
	var notices []Notice
	for _, entry := range body.Get("entry").Array() {
		for _, change := range entry.Get("changes").Array() {
			if change.Get("field").Str == "messages" &&
				change.Get("value.metadata.phone_number_id").Str != whatsAppSample {
				notices = append(notices, whatsAppMessages(change.Get("value"))...)
			}
		}
	}
	return notices, nil
}

// whatsAppMessages leaves out system messages, which nobody wrote, and senders who hide their phone behind a username.
func whatsAppMessages(value gjson.Result) []Notice {
	type contact struct{ phone, name string }
	contacts := map[string]contact{}
	for _, listed := range value.Get("contacts").Array() {
		phone := text(listed.Get("wa_id"))
		known := contact{phone, text(listed.Get("profile.name"))}
		contacts[phone], contacts[text(listed.Get("user_id"))] = known, known
	}
	delete(contacts, "")

	var notices []Notice
	for _, message := range value.Get("messages").Array() {
		from := text(message.Get("from"))
		sender, ok := contacts[from]
		if !ok {
			sender = contacts[text(message.Get("from_user_id"))]
		}
		if whatsAppPhone.MatchString(from) {
			sender.phone = from
		}
		if !whatsAppPhone.MatchString(sender.phone) || message.Get("type").Str == "system" {
			continue
		}
		notice := Notice{
			Kind:   Message,
			Person: person(map[pii.Kind]string{pii.Name: sender.name, pii.Phone: "+" + sender.phone}),
		}
		if seconds := message.Get("timestamp").Int(); seconds > 0 {
			notice.At = time.Unix(seconds, 0).UTC()
		}
		if referral := message.Get("referral"); referral.IsObject() {
			notice.Campaign = facts.Campaign{Source: "meta", Medium: "social", Content: text(referral.Get("source_id"))}
			if referral.Get("source_type").Str == "ad" {
				notice.Campaign.Medium = "paid_social"
			}
			notice.Params = params(referral, "ctwa_clid")
		}
		notices = append(notices, notice)
	}
	return notices
}
