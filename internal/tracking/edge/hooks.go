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
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/discovery"
	"cortex/internal/tracking/ingest"
	"cortex/internal/tracking/partitions"
	"cortex/internal/tracking/webhookbody"
)

// hookAnswer is always sent with 200. A page builder shows its visitor an error
// for any other status, and never tries again.
type hookAnswer struct {
	// SubmissionID is the first of them, when a body holds several.
	SubmissionID uuid.UUID `json:"submission_id,omitzero"`
	Refused      refusals  `json:"refused"`
}

// hook handles /hooks/forms/{secret}, which is a form builder's own report of a form. Its rate limit goes by
// the secret and not by the address, since one builder's servers send for all of its customers.
func (e *Edge) hook(w http.ResponseWriter, r *http.Request) error {
	source, err := e.Sources.Find(r.Context(), facts.FormHook, chi.URLParam(r, "secret"))
	if err != nil {
		return e.countKeyless(w, r, err)
	}
	if err := e.byKey.Take(w, r, source.KeyID.String()); err != nil {
		return err
	}
	if err := source.Retired(); err != nil {
		e.recordRefusal(r.Context(), source, retiredKey, "webhook")
		return err
	}
	release, err := e.hooksCapacity.admit(source.Tenant, expectedTextBytes(r))
	if err != nil {
		return err
	}
	defer release()

	submissions, err := e.readHook(w, r, source)
	if err != nil {
		return err
	}
	answer := hookAnswer{Refused: refusals{}}
	for i, submission := range submissions {
		id, err := e.submitFromHook(r.Context(), source, submission, object{refused: &answer.Refused, index: &i})
		if err != nil {
			return err
		}
		answer.SubmissionID = cmp.Or(answer.SubmissionID, id)
	}
	httpserver.WriteJSON(w, http.StatusOK, answer)
	return nil
}

// readHook returns the forms in a webhook's body. A GET or a HEAD has none: some builders try an address before
// they save it.
func (e *Edge) readHook(
	w http.ResponseWriter,
	r *http.Request,
	source *config.Source,
) ([]webhookbody.Submission, error) {
	if r.Method != http.MethodPost {
		if r.URL.RawQuery != "" {
			return nil, fault.BadInput.Errorf("send the form by POST: nothing in an address is stored")
		}
		return nil, nil
	}
	submissions, err := webhookbody.Read(r.Header.Get("Content-Type"), http.MaxBytesReader(w, r.Body, maxHookBody))
	if err != nil {
		e.recordRefusal(r.Context(), source, unreadableBody, "webhook")
		e.countWithoutContact(r.Context(), source.Tenant, source.PropertyID)
		return nil, blameSender(err)
	}
	return submissions, nil
}

// expectedTextBytes is how much of a webhook's unread body will stay in memory. Nearly all of a large one is
// uploaded files, which are skipped, so counting its whole length would refuse a few such forms at once.
func expectedTextBytes(r *http.Request) int {
	const usualText = 64 << 10
	if r.ContentLength < 0 {
		return usualText
	}
	return int(min(r.ContentLength, usualText))
}

// submitFromHook stores a form, and returns its submission's id. If the form carries the id that the SDK gave it,
// it is stored under that, so that a form reported both ways counts once. Otherwise its id comes from the webhook.
func (e *Edge) submitFromHook(
	ctx context.Context, source *config.Source, sent webhookbody.Submission, body object,
) (uuid.UUID, error) {
	payload := newPayload(source, facts.Webhook)
	payload.Consent = facts.Unanswered

	event := ingest.Event{
		ID:         ids.New(),
		ClaimedAt:  sent.OccurredAt,
		OccurredAt: partitions.Clamp(sent.OccurredAt, time.Now()),
		Page:       parsePage(sent.PageURL, body),
	}
	event.SourceRef, event.Redactions = pii.Redact(words.Truncate(sent.FormName, maxLabel))
	event.Redactions += event.Page.Redactions

	// The request comes from a builder's server, so it says nothing of the visitor's browser.
	browser := browserdetails.Details{}
	if visitorKey, clientID, ok := parseRef(sent.Ref); ok {
		payload.KeyHash = e.hashVisitorKey(source.Tenant, visitorKey)
		event.ClientID = clientID
		browser[browserdetails.EventID] = pii.Text(clientID.String())
	} else {
		if sent.Ref != "" {
			body.refuse("cortex_ref", invalid)
		}
		e.identifyByHook(&event, source, sent)
	}

	receipt, err := e.submit(ctx, source, &payload, event, sent.Fields, browser, body)
	if err != nil {
		return uuid.Nil, err
	}
	return receipt.SubmissionID, nil
}

// identifyByHook gives an event the ids that every retry of the same webhook will also get.
func (e *Edge) identifyByHook(event *ingest.Event, source *config.Source, sent webhookbody.Submission) {
	scope := source.PropertyID.String()
	event.ClientID = e.deriveID(source.Tenant, scope, sent.Identity)
	event.ByContent = sent.CanRecur
	if sent.FormerIdentity != "" {
		event.FormerClientID = e.deriveID(source.Tenant, scope, sent.FormerIdentity)
	}
}

// recordIfNoContact reports a webhook's form that has no contact. Its sender gets 200 all the same, so
// a webhook that is set up wrongly would otherwise lose every lead in silence.
func (e *Edge) recordIfNoContact(ctx context.Context, payload *ingest.Payload, form formfields.Sorted) {
	isContact := func(field pii.Field) bool { return slices.Contains(contactKinds, field.Kind) }
	if payload.Channel != facts.Webhook || slices.ContainsFunc(form.Personal, isContact) {
		return
	}
	payload.Refusals = append(payload.Refusals, discovery.NewCause(noContact, "webhook"))
	e.countWithoutContact(ctx, payload.Tenant, payload.PropertyID)
}

func (e *Edge) countWithoutContact(ctx context.Context, tenant, property uuid.UUID) {
	e.withoutContact.Add(ctx, 1)
	e.Log.WarnContext(ctx, "a form webhook gave no contact", "tenant_id", tenant, "property_id", property)
}

var contactKinds = []pii.Kind{pii.Email, pii.Phone, pii.GuardianEmail, pii.GuardianPhone}

// parseRef reads the hidden field that the SDK adds to a form, which is VISITOR_KEY.CLIENT_EVENT_ID.
func parseRef(ref string) (visitorKey string, clientID uuid.UUID, ok bool) {
	ref = strings.TrimSpace(ref)
	dot := strings.LastIndexByte(ref, '.') // A visitor key may have dots of its own.
	if dot < 0 {
		return "", uuid.Nil, false
	}
	clientID, err := uuid.Parse(ref[dot+1:])
	if err != nil {
		return "", uuid.Nil, false
	}
	visitorKey = ref[:dot]
	return visitorKey, clientID, clientID != uuid.Nil && visitorKeyShape.MatchString(visitorKey)
}
