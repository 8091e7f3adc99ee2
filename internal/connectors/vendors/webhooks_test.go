package vendors_test

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // Kiwify signs with it
	"crypto/sha256"
	"fmt"
	"hash"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/inbound/inboundtest"
	"cortex/internal/connectors/vendors"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/shared/pii"
)

const secret = "s3cret"

func secrets(value string) map[string]string {
	return map[string]string{"app_secret": value, "verify_token": value, "hottok": value, "token": value}
}

func read(t *testing.T, kind facts.ConnectorKind, call inboundtest.Call, known string) ([]inbound.Notice, error) {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/?"+call.Query, nil)
	request.Header = call.Header
	account := connector.Account{Secrets: secrets(known)}
	return vendors.All.Find(kind).
		Receive(request.Context(), account, inbound.Request{Request: request, Body: []byte(call.Body)})
}

// signed proves a body in every way but Ticto's, whose token is part of it.
func signed(body string) inboundtest.Call {
	sign := func(algorithm func() hash.Hash) string {
		mac := hmac.New(algorithm, []byte(secret))
		mac.Write([]byte(body))
		return fmt.Sprintf("%x", mac.Sum(nil))
	}
	header := http.Header{"X-Hotmart-Hottok": {secret}, "X-Hub-Signature-256": {"sha256=" + sign(sha256.New)}}
	return inboundtest.Call{Query: "signature=" + sign(sha1.New), Header: header, Body: body}
}

func field(kind pii.Kind, value pii.Text) pii.Field { return pii.Field{Kind: kind, Value: value} }

func built(kind facts.ConnectorKind, with string) inboundtest.Call {
	if kind == "whatsapp" {
		return inboundtest.WhatsApp(secrets(with), "+5541988880000", "Ana Lima", "Oi")
	}
	return inboundtest.Checkout(kind, secrets(with), inboundtest.Order{Event: "approved", ID: "A1", Name: "Ana Lima"})
}

func TestOnlyACallThatProvesItselfIsRead(t *testing.T) {
	t.Parallel()
	for _, kind := range []facts.ConnectorKind{"whatsapp", "hotmart", "kiwify", "ticto"} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			notices, err := read(t, kind, built(kind, secret), secret)
			require.NoError(t, err)
			require.Len(t, notices, 1)

			for _, c := range []struct{ with, known string }{{"other", secret}, {"", secret}, {"", ""}, {secret, ""}} {
				notices, err = read(t, kind, built(kind, c.with), c.known)
				require.Equal(t, fault.Unauthenticated, fault.KindOf(err), c)
				require.Empty(t, notices)
			}
			_, err = read(t, kind, inboundtest.Call{}, secret)
			require.Equal(t, fault.Unauthenticated, fault.KindOf(err))
		})
	}
}

func TestASignatureCoversTheBody(t *testing.T) {
	t.Parallel()
	for _, kind := range []facts.ConnectorKind{"whatsapp", "kiwify"} {
		call := built(kind, secret)
		call.Body = strings.Replace(call.Body, "Ana", "Eva", 1)
		_, err := read(t, kind, call, secret)
		require.Equal(t, fault.Unauthenticated, fault.KindOf(err), kind)
	}
}

func TestABodyThatIsNoJSONObjectIsRefused(t *testing.T) {
	t.Parallel()
	deep := `{"a":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + "}"
	for _, kind := range []facts.ConnectorKind{"whatsapp", "hotmart", "kiwify"} {
		for _, body := range []string{"", "status=approved", "[]", `{"event":"PURCHASE_APPROVED"`, deep} {
			_, err := read(t, kind, signed(body), secret)
			require.Equal(t, fault.BadInput, fault.KindOf(err), kind)
			require.ErrorContains(t, err, "JSON")
		}
	}
}
