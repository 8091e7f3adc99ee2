package inbound

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"net/http"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/fault"
)

// Request is a call to a webhook, with its whole body.
type Request struct {
	*http.Request

	Body []byte
}

// IsSignedWith reports whether signature is the body's HMAC in hexadecimal. An empty secret signs nothing.
func (r Request) IsSignedWith(algorithm func() hash.Hash, secret, signature string) bool {
	given, err := hex.DecodeString(signature)
	if err != nil {
		return false
	}
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write(r.Body)
	return secret != "" && hmac.Equal(given, mac.Sum(nil))
}

// Object returns the body, or a refusal if it is not a JSON object.
func (r Request) Object() (gjson.Result, error) {
	body := gjson.ParseBytes(r.Body)
	// The standard library validates it, because gjson sets no limit on nesting.
	if !json.Valid(r.Body) || !body.IsObject() {
		return gjson.Result{}, fault.BadInput.Errorf("the body is not a JSON object")
	}
	return body, nil
}

// MatchesSecret compares digests, so its running time does not reveal even the secret's length.
// An empty secret matches nothing.
func MatchesSecret(given, secret string) bool {
	givenSum := sha256.Sum256([]byte(given))
	secretSum := sha256.Sum256([]byte(secret))
	return secret != "" && hmac.Equal(givenSum[:], secretSum[:])
}
