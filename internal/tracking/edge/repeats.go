package edge

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"cortex/internal/facts"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/pairing"
)

// maxCompletions is how many later reports can add to one submission. Past it, a report is a submission of its own.
const maxCompletions = 4

// repeatAction is what to do with a report whose id belongs to a stored submission.
type repeatAction int

const (
	// storeNothing is for a retry, and for a report that has itself just been stored.
	storeNothing repeatAction = iota
	// completeSubmission adds the report's values to the stored submission.
	completeSubmission
	// storeSeparately makes the report a submission of its own.
	storeSeparately
)

// actionForRepeat decides what a report is. The SDK and a builder's webhook may report a form under one id and know
// different fields, so a report is a mere retry only if it brings nothing new.
func actionForRepeat(compared comparison, isErased bool, completions int) repeatAction {
	switch {
	case !compared.addsValues:
		return storeNothing
	case compared.isAnotherPerson:
		return storeSeparately
	case isErased:
		return storeNothing
	case completions == maxCompletions:
		return storeSeparately
	default:
		return completeSubmission
	}
}

// reconcile compares a report with the submission that has its id, and stores whatever that lacks. For a new form,
// first is the report's own receipt, and there is nothing to do.
//
// The completions of a submission are stored under a series of derived ids. An id that is already taken returns the
// digest of the report that took it, so the loop ends once the known digests hold every value of this report.
func (e *Edge) reconcile(ctx context.Context, report formReport, first *ingest.Receipt) (*ingest.Receipt, error) {
	completion := ingest.Form{Completes: first.SubmissionID}
	wasPaired := first.Digest == nil
	if wasPaired || report.payload.Channel == facts.Webhook {
		completion.FirstLead = first.SubmissionLead
	}

	tenant := report.payload.Tenant
	sentID := report.event.ClientID.String()
	known := first.Digest
	for completions := 0; ; completions++ {
		switch actionForRepeat(report.digest.compare(known), first.Erased, completions) {
		case storeNothing:
			return first, nil

		case storeSeparately:
			delete(report.browser, browserdetails.EventID) // Under the first form's id, Meta would not count it.
			report.event.ClientID = e.deriveID(tenant, "another form", string(report.digest))
			return e.storeReport(ctx, report, ingest.Form{})

		case completeSubmission:
			report.event.ClientID = e.deriveID(tenant, "report "+strconv.Itoa(completions), sentID)
			receipt, err := e.storeReport(ctx, report, completion)
			if err != nil {
				return nil, err
			}
			known = slices.Concat(known, receipt.Digest)
			first.LeadID = cmp.Or(first.LeadID, receipt.LeadID)
		}
	}
}

// fingerprintOf returns what lets the writer pair two reports of a form that share no id. It is empty for a webhook
// that has a reference to the page's report, since that is surer.
func (e *Edge) fingerprintOf(report formReport, wordings map[string][]string) pairing.Fingerprint {
	payload := report.payload
	if payload.Channel == facts.Webhook && payload.KeyHash != nil {
		return pairing.Fingerprint{}
	}
	scope := "pairing " + payload.PropertyID.String()
	hash := func(text string) []byte { return e.Hasher.Hash(payload.Tenant, scope, text) }
	form := pairing.Form{Sorted: report.fields, Wordings: wordings}
	return pairing.Of(form, report.event.Page.URL, payload.Channel, hash)
}
