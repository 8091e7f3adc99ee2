package googleads

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
)

const (
	googleTokenURL = "https://oauth2.googleapis.com/token" //nolint:gosec // an address
	tokenState     = "access_token"
	tokenRevoked   = "token_revoked"
	// expiryMargin keeps a token from expiring on its way.
	expiryMargin = time.Minute
)

// savedToken is kept in the connector's state, so the replicas share one.
type savedToken struct {
	AccessToken string    `json:"access_token"`
	ExpiresAt   time.Time `json:"expires_at"`
	// Credentials is a hash of those that it was given for, so new ones apply at once.
	Credentials string `json:"credentials"`
}

func accessToken(ctx context.Context, account connector.Account) (string, error) {
	text, err := account.State.Load(ctx, tokenState)
	if err != nil {
		return "", err
	}
	var saved savedToken
	_ = json.Unmarshal([]byte(text), &saved) // With none saved, it stays zero.
	isCurrent := saved.Credentials == ads.Hash(account.Secrets[keyCredentials])
	if isCurrent && time.Until(saved.ExpiresAt) > expiryMargin {
		return saved.AccessToken, nil
	}
	return refreshToken(ctx, account)
}

// refreshToken gets and saves a new access token. Google leaves the earlier ones valid, so two replicas may both do it.
func refreshToken(ctx context.Context, account connector.Account) (string, error) {
	var file credentials
	if json.Unmarshal([]byte(account.Secrets[keyCredentials]), &file) != nil {
		return "", &outbound.Error{Code: ads.Unauthorized}
	}
	tokenURL := googleTokenURL
	if account.BaseURL != apiURL {
		tokenURL = account.BaseURL + "/token"
	}
	guarded := context.WithValue(ctx, oauth2.HTTPClient, account.Client.Standard(ctx))
	token, err := file.tokenSource(guarded, tokenURL).Token()
	if err != nil {
		return "", tokenFailure(err)
	}

	text, err := json.Marshal(savedToken{ //nolint:gosec // the state is encrypted
		AccessToken: token.AccessToken,
		ExpiresAt:   token.Expiry,
		Credentials: ads.Hash(account.Secrets[keyCredentials]),
	})
	if err != nil {
		return "", fmt.Errorf("encode the access token: %w", err)
	}
	return token.AccessToken, account.State.Save(ctx, tokenState, string(text))
}

// tokenFailure keeps only the code of an error, whose text quotes the answer.
func tokenFailure(err error) *outbound.Error {
	if failure, hasNoAnswer := errors.AsType[*outbound.Error](err); hasNoAnswer {
		return failure
	}
	refusal, isRefusal := errors.AsType[*oauth2.RetrieveError](err)
	if !isRefusal {
		return &outbound.Error{Code: "unreachable", Temporary: true, After: shortPause}
	}
	answer := &outbound.Answer{Status: refusal.Response.StatusCode, Header: refusal.Response.Header}
	code := plainCode(gjson.GetBytes(refusal.Body, "error").Str)
	switch {
	case answer.IsTemporary() || code == "":
		return ads.Unconfirmed(answer)
	case code == "invalid_grant":
		return &outbound.Error{Code: tokenRevoked, Detail: code}
	default:
		return &outbound.Error{Code: ads.Unauthorized, Detail: code}
	}
}
