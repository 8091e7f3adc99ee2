package metaspend

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/vendors/metaspend/metaspendtest"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/money"
)

var (
	today = civil.Of(time.Now())
	first = today.Add(-28)
)

// start returns an account with three ads on each day, which is more than one call or one page may give.
func start(t *testing.T) (*metaspendtest.Account, connector.Account, money.Decimal) {
	t.Helper()
	var (
		spent []metaspendtest.Spent
		total money.Decimal
	)
	for i := range 29 * 3 {
		amount := money.Decimal(1000 + 35*i)
		spent = append(spent, metaspendtest.Spent{
			Day: first.Add(i / 3), CampaignID: "7", Campaign: "vestibular", AdID: fmt.Sprint(i % 3), Ad: "vídeo",
			Amount: amount, IsDeleted: i%3 == 2,
		})
		total += amount
	}
	meta := metaspendtest.Start(t)
	meta.Report(spent...)
	client := outbound.NewClient([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")})
	t.Cleanup(client.Close)
	return meta, connector.Account{
		Settings: map[string]string{keyAccountID: "act_" + metaspendtest.ID},
		Secrets:  map[string]string{keyToken: metaspendtest.Token},
		Client:   client,
		BaseURL:  meta.URL,
	}, total
}

func TestEveryPageOfEveryPartOfThePeriodIsReadWithItsDeletedAds(t *testing.T) {
	t.Parallel()
	_, account, total := start(t)

	load, err := fetch(t.Context(), account, first, today)

	require.NoError(t, err)
	daily, err := load.ByDay()
	require.NoError(t, err)
	assert.Len(t, daily.Rows, 29*3)
	assert.Equal(t, total, daily.Total)
	assert.Equal(t, metaspendtest.Name, daily.Scopes[0].Account.Name)
}

func TestAFetchThatFailsGivesItsCauseAndNoSpend(t *testing.T) {
	t.Parallel()
	for code, spoil := range map[string]func(*metaspendtest.Account, connector.Account){
		"rate_limited":  func(meta *metaspendtest.Account, _ connector.Account) { meta.ThrottleAfter(9) },
		"token_expired": func(meta *metaspendtest.Account, _ connector.Account) { meta.RenewToken("another") },
		"needs_rate":    func(meta *metaspendtest.Account, _ connector.Account) { meta.BillIn("USD") },
		"no_ads_access": func(_ *metaspendtest.Account, ours connector.Account) { ours.Settings[keyAccountID] = "1" },
	} {
		meta, account, _ := start(t)
		spoil(meta, account)

		load, err := fetch(t.Context(), account, first, today)

		var failure *outbound.Error
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, code, failure.Code)
		assert.Equal(t, code == "rate_limited", failure.Temporary, code)
		assert.Zero(t, load)
	}
}

func TestAnAccountInDollarsIsConvertedAtItsRate(t *testing.T) {
	t.Parallel()
	meta, account, total := start(t)
	meta.BillIn("USD")
	account.Settings[keyRate] = "5"

	load, err := fetch(t.Context(), account, first, today)

	require.NoError(t, err)
	daily, err := load.ByDay()
	require.NoError(t, err)
	assert.Equal(t, 5*total, daily.Total)
}
