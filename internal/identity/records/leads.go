// Package records stores what other services report: new leads, refusals of consent, CRM cards, orders and
// enrolments. None of them changes who is who.
package records

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// Recorder applies those facts.
type Recorder struct{ people.Store }

// RecordLeads stores a batch of anonymous leads, except those that have been erased.
func (r Recorder) RecordLeads(ctx context.Context, tenant uuid.UUID, events []broker.Event[facts.NewLead]) error {
	return erasure.WithSharedLock(ctx, r.DB, tenant, func(tx *postgres.Tx) error {
		leadIDs := lists.Map(events, func(event broker.Event[facts.NewLead]) uuid.UUID { return event.Data.LeadID })
		erased, err := erasure.Among(ctx, tx, leadIDs)
		if err != nil {
			return err
		}
		var leads []people.Lead
		for _, event := range events {
			lead := people.LeadOf(event.Data.Subject)
			lead.MatchingKeyHash = event.Data.MatchingKeyHash
			if !erased[lead.ID] {
				leads = append(leads, lead)
			}
		}
		return people.RegisterLeads(ctx, tx, leads...)
	})
}
