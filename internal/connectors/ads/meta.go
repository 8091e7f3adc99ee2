package ads

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

// metaVersion is the Graph API's. Meta keeps each for at least two years.
const metaVersion = "v25.0"

// meta is the Conversions API.
type meta struct{ Account }

type metaRequest struct {
	Data     []metaEvent `json:"data"`
	TestCode string      `json:"test_event_code,omitempty"`
}

type metaEvent struct {
	Name   string   `json:"event_name"`
	Time   int64    `json:"event_time"`
	ID     string   `json:"event_id"`
	Source string   `json:"action_source"`
	URL    string   `json:"event_source_url,omitempty"`
	User   metaUser `json:"user_data"`
	Sale   sale     `json:"custom_data,omitzero"`
}

type metaUser struct {
	Emails     []string `json:"em,omitempty"`
	Phones     []string `json:"ph,omitempty"`
	FirstName  string   `json:"fn,omitempty"`
	LastName   string   `json:"ln,omitempty"`
	ExternalID string   `json:"external_id,omitempty"`
	Click      string   `json:"fbc,omitempty"`
}

func (meta) Limits() Limits {
	return Limits{Batch: 1000, MaxAge: 7 * 24 * time.Hour, Needs: facts.Ads}
}

func (m meta) Send(ctx context.Context, conversions []Conversion) error {
	request := metaRequest{TestCode: m.testCode(conversions)}
	for _, c := range conversions {
		if !c.matchable("fbclid") {
			return &outbound.Error{Code: nothingToMatch}
		}
		request.Data = append(request.Data, metaEvent{
			Name: eventNames[c.Kind], Time: c.when().Unix(), ID: c.ID.String(),
			Source: "other", // "website" requires the user agent, which Cortex does not keep
			URL:    c.page(), User: metaUserOf(c), Sale: c.sale(),
		})
	}
	path := "/" + metaVersion + "/" + url.PathEscape(
		m.Settings["pixel_id"],
	) + "/events?access_token=" + url.QueryEscape(
		m.Secrets["access_token"],
	)
	answer, err := m.post(ctx, path, nil, request)
	if err != nil {
		return err
	}
	if refusal := gjson.GetBytes(answer.Body, "error"); refusal.Get("code").Type == gjson.Number {
		return metaFailure(answer, refusal)
	}
	if answer.Failure() != nil || gjson.GetBytes(answer.Body, "events_received").Int() != int64(len(conversions)) {
		return unconfirmed(answer)
	}
	return nil
}

func metaUserOf(c Conversion) metaUser {
	first, last := metaNames(c.Name)
	user := metaUser{
		Emails:    hashes(c.Emails, lower),
		Phones:    hashes(c.Phones, func(phone string) string { return strings.TrimPrefix(phone, "+") }),
		FirstName: hash(first), LastName: hash(last), ExternalID: hash(c.Pseudonym),
	}
	if click := c.Clicks["fbclid"]; click.ID != "" {
		user.Click = fmt.Sprintf("fb.1.%d.%s", click.At.UnixMilli(), click.ID)
	}
	return user
}

// metaNames returns a name's first and last words, in lower case, with their accents and no punctuation.
func metaNames(name pii.Text) (first, last string) {
	words := strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsSpace(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(name.Expose())))
	if len(words) > 0 {
		first = words[0]
	}
	if len(words) > 1 {
		last = words[len(words)-1]
	}
	return first, last
}

// metaFailure goes by the Graph API's code, since throttling and a dead token both come as HTTP 400.
func metaFailure(answer *outbound.Answer, refusal gjson.Result) *outbound.Error {
	code := refusal.Get("code").Int()
	failure := &outbound.Error{Code: platformError, Detail: fmt.Sprint(code), After: answer.RetryAfter()}
	if subcode := refusal.Get("error_subcode").Int(); subcode != 0 {
		failure.Detail += fmt.Sprintf("/%d", subcode)
	}
	switch {
	case code == 10, code == 102, code == 190, code >= 200 && code <= 299:
		failure.Code = Unauthorized
	case code == 4, code == 17, code == 32, code == 341, code == 613, code >= 80000 && code <= 80014:
		failure.Code, failure.Temporary = rateLimited, true
	default:
		status := answer.Failure()
		failure.Temporary = code == 1 || code == 2 || refusal.Get("is_transient").Bool() ||
			status != nil && status.Temporary
	}
	return failure
}
