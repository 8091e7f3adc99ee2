package deliveries

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/outbound"
)

func TestAnUploadIsDeliveredOnlyOnceItsOutcomeSaysSo(t *testing.T) {
	t.Parallel()
	now := time.Now()
	tooRecent := ads.Outcome{Status: ads.ClickTooRecent, UploadAgainAfter: 6 * time.Hour}
	revoked := &outbound.Error{Code: "token_revoked"}
	for _, test := range []struct {
		age     time.Duration
		outcome ads.Outcome
		failure error
		// want is the status, the reason, the detail, the receipt that is kept, and the wait.
		want string
	}{
		{time.Hour, ads.Outcome{Status: ads.Recorded}, nil, "delivered/// 0s"},
		{time.Hour, ads.Outcome{Status: ads.Processing}, nil, "pending/processing//R 1h0m0s"},
		{time.Hour, ads.Outcome{Status: ads.NoAdClick}, nil, "skipped/no_ad_click// 0s"},
		{time.Hour, ads.Outcome{Status: ads.Rejected, Detail: "X"}, nil, "failed/platform_error/X/ 0s"},
		{time.Hour, tooRecent, nil, "pending/click_too_recent// 6h0m0s"},
		{retryWindow, tooRecent, nil, "failed/click_too_recent// 0s"},
		{time.Hour, ads.Outcome{}, revoked, "pending/token_revoked//R 1h0m0s"},
		{outcomeDeadline, ads.Outcome{}, revoked, "failed/no_outcome/R/ 0s"},
		{outcomeDeadline, ads.Outcome{Status: ads.Processing}, nil, "failed/no_outcome/R/ 0s"},
		{outcomeDeadline, ads.Outcome{Status: ads.Recorded}, nil, "delivered/// 0s"},
	} {
		d := Delivery{Receipt: "R", UploadedAt: now.Add(-test.age), TryingSince: now.Add(-test.age), NextAttemptAt: now}
		require.Zero(t, d.applyResult(d.applyOutcome(test.outcome, test.failure, now), now), "nothing else waits")
		got := fmt.Sprintf("%s/%s/%s/%s %s", d.Status, d.Reason, d.Detail, d.Receipt, d.NextAttemptAt.Sub(now))
		require.Equal(t, test.want, got)
	}
}
