// Package channels gives a lead to somebody who arrives other than through a page: by WhatsApp, an ad platform's
// form, a checkout, the desk or an import. Leads are made in one place, so [Intake] stores these through the same
// writer as the edge's.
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
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/words"
	"cortex/internal/shared/campaign"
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
	return broker.HandleBatches(in.receive, facts.ContactReceived, facts.ContactImported)
}

var knownChannels = []facts.Channel{
	facts.WhatsApp, facts.Checkout, facts.Import, facts.Desk, facts.CRM, facts.MetaForm, facts.GoogleForm,
}

func (in Intake) receive(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.Contact]) error {
	for _, event := range events {
		contact := event.Data
		isKnownChannel := slices.Contains(knownChannels, contact.Channel)
		lacksPerson := len(contact.Sealed) == 0 && !contact.Channel.IsAdForm()
		if contact.SubmissionID == uuid.Nil || lacksPerson || !isKnownChannel {
			return fault.BadInput.Errorf("a contact needs a submission id, sealed data and a known channel")
		}
	}
	for len(events) > 0 {
		var later []broker.Event[facts.Contact]
		events, later = splitSecondReports(events)
		if err := in.store(ctx, tenant, events); err != nil {
			return err
		}
		events = later
	}
	return nil
}

// splitSecondReports sets apart the reports of a submission after its first, which must find that one stored.
func splitSecondReports(events []broker.Event[facts.Contact]) (first, later []broker.Event[facts.Contact]) {
	seen := map[uuid.UUID]bool{}
	return lists.Partition(events, func(event broker.Event[facts.Contact]) bool {
		isFirst := !seen[event.Data.SubmissionID]
		seen[event.Data.SubmissionID] = true
		return isFirst
	})
}

// store takes contacts of different submissions.
func (in Intake) store(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.Contact]) error {
	var payloads []*ingest.Payload
	err := erasure.WithSharedLock(ctx, in.DB, tenant, func(tx *postgres.Tx) (err error) {
		payloads, err = in.newPayloads(ctx, tx, events)
		return err
	})
	if err != nil {
		return err
	}
	// If two replicas both found no submission, the second fails here on its primary key. It completes the submission
	// when it tries again.
	if err := in.Writer.AppendAll(ctx, payloads); err != nil {
		return fmt.Errorf("store the contacts: %w", err)
	}
	return nil
}

// newPayloads leaves out the contacts that are already stored, or have been erased.
func (in Intake) newPayloads(
	ctx context.Context, tx *postgres.Tx, events []broker.Event[facts.Contact],
) ([]*ingest.Payload, error) {
	submissions := lists.Map(events, func(e broker.Event[facts.Contact]) uuid.UUID { return e.Data.SubmissionID })
	erased, err := erasure.Among(ctx, tx, submissions)
	if err != nil {
		return nil, err
	}
	stored, err := findSubmissions(ctx, tx, submissions)
	if err != nil {
		return nil, err
	}
	businessKeys, err := config.Accepted(ctx, tx, facts.BusinessKeys)
	if err != nil {
		return nil, err
	}

	var payloads []*ingest.Payload
	for _, event := range events {
		contact := event.Data
		earlier := stored[contact.SubmissionID]
		isRepeat := earlier != nil && contact.ReportID == uuid.Nil
		if isRepeat || erased[contact.SubmissionID] {
			continue
		}
		payload := in.payloadOf(event, sortFields(contact.Fields, businessKeys))
		if earlier != nil {
			earlier.completeWith(payload)
		}
		payloads = append(payloads, payload)
	}
	return payloads, nil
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

	if len(contact.Sealed) == 0 {
		contact.Sealed = nil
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
			ImportID:   contact.ImportID,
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

	// An ad with no name is known by its id, whose digits may spell a phone by chance.
	if adID := page.Params[campaign.AdID]; adID != "" && adID == contact.Campaign.Content {
		page.Campaign.Content = adID
	}
	return page
}

// sortFields holds a channel's business fields to the same catalogue as a form's.
func sortFields(given map[string]string, businessKeys map[string]bool) formfields.Sorted {
	if len(given) == 0 {
		return formfields.Sorted{}
	}
	var fields []formfields.Field
	for name, value := range given {
		fields = append(fields, formfields.Field{Name: words.Clean(name), Values: []string{words.Clean(value)}})
	}
	return formfields.Sort(fields, formfields.Rules{BusinessKeys: businessKeys})
}
