package adstest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
)

// The account's conversion actions.
const (
	GoogleLeadAction      = "7000000001"
	GoogleEnrolmentAction = "7000000002"

	googleCustomer = "1234567890"
)

var (
	googleSources = []string{"WEB", "APP", "IN_STORE", "PHONE", "OTHER"}
	googleConsent = regexp.MustCompile(`^(CONSENT_GRANTED|CONSENT_DENIED|)$`)
	// googleMembers are those of an Event that Google Ads reads. The API refuses a member that it does not know.
	googleMembers = strings.Fields(`destinationReferences transactionId eventTimestamp lastUpdatedTimestamp userData
		consent adIdentifiers currency conversionValue eventSource eventDeviceInfo cartData customVariables`)
)

// Google is the Data Manager API and the token endpoint, with one Google Ads account.
// An accepted event has its request's destinations merged in. It has been taken, but may yet fail in processing.
type Google struct {
	*Server

	refreshToken  string
	isKeyDeleted  bool
	accessTokens  map[string]time.Time
	tokenLifetime time.Duration
	tokensGiven   int

	isProcessing bool
	// statuses has the final status of each request, and scripted those of the next ones.
	statuses map[string]string
	scripted []string
	// recorded has the value of each conversion, by its action and its transaction id.
	recorded map[string]string
}

// GoogleAds starts a server whose Secrets are those of an authorized user.
func GoogleAds(t testing.TB) *Google {
	t.Helper()
	g := &Google{
		accessTokens:  map[string]time.Time{},
		tokenLifetime: time.Hour,
		statuses:      map[string]string{},
		recorded:      map[string]string{},
	}
	settings := map[string]string{
		"customer_id":         "123-456-7890",
		"lead_action_id":      GoogleLeadAction,
		"enrolment_action_id": GoogleEnrolmentAction,
	}
	g.Server = start(t, settings, map[string]string{}, map[string]rules{
		"POST /token":                    g.token,
		"POST /v1/events:ingest":         g.ingest,
		"GET /v1/requestStatus:retrieve": g.retrieve,
	})
	g.Secrets["credentials"] = g.AuthorizeUser()
	return g
}

// SetProcessing makes every request's status PROCESSING, or lets it be known again.
func (g *Google) SetProcessing(isProcessing bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isProcessing = isProcessing
}

// EndNextWith gives one more request this final status, with a ProcessingErrorReason that lacks its prefix.
func (g *Google) EndNextWith(status, reason string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.scripted = append(g.scripted, googleStatus(status, []string{reason}))
}

// Values returns the value of each conversion that counts for an action, in no order. It is "" where none was given.
func (g *Google) Values(action string) (values []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for key, value := range g.recorded {
		if gjson.Get(key, "0").Str == action {
			values = append(values, value)
		}
	}
	return values
}

func (g *Google) ingest(r *http.Request, body gjson.Result) verdict {
	if !g.isSignedIn(r) {
		return googleError(http.StatusUnauthorized, "UNAUTHENTICATED", "")
	}
	for _, destination := range body.Get("destinations").Array() {
		if reason := googleDestinationFlaw(destination); reason != "" {
			return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", reason)
		}
		if destination.Get("operatingAccount.accountId").Str != googleCustomer {
			return googleError(http.StatusForbidden, "PERMISSION_DENIED", "")
		}
	}
	events := body.Get("events").Array()
	if len(events) == 0 || !body.Get("destinations.0").Exists() {
		return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", "REQUIRED_FIELD_MISSING")
	}
	if len(events) > 2000 {
		return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", "TOO_MANY_EVENTS")
	}
	for i, event := range events {
		if reason := cmp.Or(googleEventFlaw(event), googleUserFlaw(event, body)); reason != "" {
			return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", reason)
		}
		events[i] = merged(event, body, "destinations")
	}

	requestID := uuid.NewString()
	answer := verdict{status: http.StatusOK, body: fmt.Sprintf(`{"requestId":%q}`, requestID)}
	if !body.Get("validateOnly").Bool() {
		g.statuses[requestID] = g.process(events)
		answer.accepted = events
	}
	return answer
}

// process returns a request's final status. This account's people have clicked an ad only if they have a click id.
func (g *Google) process(events []gjson.Result) string {
	if len(g.scripted) > 0 {
		status := g.scripted[0]
		g.scripted = g.scripted[1:]
		return status
	}
	var reasons []string
	for _, event := range events {
		key := event.Get("[destinations.0.productDestinationId,transactionId]").Raw
		value := event.Get("conversionValue").Raw
		recordedValue, isRecorded := g.recorded[key]
		switch {
		case event.Get("consent.adUserData").Str != "CONSENT_GRANTED":
			reasons = append(reasons, "DENIED_CONSENT")
		case time.Since(event.Get("eventTimestamp").Time()) > 90*24*time.Hour:
			reasons = append(reasons, "EVENT_TOO_OLD")
		case !event.Get("adIdentifiers").Exists():
			reasons = append(reasons, "CLICK_NOT_FOUND")
		case isRecorded && (value == "" || value == recordedValue):
			reasons = append(reasons, "DUPLICATE_TRANSACTION_ID")
		default:
			g.recorded[key] = value // With the id of an earlier conversion, it is an adjustment.
		}
	}
	switch len(reasons) {
	case 0:
		return googleStatus("SUCCESS", nil)
	case len(events):
		return googleStatus("FAILED", reasons)
	default:
		return googleStatus("PARTIAL_SUCCESS", reasons)
	}
}

func (g *Google) retrieve(r *http.Request, _ gjson.Result) verdict {
	status, isKnown := g.statuses[r.URL.Query().Get("requestId")]
	switch {
	case !g.isSignedIn(r):
		return googleError(http.StatusUnauthorized, "UNAUTHENTICATED", "")
	case !isKnown:
		return googleError(http.StatusBadRequest, "INVALID_ARGUMENT", "INVALID_REQUEST_ID")
	case g.isProcessing:
		return verdict{status: http.StatusOK, body: googleStatus("PROCESSING", nil)}
	default:
		return verdict{status: http.StatusOK, body: status}
	}
}

func googleStatus(status string, reasons []string) string {
	var counts []string
	for _, reason := range reasons {
		counts = append(counts, `{"recordCount":"1","reason":"PROCESSING_ERROR_REASON_`+reason+`"}`)
	}
	const answer = `{"requestStatusPerDestination":[{"requestStatus":%q,"errorInfo":{"errorCounts":[%s]}}]}`
	return fmt.Sprintf(answer, status, strings.Join(counts, ","))
}

// googleError is a google.rpc.Status. A violation is the ErrorReason of a field.
func googleError(code int, status, violation string) verdict {
	details := fmt.Sprintf(`{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":%q}`, status)
	if violation != "" {
		details += fmt.Sprintf(
			`,{"@type":"type.googleapis.com/google.rpc.BadRequest","fieldViolations":[{"reason":%q}]}`, violation)
	}
	const answer = `{"error":{"code":%d,"message":"There was a problem with the request.","status":%q,"details":[%s]}}`
	return verdict{status: code, body: fmt.Sprintf(answer, code, status, details)}
}

func googleDestinationFlaw(destination gjson.Result) string {
	action := destination.Get("productDestinationId").Str
	switch {
	case destination.Get("operatingAccount.accountType").Str != "GOOGLE_ADS":
		return "INVALID_DESTINATION"
	case strings.Contains(destination.Get("[operatingAccount,loginAccount]").Raw, "-"):
		return "INVALID_NUMBER_FORMAT"
	case action != GoogleLeadAction && action != GoogleEnrolmentAction:
		return "INVALID_CONVERSION_ACTION_ID"
	}
	return ""
}

func googleEventFlaw(event gjson.Result) string {
	for member := range event.Map() {
		if !slices.Contains(googleMembers, member) {
			return "INVALID_ARGUMENT"
		}
	}
	at, err := time.Parse(time.RFC3339, event.Get("eventTimestamp").Str)
	switch {
	case err != nil || time.Until(at) > time.Minute:
		return "INVALID_EVENT"
	case !slices.Contains(googleSources, event.Get("eventSource").Str),
		!googleConsent.MatchString(event.Get("consent.adUserData").Str),
		!googleConsent.MatchString(event.Get("consent.adPersonalization").Str):
		return "INVALID_ENUM_VALUE"
	case event.Get("currency").Exists() && !currencyCode.MatchString(event.Get("currency").Str):
		return "INVALID_CURRENCY_CODE"
	}
	return ""
}

func googleUserFlaw(event, request gjson.Result) string {
	identifiers := event.Get("userData.userIdentifiers").Array()
	isMalformed := func(identifier gjson.Result) bool {
		return len(identifier.Map()) != 1 || !hashed(identifier, "emailAddress", "phoneNumber")
	}
	switch {
	case len(identifiers) == 0 && len(event.Get("adIdentifiers").Map()) == 0:
		return "NO_IDENTIFIERS_PROVIDED"
	case len(identifiers) > 10:
		return "TOO_MANY_USER_IDENTIFIERS"
	case len(identifiers) > 0 && request.Get("encoding").Str != "HEX":
		return "REQUIRED_FIELD_MISSING"
	case slices.ContainsFunc(identifiers, isMalformed):
		return "INVALID_SHA256_FORMAT"
	}
	return ""
}
