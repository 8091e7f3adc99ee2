package ads

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/outbound"
	"cortex/internal/facts"
)

// tikTok is the Events API 2.0.
type tikTok struct{ Account }

type tikTokRequest struct {
	Source   string        `json:"event_source"`
	Pixel    string        `json:"event_source_id"`
	TestCode string        `json:"test_event_code,omitempty"`
	Data     []tikTokEvent `json:"data"`
}

type tikTokEvent struct {
	Name string     `json:"event"`
	Time int64      `json:"event_time"`
	ID   string     `json:"event_id"`
	User tikTokUser `json:"user"`
	Page tikTokPage `json:"page,omitzero"`
	Sale sale       `json:"properties,omitzero"`
}

type tikTokUser struct {
	Email      string `json:"email,omitempty"`
	Phone      string `json:"phone,omitempty"`
	ExternalID string `json:"external_id,omitempty"`
	Click      string `json:"ttclid,omitempty"`
}

type tikTokPage struct {
	URL string `json:"url"`
}

// Limits borrows Meta's age, for want of one from TikTok.
func (tikTok) Limits() Limits {
	return Limits{Batch: 1000, MaxAge: 7 * 24 * time.Hour, Needs: facts.Ads}
}

func (t tikTok) Send(ctx context.Context, conversions []Conversion) error {
	// A pixel takes only the source "web".
	request := tikTokRequest{Source: "web", Pixel: t.Settings["pixel_id"], TestCode: t.testCode(conversions)}
	for _, c := range conversions {
		if !c.matchable("ttclid") {
			return &outbound.Error{Code: nothingToMatch}
		}
		request.Data = append(request.Data, tikTokEvent{
			Name: eventNames[c.Kind], Time: c.when().Unix(), ID: c.ID.String(),
			User: tikTokUserOf(c), Page: tikTokPage{URL: c.page()}, Sale: c.sale(),
		})
	}
	answer, err := t.post(
		ctx,
		"/open_api/v1.3/event/track/",
		http.Header{"Access-Token": {t.Secrets["access_token"]}},
		request,
	)
	if err != nil {
		return err
	}
	code := gjson.GetBytes(answer.Body, "code")
	if code.Int() != 0 {
		return tikTokFailure(answer, code.Int())
	}
	if answer.Failure() != nil || code.Type != gjson.Number {
		return unconfirmed(answer)
	}
	return nil
}

func tikTokUserOf(c Conversion) tikTokUser {
	user := tikTokUser{ExternalID: hash(c.Pseudonym), Click: c.Clicks["ttclid"].ID}
	if len(c.Emails) > 0 {
		user.Email = hash(lower(c.Emails[0].Expose()))
	}
	if len(c.Phones) > 0 {
		user.Phone = hash(c.Phones[0].Expose())
	}
	return user
}

// tikTokFailure goes by the code in the body, which may come with HTTP 200.
func tikTokFailure(answer *outbound.Answer, code int64) *outbound.Error {
	failure := &outbound.Error{Code: platformError, Detail: fmt.Sprint(code), After: answer.RetryAfter()}
	switch code {
	case 40001, 40102, 40104, 40105:
		failure.Code = Unauthorized
	case 40016, 40100, 40133:
		failure.Code, failure.Temporary = rateLimited, true
	default:
		status := answer.Failure()
		failure.Temporary = code >= 50000 || status != nil && status.Temporary
	}
	return failure
}
