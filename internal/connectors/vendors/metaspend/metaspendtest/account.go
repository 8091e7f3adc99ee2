// Package metaspendtest is a local ad account that answers as Meta's Insights API is documented to.
package metaspendtest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
)

// The account, and the token that it begins with.
const (
	ID    = "10150000000001"
	Name  = "Faculdade Aurora"
	Token = "EAAB-system-user-token" //nolint:gosec // it opens only this local server
)

const (
	// pageSize is less than any caller asks for. Meta too may give fewer than the limit.
	pageSize = 3
	// maxRowsPerCall stands for Meta's limit of data per call, whose size it does not publish.
	maxRowsPerCall = 20
	reportedMonths = 37
)

// Those of the fields and statuses that Meta's SDK declares which matter here.
var (
	insightFields = words.NewSet(`campaign_id campaign_name ad_id ad_name spend`)
	adStatuses    = words.NewSet(`ACTIVE ADSET_PAUSED ARCHIVED CAMPAIGN_PAUSED DELETED DISAPPROVED IN_PROCESS PAUSED
		PENDING_BILLING_INFO PENDING_REVIEW PREAPPROVED WITH_ISSUES`)
)

// Spent is what an ad cost on a day.
type Spent struct {
	Day                            civil.Day
	CampaignID, Campaign, AdID, Ad string
	Amount                         money.Decimal
	IsDeleted                      bool
}

// Account is safe for concurrent use.
type Account struct {
	URL string

	mu       sync.Mutex
	token    string
	currency string
	spent    []Spent
	// callsLeft is how many calls are answered before the rest are throttled. It is negative for no limit.
	callsLeft int
}

type object = map[string]any

type graphError struct {
	Message string `json:"message"`
	Code    int    `json:"code"`
	Subcode int    `json:"error_subcode,omitempty"`
}

// Start serves an account in reais until the test ends.
func Start(t testing.TB) *Account {
	t.Helper()
	account := &Account{token: Token, currency: "BRL", callsLeft: -1}
	mux := http.NewServeMux()
	mux.Handle("GET /{version}/{id}", account.serve(account.describe))
	mux.Handle("GET /{version}/{id}/insights", account.serve(account.insights))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	account.URL = server.URL
	return account
}

// Report replaces all that the account has spent.
func (a *Account) Report(spent ...Spent) { a.change(func() { a.spent = spent }) }

// BillIn changes its currency.
func (a *Account) BillIn(currency string) { a.change(func() { a.currency = currency }) }

// RenewToken makes every other token an expired one.
func (a *Account) RenewToken(token string) { a.change(func() { a.token = token }) }

// ThrottleAfter refuses every call after so many more.
func (a *Account) ThrottleAfter(calls int) { a.change(func() { a.callsLeft = calls }) }

func (a *Account) change(apply func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	apply()
}

func (a *Account) serve(answer func(*http.Request) (object, *graphError)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a.mu.Lock()
		defer a.mu.Unlock()
		var body object
		failure := a.admit(r)
		if failure == nil {
			body, failure = answer(r)
		}
		w.Header().Set("Content-Type", "application/json")
		if failure != nil {
			w.WriteHeader(http.StatusBadRequest)
			body = object{"error": failure}
		}
		if err := json.NewEncoder(w).Encode(body); err != nil {
			panic(http.ErrAbortHandler)
		}
	}
}

func (a *Account) admit(r *http.Request) *graphError {
	switch {
	case r.Header.Get("Authorization") != "Bearer "+a.token:
		return &graphError{Message: "Session has expired", Code: 190, Subcode: 463}
	case r.PathValue("id") != "act_"+ID:
		return &graphError{Message: "Ad account owner has NOT grant ads_management or ads_read permission", Code: 200}
	case a.callsLeft == 0:
		return &graphError{
			Message: "There have been too many calls from this ad-account",
			Code:    80000,
			Subcode: 2446079,
		}
	default:
		a.callsLeft--
		return nil
	}
}

func (a *Account) describe(r *http.Request) (object, *graphError) {
	all := object{"name": Name, "currency": a.currency}
	described := object{"id": "act_" + ID}
	for field := range strings.SplitSeq(r.FormValue("fields"), ",") {
		if all[field] == nil {
			return nil, &graphError{Message: "Tried accessing nonexisting field", Code: 100}
		}
		described[field] = all[field]
	}
	return described, nil
}

func (a *Account) insights(r *http.Request) (object, *graphError) {
	since, sinceErr := civil.Parse(gjson.Get(r.FormValue("time_range"), "since").Str)
	until, untilErr := civil.Parse(gjson.Get(r.FormValue("time_range"), "until").Str)
	fields := words.NewSet(strings.ReplaceAll(r.FormValue("fields"), ",", " "))
	statuses := words.Set{}
	for _, status := range gjson.Get(r.FormValue("filtering"), `#(field=="ad.effective_status").value`).Array() {
		statuses[status.Str] = true
	}
	switch {
	case sinceErr != nil || untilErr != nil || until < since:
		return nil, &graphError{Message: "since must be less than or equal to until in time_range", Code: 100}
	case since < civil.Of(time.Now().AddDate(0, -reportedMonths, 0)):
		return nil, &graphError{Message: "The start date cannot be beyond 37 months", Code: 3018}
	case r.FormValue("level") != "ad" || r.FormValue("time_increment") != "1":
		return nil, &graphError{Message: "This server reports only by ad and day", Code: 100}
	case !isSubset(fields, insightFields) || !isSubset(statuses, adStatuses):
		return nil, &graphError{Message: "Invalid parameter", Code: 100}
	}

	rows := []object{}
	for _, spent := range a.spent {
		if spent.Day.Within(&since, &until) && (!spent.IsDeleted || statuses["DELETED"]) {
			rows = append(rows, spent.row(fields))
		}
	}
	if len(rows) > maxRowsPerCall {
		return nil, &graphError{Message: "Please reduce the amount of data", Code: 100, Subcode: 1487534}
	}
	return paginate(r, rows), nil
}

func isSubset(some, all words.Set) bool {
	return !slices.ContainsFunc(slices.Collect(maps.Keys(some)), func(word string) bool { return !all[word] })
}

// row has every value as a text, and an amount without its last zeros.
func (s Spent) row(fields words.Set) object {
	row := object{
		"campaign_id":   s.CampaignID,
		"campaign_name": s.Campaign,
		"ad_id":         s.AdID,
		"ad_name":       s.Ad,
		"spend":         strings.TrimSuffix(strings.TrimRight(s.Amount.String(), "0"), "."),
	}
	maps.DeleteFunc(row, func(field string, _ any) bool { return !fields[field] })
	row["date_start"] = s.Day
	row["date_stop"] = s.Day
	return row
}

// paginate gives the last page its cursors too, and no "next".
func paginate(r *http.Request, rows []object) object {
	decoded, _ := base64.RawURLEncoding.DecodeString(r.FormValue("after"))
	start, _ := strconv.Atoi(cmp.Or(string(decoded), "0"))
	start = min(start, len(rows))
	end := min(start+pageSize, len(rows))
	after := base64.RawURLEncoding.EncodeToString([]byte(strconv.Itoa(end)))
	paging := object{"cursors": object{"after": after}}
	if end < len(rows) {
		paging["next"] = "https://graph.facebook.invalid" + r.URL.Path + "?after=" + after
	}
	return object{"data": rows[start:end], "paging": paging}
}
