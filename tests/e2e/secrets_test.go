package e2e_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestEachOldSecretKeepsItsOwnGraceThroughLaterRotations(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	client := cortex.System.Tenants[0].Client
	secrets := []string{client.Secret}
	rotate := func(hours int) e2e.Response {
		account := cortex.Admin.Query(`mutation($id: ID!, $version: Int!, $hours: Int!) {
			account: rotateSecret(id: $id, version: $version, graceHours: $hours) { secret oldSecretsUntil }
		}`, "id", client.ID, "version", len(secrets), "hours", hours)
		secrets = append(secrets, account.Get("account.secret").String())
		return account
	}
	working := func() (works []bool) {
		for _, secret := range secrets {
			form := url.Values{
				"grant_type":    {"client_credentials"},
				"client_id":     {client.ID},
				"client_secret": {secret},
			}
			works = append(works, cortex.RequestToken(form).Status == http.StatusOK)
		}
		return works
	}
	const week = 7 * 24

	for old := 1; old <= 5; old++ {
		require.Len(t, rotate(week).Strings("account.oldSecretsUntil"), old)
	}
	require.Equal(t, "LIMIT_EXCEEDED too_many_secrets",
		refusal(cortex.Admin, `rotateSecret(id: %q, version: %d, graceHours: 1)`, client.ID, len(secrets)))
	require.Equal(t, slices.Repeat([]bool{true}, 6), working())

	cortex.SQL(facts.Institutional, `
		UPDATE service_accounts SET old_secrets = jsonb_set(old_secrets, '{1,until}', to_jsonb(now())) WHERE id = $1`,
		client.ID)
	require.Equal(t, []bool{true, false, true, true, true, true}, working(), "one grace has ended")
	rotate(1)

	require.Empty(t, rotate(0).Strings("account.oldSecretsUntil"))
	require.Equal(t, append(slices.Repeat([]bool{false}, 7), true), working())
}
