package meta

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/shared/pii"
)

const (
	// apiVersion is the Graph API's. Meta keeps each for at least two years.
	apiVersion = "v25.0"
	clickParam = "fbclid"
)

type request struct {
	Data     []event `json:"data"`
	TestCode string  `json:"test_event_code,omitempty"`
}

type event struct {
	Name   string     `json:"event_name"`
	Time   int64      `json:"event_time"`
	ID     string     `json:"event_id"`
	Source string     `json:"action_source"`
	URL    string     `json:"event_source_url,omitempty"`
	User   userData   `json:"user_data"`
	Custom customData `json:"custom_data,omitzero"`
}

type userData struct {
	Emails     []string    `json:"em,omitempty"`
	Phones     []string    `json:"ph,omitempty"`
	FirstName  string      `json:"fn,omitempty"`
	LastName   string      `json:"ln,omitempty"`
	ExternalID string      `json:"external_id,omitempty"`
	Click      string      `json:"fbc,omitempty"`
	LeadID     json.Number `json:"lead_id,omitempty"`

	Agent       string `json:"client_user_agent,omitempty"`
	Address     string `json:"client_ip_address,omitempty"`
	PixelCookie string `json:"fbp,omitempty"`
}

func send(ctx context.Context, account connector.Account, batch []ads.Conversion) error {
	payload := request{TestCode: ads.TestCode(batch, account.Settings[keyTestCode])}
	for _, conversion := range batch {
		if !conversion.IsMatchable(clickParam) && leadIDOf(conversion) == "" {
			return &outbound.Error{Code: ads.NothingToMatch}
		}
		payload.Data = append(payload.Data, eventsOf(conversion, account.Settings)...)
	}

	pixel := url.PathEscape(account.Settings[keyPixelID])
	token := url.QueryEscape(account.Secrets[keyAccessToken])
	answer, err := account.PostJSON(ctx, "/"+apiVersion+"/"+pixel+"/events?access_token="+token, nil, payload)
	if err != nil {
		return err
	}

	if refusal := gjson.GetBytes(answer.Body, "error"); refusal.Get("code").Type == gjson.Number {
		return failureOf(answer, refusal)
	}
	received := gjson.GetBytes(answer.Body, "events_received").Int()
	if answer.Failure() != nil || received != int64(len(payload.Data)) {
		return ads.Unconfirmed(answer)
	}
	return nil
}

func eventOf(conversion ads.Conversion) event {
	sent := event{
		Name:   ads.EventNames[conversion.Kind],
		Time:   conversion.Time().Unix(),
		ID:     conversion.ID.String(),
		Source: "other",
		URL:    conversion.Page(),
		User:   userOf(conversion),
		Custom: customData{SaleData: conversion.SaleData()},
	}
	return withBrowser(sent, conversion)
}

func userOf(conversion ads.Conversion) userData {
	first, last := splitName(conversion.Name)
	user := userData{
		Emails:     ads.HashBest(conversion.Emails, ads.NormaliseEmail),
		Phones:     ads.HashBest(conversion.Phones, normalisePhone),
		FirstName:  ads.Hash(first),
		LastName:   ads.Hash(last),
		ExternalID: ads.Hash(conversion.Pseudonym),
	}
	if click := conversion.Clicks[clickParam]; click.ID != "" {
		user.Click = fmt.Sprintf("fb.1.%d.%s", click.At.UnixMilli(), click.ID)
	}
	return user
}

func normalisePhone(phone string) string { return strings.TrimPrefix(phone, "+") }

// splitName returns a name's first and last words, in lower case, with their accents and no punctuation.
func splitName(name pii.Text) (first, last string) {
	lowerLetters := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsSpace(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	words := strings.Fields(strings.Map(lowerLetters, norm.NFC.String(name.Expose())))
	if len(words) > 0 {
		first = words[0]
	}
	if len(words) > 1 {
		last = words[len(words)-1]
	}
	return first, last
}

// failureOf goes by the Graph API's code, since throttling and an expired token both come as HTTP 400.
func failureOf(answer *outbound.Answer, refusal gjson.Result) *outbound.Error {
	code := refusal.Get("code").Int()
	failure := &outbound.Error{Code: ads.PlatformError, Detail: fmt.Sprint(code), After: answer.RetryAfter()}
	subcode := refusal.Get("error_subcode").Int()
	if subcode != 0 {
		failure.Detail += fmt.Sprintf("/%d", subcode)
	}
	switch {
	case code == 10, code == 102, code == 190, code >= 200 && code <= 299:
		failure.Code = ads.Unauthorized
	case code == 100 && subcode == 33:
		failure.Code = ads.UnknownAccount
	case code == 368:
		failure.Code = ads.Blocked
		failure.Temporary = true
	case code == 4, code == 17, code == 32, code == 341, code == 613, code >= 80000 && code <= 80014:
		failure.Code = ads.RateLimited
		failure.Temporary = true
	default:
		isOutage := code == 1 || code == 2
		failure.Temporary = isOutage || refusal.Get("is_transient").Bool() || answer.IsTemporary()
	}
	return failure
}
