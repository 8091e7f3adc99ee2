package deliveries

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/pipelines"
	"cortex/internal/shared/replica"
)

// crm sends each submission as a Standard Webhook.
type crm struct {
	courier

	client *outbound.Client
}

type object = map[string]any

func (crm) batchSize() int { return 1 }

func (c crm) deliver(ctx context.Context, batch []*Delivery) []error {
	return []error{c.send(ctx, batch[0])}
}

func (c crm) send(ctx context.Context, d *Delivery) (err error) {
	message := object{"type": "test", "timestamp": d.OccurredAt.UTC(), "data": object{}}
	if d.Kind != Test {
		message["type"] = "submission.created"
		if message["data"], err = c.describe(ctx, d); err != nil {
			return err
		}
	}
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	signer, err := standardwebhooks.NewWebhook(c.account.Secrets[facts.SigningSecret])
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(d.ID.String(), now, body)
	if err != nil {
		return err
	}
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, d.ID.String())
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	d.WasSent = true
	answer, err := c.client.Post(ctx, c.account.Secrets[facts.Address], header, body)
	if err != nil {
		return err
	}
	failure := answer.Failure()
	if failure == nil {
		return nil
	}
	failure.Temporary = answer.Status != http.StatusGone // Standard Webhooks retries every other status
	return failure
}

func (c crm) describe(ctx context.Context, d *Delivery) (object, error) {
	submission, err := c.identified(ctx, d)
	if err != nil {
		return nil, err
	}
	standing, err := c.reader.Standing(ctx, submission.Person.ID)
	if err != nil {
		return nil, err
	}
	pipelineMap, err := postgres.Get(ctx, c.db, d.TenantID, func(tx *postgres.Tx) (pipelines.Map, error) {
		return replica.Configs(ctx, tx, facts.PipelineConfig)
	})
	if err != nil {
		return nil, err
	}
	person, err := c.reader.Reveal(ctx, submission.Person.ID, "CRM")
	if err != nil {
		return nil, err
	}
	if person.PersonID == uuid.Nil {
		return nil, errErased
	}

	fields, channel, state := map[string]string{}, facts.Channel(
		strings.ToLower(submission.Lead.BirthSource),
	), facts.NewState
	for _, field := range submission.Fields {
		fields[field.Key] = field.Value
	}
	if standing.Status == "ENROLLED" || channel == facts.Checkout { // whose order may be a moment behind
		state = facts.EnrolledState
	}
	data := object{
		"reference":  d.ID,
		"person_ref": c.pseudonym(person.PersonID),
		"channel":    channel,
		"url":        submission.URL,
		"contact": object{
			"name": person.Name().
				Expose(),
			"emails":     exposed(person.Sure(pii.Email)),
			"phones":     exposed(person.Sure(pii.Phone)),
			"cpf":        person.Best(pii.CPF).Expose(),
			"birth_date": person.Best(pii.BirthDate).Expose(),
		},
		"guardian": guardianOf(person),
		"consent":  person.Consent,
		"fields":   fields,
		"campaign": submission.Campaign,
		"state":    state,
		"pipeline": nil,
		"lane":     nil,
	}
	pipeline, lane := pipelineMap.Route(fields, state)
	if pipeline != nil {
		data["pipeline"] = object{"id": pipeline.ExternalID, "name": pipeline.Name}
	}
	if lane != nil {
		data["lane"] = object{"id": lane.ExternalID, "name": lane.Name}
	}
	return data, nil
}

// guardianOf returns nil, which is sent as null, for a person who has none.
func guardianOf(person people.Details) object {
	names := person.Sure(pii.GuardianName)
	emails := person.Sure(pii.GuardianEmail)
	phones := person.Sure(pii.GuardianPhone)
	if len(names)+len(emails)+len(phones) == 0 {
		return nil
	}
	return object{"names": exposed(names), "emails": exposed(emails), "phones": exposed(phones)}
}

func exposed(values []pii.Text) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.Expose()
	}
	return texts
}
