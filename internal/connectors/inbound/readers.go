package inbound

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

// Readers are by the kind of connector.
var Readers = map[facts.ConnectorKind]Reader{
	facts.WhatsAppKind: readWhatsApp,
	facts.Hotmart:      readHotmart,
	facts.Kiwify:       readKiwify,
	facts.Ticto:        readTicto,
}

// isSecret compares digests, so its time does not tell even the secret's length. An empty secret matches nothing.
func isSecret(given, secret string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(secret))
	return secret != "" && hmac.Equal(a[:], b[:])
}

// signedWith reports whether signature is the body's HMAC in hexadecimal. An empty secret signs nothing.
func (r Request) signedWith(algorithm func() hash.Hash, secret, signature string) bool {
	mac := hmac.New(algorithm, []byte(secret))
	mac.Write(r.Body)
	given, err := hex.DecodeString(signature)
	return secret != "" && err == nil && hmac.Equal(given, mac.Sum(nil))
}

// object validates with encoding/json, which limits nesting.
func (r Request) object() (gjson.Result, error) {
	if body := gjson.ParseBytes(r.Body); json.Valid(r.Body) && body.IsObject() {
		return body, nil
	}
	return gjson.Result{}, fault.BadInput.Errorf("the body is not a JSON object")
}

// text is a string or number that PostgreSQL can store, and empty for anything else.
func text(value gjson.Result) string {
	if value.Type != gjson.String && value.Type != gjson.Number {
		return ""
	}
	return strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(value.String(), "\x00", ""), ""))
}

// person returns the values that are not blank, in the order of [pii.Kinds].
func person(values map[pii.Kind]string) []pii.Field {
	var fields []pii.Field
	for _, kind := range pii.Kinds {
		if values[kind] != "" {
			fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(values[kind])})
		}
	}
	return fields
}
