package crm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/outbound"
	"cortex/internal/shared/pii"
)

// send names no card, because the CRM reports its cards to the webhook.
func send(ctx context.Context, account connector.Account, submission connector.Submission) (*inbound.Card, error) {
	return nil, post(ctx, account, submission.Reference, messageOf(submission))
}

var updateTypes = map[connector.Change]string{
	connector.Corrected:        "person.corrected",
	connector.Merged:           "person.merged",
	connector.ConsentWithdrawn: "person.consent_withdrawn",
	connector.Erased:           "person.erased",
}

func update(ctx context.Context, account connector.Account, update connector.Update) error {
	data := object{
		"reference":          update.Reference,
		"person_ref":         update.Pseudonym,
		"former_person_refs": append([]string{}, update.FormerPseudonyms...),
		"submissions":        append([]uuid.UUID{}, update.Known.References...),
		"cards":              append([]string{}, update.Known.Cards...),
	}
	if update.Change != connector.Erased {
		data["consent"] = update.Consent
	}
	if update.Change == connector.Corrected || update.Change == connector.Merged {
		data["contact"] = contactOf(update.Person)
		data["guardian"] = guardianOf(update.Guardian)
	}
	message := object{"type": updateTypes[update.Change], "timestamp": update.At.UTC(), "data": data}
	return post(ctx, account, update.Reference, message)
}

func post(ctx context.Context, account connector.Account, id uuid.UUID, message object) error {
	body, err := json.Marshal(message)
	if err != nil {
		return fmt.Errorf("encode the message: %w", err)
	}
	header, err := sign(account, id.String(), body)
	if err != nil {
		return fmt.Errorf("sign the message: %w", err)
	}
	address := account.Secrets[keyURL] // The setting holds only its origin, since the rest may be a secret.
	answer, err := account.Client.Post(ctx, address, header, body)
	if err != nil {
		return err
	}
	if answer.Status == http.StatusGone {
		return &outbound.Error{Code: outbound.Gone}
	}
	if failure := answer.Failure(); failure != nil {
		failure.Temporary = true // Standard Webhooks retries every other status.
		return failure
	}
	return nil
}

// object is a JSON object. A nil one is sent as null.
type object = map[string]any

func messageOf(submission connector.Submission) object {
	if submission.IsTest {
		return object{"type": "test", "timestamp": submission.At.UTC(), "data": object{}}
	}
	return object{"type": "submission.created", "timestamp": submission.At.UTC(), "data": dataOf(submission)}
}

func dataOf(submission connector.Submission) object {
	var pipeline, lane object
	if submission.Pipeline != nil {
		pipeline = object{"id": submission.Pipeline.ExternalID, "name": submission.Pipeline.Name}
	}
	if submission.Lane != nil {
		lane = object{"id": submission.Lane.ExternalID, "name": submission.Lane.Name}
	}
	return object{
		"reference":  submission.Reference,
		"person_ref": submission.Pseudonym,
		"person_url": submission.PersonURL,
		"channel":    submission.Channel,
		"url":        submission.URL,
		"contact":    contactOf(submission.Person),
		"guardian":   guardianOf(submission.Guardian),
		"consent":    submission.Consent,
		"fields":     submission.Fields,
		"campaign":   submission.Campaign,
		"credit":     submission.Credit,
		"state":      submission.State,
		"pipeline":   pipeline,
		"lane":       lane,
	}
}

func contactOf(contact connector.PersonData) object {
	sent := object{
		"name":       contact.Name.Expose(),
		"emails":     expose(contact.Emails),
		"phones":     expose(contact.Phones),
		"cpf":        contact.CPF.Expose(),
		"birth_date": contact.BirthDate.Expose(),
	}
	if contact.WhatsAppID != "" {
		sent["whatsapp"] = object{"user_id": contact.WhatsAppID.Expose(), "username": contact.WhatsAppUsername.Expose()}
	}
	return sent
}

func guardianOf(guardian connector.Guardian) object {
	if len(guardian.Names)+len(guardian.Emails)+len(guardian.Phones) == 0 {
		return nil
	}
	return object{
		"names":  expose(guardian.Names),
		"emails": expose(guardian.Emails),
		"phones": expose(guardian.Phones),
	}
}

func expose(values []pii.Text) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.Expose()
	}
	return texts
}
