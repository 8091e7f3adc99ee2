package edge

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/senders"
	"cortex/internal/tracking/sightings"
)

// hookAnswer is always sent with 200. A page builder shows its visitor an error
// for any other status, and never tries again.
type hookAnswer struct {
	// SubmissionID is the first of them, when a body holds several.
	SubmissionID uuid.UUID `json:"submission_id,omitzero"`
	Refused      refusals  `json:"refused"`
}

// hook takes a page builder's own report of a form. It is limited by its secret
// and not by address, since one builder's servers speak for all of its customers.
func (e *Edge) hook(w http.ResponseWriter, r *http.Request) error {
	source, err := e.Sources.Find(r.Context(), facts.FormHook, chi.URLParam(r, "secret"))
	if err != nil {
		return e.countKeyless(w, r, err)
	}
	if err := e.byKey.Take(w, r, source.KeyID.String()); err != nil {
		return err
	}
	if err := source.Retired(); err != nil {
		e.noteRefusal(r.Context(), source, retiredKey, "webhook")
		return err
	}
	release, err := e.hooksRoom.admit(source.Tenant, expectedText(r))
	if err != nil {
		return err
	}
	defer release()

	answer := hookAnswer{Refused: refusals{}}
	var submissions []senders.Submission
	if r.Method == http.MethodPost { // some builders look at an address before they save it
		if submissions, err = senders.Read(
			r.Header.Get("Content-Type"),
			http.MaxBytesReader(w, r.Body, maxHookBody),
		); err != nil {
			e.noteRefusal(r.Context(), source, unreadableBody, "webhook")
			e.countWithoutContact(r.Context(), source.Tenant, source.PropertyID)
			return unreadable(err)
		}
	} else if r.URL.RawQuery != "" {
		return fault.BadInput.Errorf("send the form by POST: nothing in an address is stored")
	}
	for i, submission := range submissions {
		id, err := e.storeReported(r.Context(), source, submission, object{refused: &answer.Refused, index: &i})
		if err != nil {
			return err
		}
		answer.SubmissionID = cmp.Or(answer.SubmissionID, id)
	}
	httpserver.WriteJSON(w, http.StatusOK, answer)
	return nil
}

// expectedText is how much of a webhook's unread body will stay in memory. Nearly all of a large one is
// uploaded files, which are skipped, so counting its whole length would refuse a few such forms at once.
func expectedText(r *http.Request) int {
	const usualText = 64 << 10
	if r.ContentLength < 0 {
		return usualText
	}
	return int(min(r.ContentLength, usualText))
}

// storeReported stores a form under the id that the SDK gave it, if it has one, so
// that a form reported both ways counts once; otherwise under its delivery's own.
func (e *Edge) storeReported(
	ctx context.Context,
	source *config.Source,
	sent senders.Submission,
	report object,
) (uuid.UUID, error) {
	delivery := uuid.UUID(e.Hasher.Hash(source.Tenant, source.PropertyID.String(), sent.Identity))
	event := ingest.Event{
		ID:        ids.New(),
		ClientID:  delivery,
		ByContent: sent.CanRecur,
		ClaimedAt: sent.OccurredAt,
		Page:      parsePage(sent.PageURL, report),
	}
	event.OccurredAt = partitions.Clamp(event.ClaimedAt, time.Now())
	event.SourceRef, event.Redactions = pii.Redact(words.Truncate(sent.FormName, maxLabel))
	event.Redactions += event.Page.Redactions

	if sent.FormerIdentity != "" {
		event.FormerClientID = uuid.UUID(e.Hasher.Hash(source.Tenant, source.PropertyID.String(), sent.FormerIdentity))
	}

	visit := newVisit(source, facts.Webhook)
	visit.Consent = facts.NoConsent
	if key, id, ok := parseRef(sent.Ref); ok {
		visit.KeyHash, event.ClientID = e.hashVisitorKey(source.Tenant, key), id
		event.FormerClientID, event.ByContent = uuid.Nil, false
	} else if sent.Ref != "" {
		report.refuse("cortex_ref", invalid)
	}
	receipt, err := e.submit(ctx, source, &visit, event, sent.Fields, report)
	if err != nil {
		return uuid.Nil, err
	}
	return receipt.SubmissionID, nil
}

// noteIfUnreachable tells of a webhook's form that has no contact. Its sender gets 200 all the same, so
// a webhook that is set up wrongly would otherwise lose every lead in silence.
func (e *Edge) noteIfUnreachable(ctx context.Context, visit *ingest.Visit, form formfields.Sorted) {
	isContact := func(field pii.Field) bool { return slices.Contains(contactKinds, field.Kind) }
	if visit.Channel != facts.Webhook || slices.ContainsFunc(form.Personal, isContact) {
		return
	}
	visit.Refusals = append(visit.Refusals, sightings.NewCause(noContact, "webhook"))
	e.countWithoutContact(ctx, visit.Tenant, visit.PropertyID)
}

func (e *Edge) countWithoutContact(ctx context.Context, tenant, property uuid.UUID) {
	e.withoutContact.Add(ctx, 1)
	e.Log.WarnContext(ctx, "a form webhook gave no contact", "tenant_id", tenant, "property_id", property)
}

var contactKinds = []pii.Kind{pii.Email, pii.Phone, pii.GuardianEmail, pii.GuardianPhone}

// parseRef reads VISITOR_KEY.CLIENT_EVENT_ID.
func parseRef(ref string) (visitorKey string, clientID uuid.UUID, ok bool) {
	ref = strings.TrimSpace(ref)
	dot := strings.LastIndexByte(ref, '.')
	clientID, _ = uuid.Parse(ref[dot+1:])
	visitorKey = ref[:max(dot, 0)]
	return visitorKey, clientID, clientID != uuid.Nil && visitorKeyShape.MatchString(visitorKey)
}
