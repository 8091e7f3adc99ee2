// Package metahook is what all the webhooks of a Meta app share: the secrets, the verification of an address, and
// the signature of a call.
package metahook

import (
	"crypto/sha256"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/connectorspec"
)

// The secrets.
var (
	AppSecret = connectorspec.Field{
		Key:   "app_secret",
		Label: connectorspec.Text{En: "App secret", PtBR: "Chave secreta do app"},
		Hint: connectorspec.Text{
			En:   "In your Meta app's dashboard, among its basic settings.",
			PtBR: "No painel do seu app da Meta, nas configurações básicas.",
		},
	}
	VerifyToken = connectorspec.Field{
		Key:   "verify_token",
		Label: connectorspec.Text{En: "Verify token", PtBR: "Token de verificação"},
		Hint: connectorspec.Text{
			En:   "Make one up, of 8 characters or more. You enter the same one in the app's dashboard.",
			PtBR: "Invente um, com 8 caracteres ou mais. Você informa o mesmo no painel do app.",
		},
	}
)

// Challenge answers the GET by which Meta verifies an address.
func Challenge(account connector.Account, request *http.Request) (string, error) {
	query := request.URL.Query()
	if !inbound.MatchesSecret(query.Get("hub.verify_token"), account.Secrets[VerifyToken.Key]) {
		return "", fault.Unauthenticated.Errorf("hub.verify_token is not this connector's verify token")
	}
	if query.Get("hub.mode") != "subscribe" || query.Get("hub.challenge") == "" {
		return "", fault.BadInput.Errorf("a verification needs hub.mode=subscribe and a hub.challenge")
	}
	return query.Get("hub.challenge"), nil
}

// Changes authenticates a call, and returns the value of each change to one field of one kind of object.
func Changes(account connector.Account, request inbound.Request, object, field string) ([]gjson.Result, error) {
	signature, isSHA256 := strings.CutPrefix(request.Header.Get("X-Hub-Signature-256"), "sha256=")
	if !isSHA256 || !request.IsSignedWith(sha256.New, account.Secrets[AppSecret.Key], signature) {
		return nil, fault.Unauthenticated.Errorf("X-Hub-Signature-256 does not match this connector's app secret")
	}
	body, err := request.Object()
	if err != nil {
		return nil, err
	}
	if body.Get("object").Str != object {
		return nil, nil
	}

	var values []gjson.Result
	for _, entry := range body.Get("entry").Array() {
		for _, change := range entry.Get("changes").Array() {
			if change.Get("field").Str == field {
				values = append(values, change.Get("value"))
			}
		}
	}
	return values, nil
}
