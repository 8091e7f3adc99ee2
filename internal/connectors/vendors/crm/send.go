package crm

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/shared/pii"
)

// send names no card, because the CRM reports its cards to the webhook.
func send(ctx context.Context, account connector.Account, submission connector.Submission) (*inbound.Card, error) {
	body, err := json.Marshal(messageOf(submission))
	if err != nil {
		return nil, fmt.Errorf("encode the submission: %w", err)
	}
	header, err := sign(account.Secrets[keySigningSecret], submission.Reference.String(), body)
	if err != nil {
		return nil, fmt.Errorf("sign the submission: %w", err)
	}
	address := account.Secrets[keyURL] // The setting holds only its origin, since the rest may be a secret.
	answer, err := account.Client.Post(ctx, address, header, body)
	if err != nil {
		return nil, err
	}
	if failure := answer.Failure(); failure != nil {
		failure.Temporary = answer.Status != http.StatusGone // Standard Webhooks retries every other status.
		return nil, failure
	}
	return nil, nil
}

func sign(secret, messageID string, body []byte) (http.Header, error) {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := signer.Sign(messageID, now, body)
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, messageID)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return header, nil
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
		"channel":    submission.Channel,
		"url":        submission.URL,
		"contact":    contactOf(submission.Person),
		"guardian":   guardianOf(submission.Guardian),
		"consent":    submission.Consent,
		"fields":     submission.Fields,
		"campaign":   submission.Campaign,
		"state":      submission.State,
		"pipeline":   pipeline,
		"lane":       lane,
	}
}

func contactOf(contact connector.PersonData) object {
	return object{
		"name":       contact.Name.Expose(),
		"emails":     expose(contact.Emails),
		"phones":     expose(contact.Phones),
		"cpf":        contact.CPF.Expose(),
		"birth_date": contact.BirthDate.Expose(),
	}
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
