package upgrade

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/devstack/teststack"
)

// localCRM takes deliveries that are signed with [crmSigningSecret].
type localCRM struct {
	url  string
	down atomic.Bool

	t        testing.TB
	received sync.Map // The key is the contact's name.
}

func startCRM(t testing.TB) *localCRM {
	t.Helper()
	crm, verifier := &localCRM{t: t}, crmSigner(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A body that was cut short fails the signature.
		if crm.down.Load() || !assert.NoError(t, verifier.Verify(body, r.Header)) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		data := gjson.GetBytes(body, "data")
		crm.received.LoadOrStore(data.Get("contact.name").String(), data)
	}))
	t.Cleanup(server.Close)
	crm.url = server.URL + "/leads"
	return crm
}

// await returns the data of the first delivery about somebody.
func (c *localCRM) await(name string) gjson.Result {
	c.t.Helper()
	var data gjson.Result
	teststack.Await(c.t, "the CRM to be sent "+name, func() bool {
		stored, found := c.received.Load(name)
		data, _ = stored.(gjson.Result)
		return found
	})
	return data
}

func crmSigner(t testing.TB) *standardwebhooks.Webhook {
	t.Helper()
	signer, err := standardwebhooks.NewWebhook(crmSigningSecret)
	require.NoError(t, err)
	return signer
}
