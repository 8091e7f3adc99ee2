package inboundtest

import (
	"crypto/sha256"
	"maps"
	"strconv"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/words"
)

// NumberID is the phone_number_id that every message is written to.
const NumberID = "500600700"

// Sender is somebody who writes on WhatsApp. What is empty is left out, as Meta leaves out a hidden phone.
type Sender struct {
	// Phone has its country code.
	Phone, UserID  string
	Name, Username string
}

// WhatsApp is a text message from a phone, which has its country code.
func WhatsApp(secrets map[string]string, phone, name, text string) Call {
	return Sender{Phone: phone, Name: name}.Writes(secrets, text)
}

// Writes is a text message.
func (s Sender) Writes(secrets map[string]string, text string) Call {
	return s.sends(secrets, object{"type": "text", "text": object{"body": text}})
}

// Becomes is the system message which says that the sender has changed their number.
func (s Sender) Becomes(secrets map[string]string, next Sender) Call {
	system := withoutBlanks(object{
		"type": "user_changed_number", "wa_id": words.Digits(next.Phone),
		"user_id": next.UserID, "previous_user_id": s.UserID,
	})
	return s.sends(secrets, object{"type": "system", "system": system})
}

func (s Sender) sends(secrets map[string]string, content object) Call {
	phone := words.Digits(s.Phone)
	message := withoutBlanks(object{
		"id":           "wamid." + uuid.NewString(),
		"from":         phone,
		"from_user_id": s.UserID,
		"timestamp":    strconv.FormatInt(time.Now().Unix(), 10),
	})
	maps.Copy(message, content)
	profile := withoutBlanks(object{"name": s.Name, "username": s.Username})
	value := object{
		"messaging_product": "whatsapp",
		"metadata":          object{"display_phone_number": "554130000000", "phone_number_id": NumberID},
		"contacts":          []object{withoutBlanks(object{"wa_id": phone, "user_id": s.UserID, "profile": profile})},
		"messages":          []object{message},
	}
	entry := object{"id": "200300400", "changes": []object{{"field": "messages", "value": value}}}
	call := post(object{"object": "whatsapp_business_account", "entry": []object{entry}})
	call.Header.Set("X-Hub-Signature-256", "sha256="+sign(sha256.New, secrets["app_secret"], call.Body))
	return call
}

func withoutBlanks(members object) object {
	maps.DeleteFunc(members, func(_ string, value any) bool { return value == "" })
	return members
}
