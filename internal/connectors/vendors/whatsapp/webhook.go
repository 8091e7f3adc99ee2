package whatsapp

import (
	"context"
	"crypto/sha256"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// sampleNumberID is the phone_number_id in the test that Meta's dashboard sends.
const sampleNumberID = "123456123"

// phoneNumber is E.164 without its plus sign, and so never matches a business-scoped user id.
var phoneNumber = regexp.MustCompile(`^[1-9]\d{6,14}$`)

func challenge(account connector.Account, request *http.Request) (string, error) {
	query := request.URL.Query()
	if !inbound.MatchesSecret(query.Get("hub.verify_token"), account.Secrets[keyVerifyToken]) {
		return "", fault.Unauthenticated.Errorf("hub.verify_token is not this connector's verify token")
	}
	if query.Get("hub.mode") != "subscribe" || query.Get("hub.challenge") == "" {
		return "", fault.BadInput.Errorf("a verification needs hub.mode=subscribe and a hub.challenge")
	}
	return query.Get("hub.challenge"), nil
}

func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	signature, isSHA256 := strings.CutPrefix(request.Header.Get("X-Hub-Signature-256"), "sha256=")
	if !isSHA256 || !request.IsSignedWith(sha256.New, account.Secrets[keyAppSecret], signature) {
		return nil, fault.Unauthenticated.Errorf("X-Hub-Signature-256 does not match this connector's app secret")
	}
	body, err := request.Object()
	if err != nil {
		return nil, err
	}
	if body.Get("object").Str != "whatsapp_business_account" {
		return nil, nil
	}

	var notices []inbound.Notice
	for _, entry := range body.Get("entry").Array() {
		for _, change := range entry.Get("changes").Array() {
			isSample := change.Get("value.metadata.phone_number_id").Str == sampleNumberID
			if change.Get("field").Str == "messages" && !isSample {
				notices = append(notices, readMessages(change.Get("value"))...)
			}
		}
	}
	return notices, nil
}

// readMessages leaves out system messages, which nobody wrote, and senders who hide their phone behind a username.
func readMessages(value gjson.Result) []inbound.Notice {
	contacts := readContacts(value)
	var notices []inbound.Notice
	for _, message := range value.Get("messages").Array() {
		sender := senderOf(message, contacts)
		if phoneNumber.MatchString(sender.phone) && message.Get("type").Str != "system" {
			notices = append(notices, noticeOf(message, sender))
		}
	}
	return notices
}

type contact struct {
	phone string
	name  string
}

// readContacts returns each listed contact under both its phone and its user id.
func readContacts(value gjson.Result) map[string]contact {
	contacts := map[string]contact{}
	for _, listed := range value.Get("contacts").Array() {
		known := contact{phone: inbound.Text(listed.Get("wa_id")), name: inbound.Text(listed.Get("profile.name"))}
		contacts[known.phone] = known
		contacts[inbound.Text(listed.Get("user_id"))] = known
	}
	delete(contacts, "")
	return contacts
}

func senderOf(message gjson.Result, contacts map[string]contact) contact {
	from := inbound.Text(message.Get("from"))
	sender, isListed := contacts[from]
	if !isListed {
		sender = contacts[inbound.Text(message.Get("from_user_id"))]
	}
	if phoneNumber.MatchString(from) {
		sender.phone = from
	}
	return sender
}

func noticeOf(message gjson.Result, sender contact) inbound.Notice {
	notice := inbound.Notice{
		Kind:   inbound.Message,
		Person: inbound.Person(map[pii.Kind]string{pii.Name: sender.name, pii.Phone: "+" + sender.phone}),
	}
	if seconds := message.Get("timestamp").Int(); seconds > 0 {
		notice.At = time.Unix(seconds, 0).UTC()
	}
	if referral := message.Get("referral"); referral.IsObject() {
		notice.Campaign = campaignOf(referral)
		notice.Params = inbound.Params(referral, "ctwa_clid")
	}
	return notice
}

// campaignOf describes the ad or the post from which somebody opened the conversation.
func campaignOf(referral gjson.Result) facts.Campaign {
	medium := "social"
	if referral.Get("source_type").Str == "ad" {
		medium = "paid_social"
	}
	return facts.Campaign{Source: "meta", Medium: medium, Content: inbound.Text(referral.Get("source_id"))}
}
