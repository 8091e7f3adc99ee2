// Package metagraph reads from Meta's Graph API, and says what its errors mean.
package metagraph

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/vendors/metahook"
)

const (
	apiVersion = "v25.0"
	maxAnswer  = 8 << 20
	// throttledPause is how long to leave Meta alone, since calls over its limit lengthen the block.
	throttledPause = 5 * time.Minute
)

// ID matches the id of a Page, a form, a lead or an ad account. Nothing else may become part of a path.
var ID = regexp.MustCompile(`^\d{1,32}$`)

// Reader is how one kind of connector calls the API.
type Reader struct {
	// TokenKey names the secret that is its access token.
	TokenKey string
	// DeniedCode is the [outbound.Error.Code] for an object that the token may not read, or that does not exist.
	DeniedCode string
}

// Get reads an object, or one of its lists if edge is given. An ad account's id begins with "act_".
func (r Reader) Get(
	ctx context.Context, account connector.Account, id, edge string, query url.Values,
) (gjson.Result, error) {
	if !ID.MatchString(strings.TrimPrefix(id, "act_")) {
		return gjson.Result{}, &outbound.Error{Code: "platform_error"}
	}
	token := account.Secrets[r.TokenKey]
	// An app can be set to refuse the calls that do not prove its secret.
	if secret := account.Secrets[metahook.AppSecret.Key]; secret != "" {
		proof := hmac.New(sha256.New, []byte(secret))
		proof.Write([]byte(token))
		query.Set("appsecret_proof", hex.EncodeToString(proof.Sum(nil)))
	}

	address := account.BaseURL + "/" + apiVersion + "/" + id + edge + "?" + query.Encode()
	header := http.Header{"Authorization": {"Bearer " + token}}
	answer, err := account.Client.WithAnswerLimit(maxAnswer).Do(ctx, http.MethodGet, address, header, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	if failure := r.FailureOf(answer); failure != nil {
		return gjson.Result{}, failure
	}
	return gjson.ParseBytes(answer.Body), nil
}

// The Graph API's error codes.
var (
	throttledCodes = []int64{4, 17, 32, 613, 80000, 80001, 80004, 80005}
	temporaryCodes = []int64{1, 2, 368}
	// badTokenCodes are for a token that has expired, was revoked, or never was one.
	badTokenCodes = []int64{102, 190}
)

// FailureOf returns nil for an answer that can be read.
func (r Reader) FailureOf(answer *outbound.Answer) *outbound.Error {
	if !json.Valid(answer.Body) {
		if failure := answer.Failure(); failure != nil {
			return failure
		}
		return &outbound.Error{Code: "platform_error", Temporary: true}
	}
	graphError := gjson.GetBytes(answer.Body, "error")
	if !graphError.IsObject() {
		return answer.Failure()
	}

	code := graphError.Get("code").Int()
	subcode := graphError.Get("error_subcode").Int()
	failure := &outbound.Error{Code: "platform_error", Detail: fmt.Sprint(code)}
	if subcode != 0 {
		failure.Detail = fmt.Sprintf("%d/%d", code, subcode)
	}
	lacksPermission := code == 10 || (code >= 200 && code <= 299)
	switch {
	case slices.Contains(badTokenCodes, code):
		failure.Code = "token_expired"
	case lacksPermission, code == 100 && subcode == 33:
		failure.Code = r.DeniedCode
	case slices.Contains(throttledCodes, code):
		failure.Code = "rate_limited"
		failure.Temporary = true
		failure.After = throttledPause
	default:
		failure.Temporary = slices.Contains(temporaryCodes, code) || answer.IsTemporary()
	}
	return failure
}

// NextCursor returns "" on a list's last page. Only the cursor is used, so the token never goes to another address.
func NextCursor(page gjson.Result) string {
	if !page.Get("paging.next").Exists() {
		return ""
	}
	return page.Get("paging.cursors.after").Str
}
