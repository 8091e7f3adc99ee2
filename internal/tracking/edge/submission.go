package edge

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"cortex/internal/facts"
	"cortex/internal/platform/telemetry"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/sealing"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/pairing"
)

// maxReports is how many can complete one submission. Past it, a report is a submission of its own.
const maxReports = 4

// submit sorts a form's fields and stores it as the visit's one event.
//
// A form can be reported twice under one id, by the SDK and by its builder's
// webhook, and the two may know different fields. So an id that is already taken
// is a repeat only if it brings nothing new. Otherwise it completes the first
// submission or, if it is plainly somebody else's, becomes one of its own.
// Two reports that share no id are paired by their fingerprints, and then go the same way.
func (e *Edge) submit(
	ctx context.Context,
	source *config.Source,
	visit *ingest.Visit,
	event ingest.Event,
	fields []formfields.Field,
	report object,
) (receipt *ingest.Receipt, err error) {
	// A trace starts here, whatever a request's headers say: anybody can send those.
	ctx, span := e.Tracer.Start(ctx, "take form", trace.WithSpanKind(trace.SpanKindServer))
	defer func() {
		span.SetAttributes(
			attribute.Stringer("cortex.tenant_id", source.Tenant),
			attribute.String("cortex.channel", string(visit.Channel)),
		)
		if receipt != nil {
			span.SetAttributes(attribute.Stringer("cortex.submission_id", receipt.SubmissionID))
		}
		telemetry.End(span, err)
	}()

	sorted := formfields.Sort(fields, source.Fields)
	for _, field := range sorted.Refused {
		report.refuseField(field)
	}
	// The campaign in the page's address wins over one that came in hidden fields.
	event.Redactions -= event.Page.Redactions
	report.refuseTooLong(event.Page.AddQuery(sorted.Params.Encode()))
	event.Redactions += event.Page.Redactions
	if len(sorted.Personal) == 0 && len(sorted.Business) == 0 {
		report.refuse("fields", nothingKept)
	}
	visit.Refusals, visit.RefusedOn = report.refused.causes(), event.Page.URL
	e.noteIfUnreachable(ctx, visit, sorted)
	values := e.digestOf(visit, event.ClientID, sorted)

	// store takes what is particular to one attempt, and adds the rest of the form.
	store := func(form ingest.Form) (_ *ingest.Receipt, err error) {
		form.Business, form.Refused, form.Consent = sorted.Business, sorted.Refused, sorted.Consent
		form.Digest, form.Trace = values, telemetry.ParentIn(ctx)
		event.Type = facts.FormSubmitEvent
		event.Form = &form
		// Sealed before anything is written, to a key whose other half only identity has.
		if len(sorted.Personal) > 0 {
			if event.Form.Sealed, err = sealing.Seal(
				e.Sealer,
				source.Tenant,
				event.SubmissionID(),
				sorted.Personal,
			); err != nil {
				return nil, err
			}
		}
		visit.Events = []ingest.Event{event}
		return e.store(ctx, visit)
	}

	compared := pairing.Form{Sorted: sorted, Wordings: pairing.Wordings(fields, source.Fields, sorted)}
	first, err := store(ingest.Form{Fingerprint: e.fingerprintOf(visit, event, compared)})
	if err != nil || first.SubmissionID == uuid.Nil {
		return first, err
	}
	event.FormerClientID = uuid.Nil
	completion := ingest.Form{Completes: first.SubmissionID}
	if first.Digest == nil || visit.Channel == facts.Webhook {
		completion.FirstLead = first.SubmissionLead
	}
	// Each report that completes it takes the next of a row of ids, and is compared with all those before.
	sentID, known := event.ClientID.String(), first.Digest
	for nth := 0; ; nth++ {
		switch adds, differs := values.compare(known); {
		case first.Erased && event.ByContent: // the same values typed again are a new form, not a retry
			event.ClientID = uuid.UUID(e.Hasher.Hash(source.Tenant, "after an erasure", first.SubmissionID.String()))
			return e.submit(ctx, source, visit, event, fields, object{refused: &refusals{}})
		case !adds, first.Erased && !differs:
			return first, nil
		case differs || nth == maxReports:
			event.ClientID = uuid.UUID(
				e.Hasher.Hash(source.Tenant, "another form", string(values)),
			) // so that it, too, can be retried
			return store(ingest.Form{})
		}
		event.ClientID = uuid.UUID(e.Hasher.Hash(source.Tenant, "report "+strconv.Itoa(nth), sentID))
		taken, err := store(completion)
		if err != nil {
			return nil, err
		}
		known = slices.Concat(known, taken.Digest)
		first.LeadID = cmp.Or(first.LeadID, taken.LeadID)
	}
}
