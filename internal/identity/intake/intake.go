// Package intake is where facts enter identity. It decrypts what each fact has sealed, and hands it to package people.
//
// Begin with [Intake.Submissions], which every form passes through. [Intake.Commands] lists all that an operator can
// ask for.
package intake

import (
	"context"

	"cortex/internal/facts"
	"cortex/internal/identity/people"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/sealing"
)

// Intake makes the handlers of identity's queues.
type Intake struct {
	People people.Store
	Opener sealing.Opener
}

// Submissions handles [facts.SubmissionsQueue].
func (in Intake) Submissions() broker.Handler {
	return broker.Handle(in.identify, facts.SubmissionSealed)
}

func (in Intake) identify(ctx context.Context, event broker.Event[facts.SealedSubmission]) error {
	sent := event.Data
	fields, mode, err := in.Opener.Open(sent.Sealed, event.Tenant, sent.SubmissionID)
	if err != nil {
		// A submission opens only for the tenant that it was sealed for, so this one may be another tenant's.
		if err := in.People.RequireSameTenant(ctx, event.Tenant, sent.LeadID); err != nil {
			return err
		}
		return fault.BadInput.Errorf("submission %s: %v", sent.SubmissionID, err)
	}
	return in.People.Edit(ctx, event.Tenant, event.ID, func(editor *people.Editor) error {
		return editor.Identify(ctx, sent, fields, mode)
	})
}

// Leads handles [facts.LeadsQueue].
func (in Intake) Leads() []broker.Handler {
	return []broker.Handler{
		broker.HandleBatches(in.People.RegisterLeads, facts.LeadCreated),
		broker.Handle(in.People.RecordBannerRefusals, facts.ConsentChanged),
	}
}

// Cards handles [facts.ReferencesQueue].
func (in Intake) Cards() broker.Handler {
	return broker.Handle(in.People.RecordCard, facts.CardCreated)
}

// Orders handles [facts.EnrolmentsQueue].
func (in Intake) Orders() broker.Handler {
	return broker.Handle(in.People.RecordOrder, facts.OrderApproved, facts.OrderRefunded)
}
