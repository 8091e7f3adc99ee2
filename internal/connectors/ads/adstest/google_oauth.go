package adstest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/tidwall/gjson"
)

const (
	googleScope   = "https://www.googleapis.com/auth/datamanager"
	googleAccount = "cortex@stand-in.iam.gserviceaccount.com"
	googleClient  = "stand-in.apps.googleusercontent.com"
)

var googleKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// ServiceAccountKey returns a key file that the server takes, laid out as Google's console gives it.
func (g *Google) ServiceAccountKey() string {
	key, _ := x509.MarshalPKCS8PrivateKey(googleKey()) // An RSA key can always be encoded.
	file, _ := json.MarshalIndent(map[string]string{
		"type":           "service_account",
		"client_email":   googleAccount,
		"private_key_id": "1",
		"private_key":    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
		"token_uri":      g.URL + "/not-to-be-followed",
	}, "", "  ")
	return string(file)
}

// AuthorizeUser grants a new refresh token, and returns the file that gcloud would write for it.
func (g *Google) AuthorizeUser() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refreshToken = rand.Text()
	return fmt.Sprintf(
		`{"type": "authorized_user", "client_id": %q, "client_secret": "stand-in", "refresh_token": %q}`,
		googleClient, g.refreshToken)
}

// ExpireTokens ends the access tokens that have been given, before their time.
func (g *Google) ExpireTokens() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.accessTokens)
}

// Revoke ends the refresh token, the service account's key and the access tokens.
func (g *Google) Revoke() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refreshToken = ""
	g.isKeyDeleted = true
	clear(g.accessTokens)
}

// SetTokenLifetime applies to the access tokens that are given from now on.
func (g *Google) SetTokenLifetime(lifetime time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tokenLifetime = lifetime
}

// TokensGiven counts the access tokens so far.
func (g *Google) TokensGiven() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.tokensGiven
}

func (g *Google) token(r *http.Request, _ gjson.Result) verdict {
	refuse := func(status int, code string) verdict {
		return verdict{status: status, body: fmt.Sprintf(`{"error":%q,"error_description":"Bad Request"}`, code)}
	}
	switch r.PostFormValue("grant_type") {
	case "refresh_token":
		if r.PostFormValue("client_id") != googleClient || r.PostFormValue("client_secret") != "stand-in" {
			return refuse(http.StatusUnauthorized, "invalid_client")
		}
		if g.refreshToken == "" || r.PostFormValue("refresh_token") != g.refreshToken {
			return refuse(http.StatusBadRequest, "invalid_grant")
		}
	case "urn:ietf:params:oauth:grant-type:jwt-bearer":
		if g.isKeyDeleted || !g.isGoodAssertion(r.PostFormValue("assertion")) {
			return refuse(http.StatusBadRequest, "invalid_grant")
		}
	default:
		return refuse(http.StatusBadRequest, "unsupported_grant_type")
	}

	token := "ya29." + rand.Text()
	g.tokensGiven++
	g.accessTokens[token] = time.Now().Add(g.tokenLifetime)
	const answer = `{"access_token":%q,"expires_in":%.0f,"token_type":"Bearer"}`
	return verdict{status: http.StatusOK, body: fmt.Sprintf(answer, token, g.tokenLifetime.Seconds())}
}

func (g *Google) isGoodAssertion(assertion string) bool {
	signed, err := jwt.ParseSigned(assertion, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return false
	}
	var claims jwt.Claims
	var asked struct {
		Scope string `json:"scope"`
	}
	if signed.Claims(&googleKey().PublicKey, &claims, &asked) != nil {
		return false
	}
	expected := jwt.Expected{Issuer: googleAccount, AnyAudience: jwt.Audience{g.URL + "/token"}}
	lasts := claims.Expiry.Time().Sub(claims.IssuedAt.Time())
	return claims.Validate(expected) == nil && lasts <= time.Hour && asked.Scope == googleScope
}

func (g *Google) isSignedIn(r *http.Request) bool {
	token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return isBearer && time.Now().Before(g.accessTokens[token])
}
