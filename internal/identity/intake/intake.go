// Package intake is the only way into identity: it opens the facts of each of
// its queues, and hands them to the people that they are about.
package intake

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/people"
	"cortex/internal/identity/retention"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/sealing"
)

// Intake applies facts to the store.
type Intake struct {
	People people.Store
	Opener sealing.Opener
}

// Submissions handles [facts.SubmissionsQueue].
func (in Intake) Submissions() broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.SealedSubmission]) error {
		fields, mode, err := in.Opener.Open(event.Data.Sealed, event.Tenant, event.Data.SubmissionID)
		if err != nil {
			return cmp.Or(in.People.RequireOwn(ctx, event.Tenant, event.Data.LeadID),
				fault.BadInput.Errorf("submission %s: %v", event.Data.SubmissionID, err))
		}
		return in.People.Change(
			ctx,
			event.Tenant,
			event.ID,
			func(l *people.Ledger) error { return l.Identify(ctx, event.Data, fields, mode) },
		)
	}, facts.LeadIdentified)
}

// Leads handles [facts.LeadsQueue].
func (in Intake) Leads() []broker.Handler {
	return []broker.Handler{
		broker.HandleBatches(in.People.RegisterLeads, facts.LeadCreated),
		broker.Handle(in.People.NoteConsent, facts.ConsentChanged),
	}
}

// Commands handles [facts.CommandsQueue].
func (in Intake) Commands() []broker.Handler {
	loggedAs := func(operation accesslog.Operation, purpose accesslog.Purpose) people.Handling {
		return people.Handling{
			Applied:   facts.CommandApplied,
			Refused:   facts.CommandRefused,
			Operation: operation,
			Purpose:   purpose,
		}
	}
	others := loggedAs(accesslog.Change, accesslog.MergeReview)
	merges := others
	merges.Applied, merges.Refused = facts.MergeApplied, facts.MergeRefused
	return []broker.Handler{
		command(in, facts.CandidateResolved, (*people.Ledger).Resolve, merges),
		command(in, facts.MergeRequested, (*people.Ledger).Merge, merges),
		command(in, facts.UnmergeRequested, (*people.Ledger).Unmerge, others),
		command(in, facts.DetachRequested, (*people.Ledger).Detach, others),
		command(in, facts.AttributeRemovalRequested, (*people.Ledger).RemoveAttribute, others),
		command(in, facts.WeightsChangeRequested, in.changeSettings, others),
		command(in, facts.ErasureRequested, (*people.Ledger).Erase, loggedAs(accesslog.Erase, accesslog.Erasure)),
		command(
			in,
			facts.ReapplicationRequested,
			(*people.Ledger).Reapply,
			loggedAs(accesslog.Erase, accesslog.Erasure),
		),
		command(
			in,
			facts.WithdrawalRequested,
			(*people.Ledger).Withdraw,
			loggedAs(accesslog.Change, accesslog.SubjectAccess),
		),
		command(in, facts.RetentionRequested, retention.Begin, others),
		command(in, facts.ExportRequested, exports.Open, others),
	}
}

func (in Intake) changeSettings(
	l *people.Ledger,
	ctx context.Context,
	asked facts.WeightsChange,
) (touched []uuid.UUID, err error) { //nolint:revive // it has the shape of the ledger's own commands
	change := people.SettingsChange{Version: asked.Version, Weights: asked.Weights}
	if list := asked.Placeholders; list != nil {
		if change.Placeholders, _, err = in.Opener.Open(list.Sealed, l.Tenant, list.ID); err != nil {
			return nil, fault.BadInput.Errorf("the placeholders of request %s do not open", asked.RequestID)
		}
	}
	return nil, l.ChangeSettings(ctx, change)
}

// command does not check the operator's role: the right to publish is the right to ask, and only institutional has it.
func command[T interface{ Asked() facts.Request }](
	in Intake,
	asked broker.Type[T],
	apply func(*people.Ledger, context.Context, T) ([]uuid.UUID, error),
	handling people.Handling,
) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[T]) error {
		request := event.Data.Asked()
		reason, _, err := in.Opener.Open(request.Reason, event.Tenant, request.RequestID)
		if err != nil || len(reason) != 1 {
			return fault.BadInput.Errorf("the reason of request %s does not open", request.RequestID)
		}
		return in.People.Obey(ctx, people.Instruction{
			Request: request, Tenant: event.Tenant, EventID: event.ID, FactType: event.Type, Reason: reason[0].Value,
			Apply:    func(l *people.Ledger) ([]uuid.UUID, error) { return apply(l, ctx, event.Data) },
			Handling: handling,
		})
	}, asked)
}
