// Package channels gives a lead to somebody who arrives other than through a page: by WhatsApp, a checkout or an
// import. Leads are made in one place, so [Intake] stores these through the same writer as the edge's.
package channels

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/scrub"
)

// Intake turns contacts into leads. Their personal data arrives sealed, and stays so.
type Intake struct {
	DB     *postgres.DB
	Writer *ingest.Writer
	Hasher keyring.Hasher
}

// Handler applies the facts of [facts.ContactsQueue] and [facts.ImportsQueue].
func (in Intake) Handler() broker.Handler {
	return broker.Handle(in.receive, facts.ContactReceived, facts.ContactImported)
}

var knownChannels = []facts.Channel{facts.WhatsApp, facts.Checkout, facts.Import}

func (in Intake) receive(ctx context.Context, event broker.Event[facts.Contact]) error {
	contact := event.Data
	isKnownChannel := slices.Contains(knownChannels, contact.Channel)
	if contact.SubmissionID == uuid.Nil || len(contact.Sealed) == 0 || !isKnownChannel {
		return fault.BadInput.Errorf("a contact needs a submission id, sealed data and a known channel")
	}

	var payload *ingest.Payload // It stays nil for a contact that is already stored, or has been erased.
	subjects := []uuid.UUID{contact.SubmissionID}
	err := erasure.SkipIfErased(ctx, in.DB, event.Tenant, subjects, func(tx *postgres.Tx) error {
		earlier, err := findSubmission(ctx, tx, contact.SubmissionID)
		if err != nil {
			return err
		}
		isRepeat := earlier != nil && contact.ReportID == uuid.Nil
		if isRepeat {
			return nil
		}
		fields, err := sortFields(ctx, tx, contact.Fields)
		if err != nil {
			return err
		}
		payload = in.payloadOf(event, fields)
		if earlier != nil {
			earlier.completeWith(payload)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if payload == nil {
		return nil
	}

	// If two reports both found no submission, the second fails here on its primary key. It completes the submission
	// when the broker sends it again.
	if _, err := in.Writer.Append(ctx, payload); err != nil {
		return fmt.Errorf("store the contact: %w", err)
	}
	return nil
}

// payloadOf presents a contact to the writer as a payload with one form.
func (in Intake) payloadOf(event broker.Event[facts.Contact], fields formfields.Sorted) *ingest.Payload {
	contact := event.Data
	payload := &ingest.Payload{Tenant: event.Tenant, Channel: contact.Channel, Consent: contact.Consent}
	payload.Consent.Analytics = cmp.Or(contact.Consent.Analytics, facts.Absent)
	payload.Consent.Ads = cmp.Or(contact.Consent.Ads, facts.Absent)
	if len(contact.KeyHash) > 0 {
		payload.KeyHash = in.Hasher.Hash(event.Tenant, string(contact.Channel), string(contact.KeyHash))
	}

	sourceRef, redactions := pii.Redact(words.Clean(contact.SourceRef))
	payload.Events = []ingest.Event{{
		ID:         contact.SubmissionID,
		ClientID:   cmp.Or(contact.ReportID, contact.SubmissionID),
		Type:       facts.ChannelContactEvent,
		OccurredAt: partitions.Clamp(contact.OccurredAt, time.Now()),
		ClaimedAt:  contact.OccurredAt,
		SourceRef:  sourceRef,
		Redactions: redactions,
		Page:       pageOf(contact),
		Form: &ingest.Form{
			Business:   fields.Business,
			Refused:    fields.Refused,
			Sealed:     contact.Sealed,
			ReceivedAt: event.Time,
		},
	}}
	return payload
}

// pageOf passes a contact's campaign through the same scrubbing as a page's address.
func pageOf(contact facts.Contact) scrub.Page {
	query := url.Values{}
	for name, value := range contact.Params {
		query.Set(name, value)
	}
	utms := map[string]string{
		"utm_source":   contact.Campaign.Source,
		"utm_medium":   contact.Campaign.Medium,
		"utm_campaign": contact.Campaign.Name,
		"utm_term":     contact.Campaign.Term,
		"utm_content":  contact.Campaign.Content,
		"utm_id":       contact.Campaign.ID,
	}
	for name, value := range utms {
		if value != "" {
			query.Set(name, value)
		}
	}
	var page scrub.Page
	page.AddQuery(query.Encode())
	return page
}

// sortFields holds a channel's business fields to the same catalogue as a form's.
func sortFields(ctx context.Context, tx *postgres.Tx, given map[string]string) (formfields.Sorted, error) {
	if len(given) == 0 {
		return formfields.Sorted{}, nil
	}
	keys, err := config.Accepted(ctx, tx, facts.BusinessKeys)
	if err != nil {
		return formfields.Sorted{}, err
	}
	var fields []formfields.Field
	for name, value := range given {
		fields = append(fields, formfields.Field{Name: words.Clean(name), Values: []string{words.Clean(value)}})
	}
	return formfields.Sort(fields, formfields.Rules{BusinessKeys: keys}), nil
}
