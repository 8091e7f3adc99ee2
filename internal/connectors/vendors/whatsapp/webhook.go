package whatsapp

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/vendors/metahook"
	"cortex/internal/facts"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// sampleNumberID is the phone_number_id in the test that Meta's dashboard sends.
const sampleNumberID = "123456123"

// phoneNumber is E.164 without its plus sign, and so never matches a business-scoped user id.
var phoneNumber = regexp.MustCompile(`^[1-9]\d{6,14}$`)

func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	changes, err := metahook.Changes(account, request, "whatsapp_business_account", "messages")
	if err != nil {
		return nil, err
	}
	var notices []inbound.Notice
	for _, change := range changes {
		if isWanted(inbound.Text(change.Get("metadata.phone_number_id")), account.Settings[keyNumberIDs]) {
			notices = append(notices, readMessages(change)...)
		}
	}
	return notices, nil
}

// isWanted reports whether a connector takes what is written to one of the app's numbers. An empty list takes them all.
func isWanted(numberID, listed string) bool {
	wanted := strings.Fields(strings.ReplaceAll(listed, ",", " "))
	return numberID != sampleNumberID && (len(wanted) == 0 || slices.Contains(wanted, numberID))
}

func readMessages(change gjson.Result) []inbound.Notice {
	contacts := readContacts(change)
	var notices []inbound.Notice
	for _, message := range change.Get("messages").Array() {
		var notice inbound.Notice
		if message.Get("type").Str == "system" {
			notice = readNumberChange(message.Get("system"))
		} else {
			notice = readMessage(message, senderOf(message, contacts))
		}
		if notice.Kind == "" {
			continue
		}
		if seconds := message.Get("timestamp").Int(); seconds > 0 {
			notice.At = time.Unix(seconds, 0).UTC()
		}
		notices = append(notices, notice)
	}
	return notices
}

// contact is a sender. One who has a username may come with only a user id.
type contact struct {
	phone, userID  string
	name, username string
}

// readContacts returns each listed contact under both its phone and its user id.
func readContacts(change gjson.Result) map[string]contact {
	contacts := map[string]contact{}
	for _, listed := range change.Get("contacts").Array() {
		known := contact{
			phone:    asPhone(listed.Get("wa_id")),
			userID:   asUserID(listed.Get("user_id")),
			name:     inbound.Text(listed.Get("profile.name")),
			username: inbound.Text(listed.Get("profile.username")),
		}
		contacts[known.phone] = known
		contacts[known.userID] = known
	}
	delete(contacts, "")
	return contacts
}

// senderOf completes a message's own ids with the contact that has one of them.
func senderOf(message gjson.Result, contacts map[string]contact) contact {
	phone := asPhone(message.Get("from"))
	userID := cmp.Or(asUserID(message.Get("from_user_id")), asUserID(message.Get("from")))
	sender := cmp.Or(contacts[phone], contacts[userID])
	sender.phone = cmp.Or(phone, sender.phone)
	sender.userID = cmp.Or(userID, sender.userID)
	return sender
}

// asPhone returns a phone with its plus sign, or "" for anything else.
func asPhone(value gjson.Result) string {
	if digits := inbound.Text(value); phoneNumber.MatchString(digits) {
		return "+" + digits
	}
	return ""
}

func asUserID(value gjson.Result) string {
	if id := inbound.Text(value); identifier.IsWhatsAppID(id) {
		return id
	}
	return ""
}

// readMessage returns the zero notice for a message that names no sender.
func readMessage(message gjson.Result, sender contact) inbound.Notice {
	if sender.phone == "" && sender.userID == "" {
		return inbound.Notice{}
	}
	notice := inbound.Notice{
		Kind: inbound.Message,
		Person: inbound.Person(map[pii.Kind]string{
			pii.Name:             sender.name,
			pii.Phone:            sender.phone,
			pii.WhatsAppID:       sender.userID,
			pii.WhatsAppUsername: sender.username,
		}),
	}
	if referral := message.Get("referral"); referral.IsObject() {
		notice.Campaign = campaignOf(referral)
		notice.Params = inbound.Params(referral, "ctwa_clid")
	}
	return notice
}

// readNumberChange returns the zero notice unless a system message has both user ids. It leaves out the former phone,
// which would otherwise count as just used by somebody who has given it up.
func readNumberChange(system gjson.Result) inbound.Notice {
	former := asUserID(system.Get("previous_user_id"))
	current := asUserID(system.Get("user_id"))
	if former == "" || current == "" {
		return inbound.Notice{}
	}
	person := inbound.Person(map[pii.Kind]string{pii.Phone: asPhone(system.Get("wa_id")), pii.WhatsAppID: current})
	formerID := pii.Field{Kind: pii.WhatsAppID, Value: pii.Text(former)}
	return inbound.Notice{Kind: inbound.NumberChanged, Person: slices.Insert(person, 0, formerID)}
}

// campaignOf describes the ad or the post from which somebody opened the conversation.
func campaignOf(referral gjson.Result) facts.Campaign {
	medium := "social"
	if referral.Get("source_type").Str == "ad" {
		medium = "paid_social"
	}
	return facts.Campaign{Source: "meta", Medium: medium, Content: inbound.Text(referral.Get("source_id"))}
}
