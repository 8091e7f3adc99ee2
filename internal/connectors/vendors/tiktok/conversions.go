package tiktok

import (
	"context"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
)

const (
	clickParam = "ttclid"
	// firstOutageCode is the lowest of the codes for TikTok's own failures.
	firstOutageCode = 50000
)

type request struct {
	Source   string  `json:"event_source"`
	Pixel    string  `json:"event_source_id"`
	TestCode string  `json:"test_event_code,omitempty"`
	Data     []event `json:"data"`
}

type event struct {
	Name string       `json:"event"`
	Time int64        `json:"event_time"`
	ID   string       `json:"event_id"`
	User userData     `json:"user"`
	Page page         `json:"page,omitzero"`
	Sale ads.SaleData `json:"properties,omitzero"`
}

type userData struct {
	Email      string `json:"email,omitempty"`
	Phone      string `json:"phone,omitempty"`
	ExternalID string `json:"external_id,omitempty"`
	Click      string `json:"ttclid,omitempty"`
}

type page struct {
	URL string `json:"url"`
}

// isSetUp keeps an enrolment from the pixel, which would take it for something that happened on a page.
func isSetUp(settings map[string]string, kind ads.Kind) bool {
	return kind != ads.Enrolment || settings[keyOfflineSet] != ""
}

func send(ctx context.Context, account connector.Account, batch []ads.Conversion) error {
	payload := request{
		Source:   "web", // A pixel takes no other source.
		Pixel:    account.Settings[keyPixelID],
		TestCode: ads.TestCode(batch, account.Settings[keyTestCode]),
	}
	for _, conversion := range batch {
		if conversion.Kind == ads.Enrolment {
			payload.Source = "offline"
			payload.Pixel = account.Settings[keyOfflineSet]
			conversion.Clicks = nil // An offline event is matched by its contacts alone.
		}
		if !conversion.IsMatchable(clickParam) {
			return &outbound.Error{Code: ads.NothingToMatch}
		}
		payload.Data = append(payload.Data, eventOf(conversion))
	}

	header := http.Header{"Access-Token": {account.Secrets[keyAccessToken]}}
	answer, err := account.PostJSON(ctx, "/open_api/v1.3/event/track/", header, payload)
	if err != nil {
		return err
	}

	code := gjson.GetBytes(answer.Body, "code")
	if code.Int() != 0 {
		return failureOf(answer, code.Int())
	}
	if answer.Failure() != nil || code.Type != gjson.Number {
		return ads.Unconfirmed(answer)
	}
	return nil
}

func eventOf(conversion ads.Conversion) event {
	return event{
		Name: ads.EventNames[conversion.Kind],
		Time: conversion.Time().Unix(),
		ID:   conversion.ID.String(),
		User: userOf(conversion),
		Page: page{URL: conversion.Page()},
		Sale: conversion.SaleData(),
	}
}

func userOf(conversion ads.Conversion) userData {
	user := userData{ExternalID: ads.Hash(conversion.Pseudonym), Click: conversion.Clicks[clickParam].ID}
	if len(conversion.Emails) > 0 {
		user.Email = ads.Hash(ads.NormaliseEmail(conversion.Emails[0].Expose()))
	}
	if len(conversion.Phones) > 0 {
		user.Phone = ads.Hash(conversion.Phones[0].Expose())
	}
	return user
}

// failureOf goes by the code in the body, which may come with HTTP 200.
func failureOf(answer *outbound.Answer, code int64) *outbound.Error {
	failure := &outbound.Error{Code: ads.PlatformError, Detail: fmt.Sprint(code), After: answer.RetryAfter()}
	switch code {
	case 40001, 40102, 40104, 40105:
		failure.Code = ads.Unauthorized
	case 20001:
		// The batch is then halved until the refused event is alone. TikTok knows the others again by their ids.
		failure.Code = ads.PartlyAccepted
	case 40016, 40100, 40132, 40133:
		failure.Code = ads.RateLimited
		failure.Temporary = true
	default:
		failure.Temporary = code >= firstOutageCode || answer.IsTemporary()
	}
	return failure
}
