package googleads

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
)

const (
	shortPause = 10 * time.Second
	// quotaPause is the period of Google's shorter quota.
	quotaPause = time.Minute
)

// rate stays under a Google Cloud project's 300 requests a minute.
var rate = connector.Rate{Burst: 50, PerSecond: 4}

// call returns the body of a successful answer. A token that Google no longer takes is replaced, once.
func call(ctx context.Context, account connector.Account, method, path string, body []byte) (gjson.Result, error) {
	var answer *outbound.Answer
	for _, getToken := range []func(context.Context, connector.Account) (string, error){accessToken, refreshToken} {
		token, err := getToken(ctx, account)
		if err != nil {
			return gjson.Result{}, err
		}
		if err := account.Limiter.Wait(ctx, rate); err != nil {
			return gjson.Result{}, err
		}
		header := http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		answer, err = account.Client.Do(ctx, method, account.BaseURL+path, header, body)
		if err != nil {
			return gjson.Result{}, err
		}
		if answer.Status != http.StatusUnauthorized {
			break
		}
	}
	if answer.Failure() != nil {
		return gjson.Result{}, failureOf(answer)
	}
	if !gjson.ValidBytes(answer.Body) {
		return gjson.Result{}, ads.Unconfirmed(answer)
	}
	return gjson.ParseBytes(answer.Body), nil
}

// failureOf keeps the most exact of the reasons in one of Google's errors.
func failureOf(answer *outbound.Answer) *outbound.Error {
	refusal := gjson.GetBytes(answer.Body, "error")
	failure := answer.Failure()
	if refusal.Get("status").Str == "" {
		return failure
	}
	failure.Code = ads.PlatformError
	failure.Detail = plainCode(cmp.Or(
		refusal.Get("details.#.fieldViolations|@flatten|#.reason|0").Str,
		refusal.Get("details.#.reason|0").Str,
		refusal.Get("status").Str,
	))
	switch answer.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		failure.Code = ads.Unauthorized
	case http.StatusTooManyRequests:
		failure.Code = ads.RateLimited
		failure.After = max(failure.After, quotaPause)
	}
	return failure
}

var codeShape = regexp.MustCompile(`^[A-Za-z_0-9]{1,100}$`)

// plainCode returns "" for anything but a code, since what it returns is stored and shown.
func plainCode(code string) string {
	if !codeShape.MatchString(code) {
		return ""
	}
	return code
}
