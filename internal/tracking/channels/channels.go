// Package channels gives a lead to somebody who arrives other than through a page.
// Leads are minted in one place, so these go through the same writer as the edge's.
package channels

import (
	"cmp"
	"context"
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

func (in Intake) receive(ctx context.Context, event broker.Event[facts.Contact]) error {
	contact := event.Data
	if contact.SubmissionID == uuid.Nil || len(contact.Sealed) == 0 ||
		!slices.Contains([]facts.Channel{facts.WhatsApp, facts.Checkout, facts.Import}, contact.Channel) {
		return fault.BadInput.Errorf("a contact needs a submission id, sealed data and a known channel")
	}
	var (
		sorted  *formfields.Sorted // stays nil for a contact that is already here, or has been erased
		earlier *submission
	)
	err := erasure.SkipIfErased(
		ctx,
		in.DB,
		event.Tenant,
		[]uuid.UUID{contact.SubmissionID},
		func(tx *postgres.Tx) (err error) {
			earlier, err = findSubmission(ctx, tx, contact.SubmissionID)
			if err != nil || earlier != nil && contact.ReportID == uuid.Nil {
				return err
			}
			sorted, err = sortFields(ctx, tx, contact.Fields)
			return err
		},
	)
	if err != nil || sorted == nil {
		return err
	}

	visit := &ingest.Visit{Tenant: event.Tenant, Channel: contact.Channel, Consent: contact.Consent}
	visit.Consent.Analytics, visit.Consent.Ads = cmp.Or(
		contact.Consent.Analytics,
		facts.Absent,
	), cmp.Or(
		contact.Consent.Ads,
		facts.Absent,
	)
	if len(contact.KeyHash) > 0 {
		visit.KeyHash = in.Hasher.Hash(event.Tenant, string(contact.Channel), string(contact.KeyHash))
	}
	sourceRef, redactions := pii.Redact(words.Clean(contact.SourceRef))
	// If two reports both find no submission, the second fails on its primary key, and completes it when it is sent again.
	visit.Events = []ingest.Event{
		{
			ID:         contact.SubmissionID,
			ClientID:   cmp.Or(contact.ReportID, contact.SubmissionID),
			Type:       facts.ChannelContactEvent,
			OccurredAt: partitions.Clamp(contact.OccurredAt, time.Now()),
			ClaimedAt:  contact.OccurredAt,
			SourceRef:  sourceRef,
			Redactions: redactions,
			Page:       pageOf(contact),
			Form: &ingest.Form{
				Business:   sorted.Business,
				Refused:    sorted.Refused,
				Sealed:     contact.Sealed,
				ReceivedAt: event.Time,
			},
		},
	}
	if earlier != nil {
		earlier.completeWith(visit)
	}
	_, err = in.Writer.Append(ctx, visit)
	return err
}

// pageOf passes a contact's campaign through the same scrubbing as a page's address.
func pageOf(contact facts.Contact) (page scrub.Page) {
	c, query := contact.Campaign, url.Values{}
	for name, value := range contact.Params {
		query.Set(name, value)
	}
	for name, value := range map[string]string{"source": c.Source, "medium": c.Medium, "campaign": c.Name, "term": c.Term, "content": c.Content, "id": c.ID} {
		if value != "" {
			query.Set("utm_"+name, value)
		}
	}
	page.AddQuery(query.Encode())
	return page
}

// sortFields holds a channel's business fields to the same catalogue as a form's.
func sortFields(ctx context.Context, tx *postgres.Tx, given map[string]string) (*formfields.Sorted, error) {
	if len(given) == 0 {
		return &formfields.Sorted{}, nil
	}
	var fields []formfields.Field
	for name, value := range given {
		fields = append(fields, formfields.Field{Name: words.Clean(name), Values: []string{words.Clean(value)}})
	}
	keys, err := config.Accepted(ctx, tx, facts.BusinessKeys)
	return new(formfields.Sort(fields, formfields.Rules{BusinessKeys: keys})), err
}
