package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestWhetherAConnectorIsWorking(t *testing.T) {
	t.Parallel()
	ago := func(hours int, kind, status, reason string) Outcome {
		outcome := Outcome{Kind: kind, Status: status, Reason: reason, LastWeek: 1}
		outcome.LastAt = time.Now().Add(-time.Duration(hours) * time.Hour)
		if hours < 24 {
			outcome.LastDay = 1
		}
		return outcome
	}
	sent := func(hours int) Outcome { return ago(hours, "lead", "delivered", "") }
	refused := func(hours int) Outcome { return ago(hours, "lead", "skipped", "no_consent") }
	expired := ago(2, "lead", "failed", "unauthorized")
	of := func(outcomes ...Outcome) Report { return Report{Outcomes: outcomes} }
	noConsent := Verdict{State: Skipping, Reason: "no_consent"}
	working := Verdict{State: Working}

	for name, c := range map[string]struct {
		report Report
		want   Verdict
	}{
		"nothing yet":            {Report{}, Verdict{State: Idle}},
		"only received":          {Report{ReceivedLastWeek: 1}, working},
		"some consent":           {of(refused(1), sent(5)), working},
		"nobody consents":        {of(refused(1)), noConsent},
		"a test hides nothing":   {of(refused(2), ago(1, "test", "delivered", "")), noConsent},
		"the banner broke today": {of(sent(30), refused(1)), noConsent},
		"a quiet day after that": {of(refused(30)), noConsent},
		"the banner was mended":  {of(refused(30), sent(1)), working},
		"a routine skip":         {of(sent(30), ago(1, "merge", "skipped", "updates_off")), working},
		"the token expired":      {of(sent(3), expired, refused(1)), Verdict{State: Failing, Reason: "unauthorized"}},
		"the token was replaced": {of(expired, sent(1)), working},
		"one person's failure":   {of(sent(3), ago(1, "lead", "failed", "nothing_to_match")), working},
		"no click on an ad":      {of(ago(1, "lead", "skipped", "no_ad_click")), working},
		"a click too recent":     {of(refused(2), ago(1, "lead", "pending", "click_too_recent")), working},
		"uploaded since":         {of(expired, ago(1, "lead", "pending", "processing")), working},
		"awaiting an amount":     {of(sent(3), ago(1, "enrolment", "pending", "awaiting_amount")), working},
		"a wait hides nothing":   {of(refused(2), ago(1, "enrolment", "pending", "awaiting_amount")), noConsent},
		"awaiting a refusal":     {of(sent(3), ago(1, "consent", "pending", "consent_unchanged")), working},
		"an outage": {
			of(sent(3), ago(1, "lead", "pending", "timeout")), Verdict{State: Failing, Reason: "timeout"},
		},
		"a wrong webhook secret": {
			Report{ReceivedLastWeek: 1, Failures: []Failure{{Reason: "call_not_proved"}}},
			Verdict{State: Failing, Reason: "call_not_proved"},
		},
		"gone": {Report{IsStopped: true}, Verdict{State: Stopped, Reason: "gone"}},
	} {
		require.Equal(t, c.want, c.report.Verdict(), name)
	}
}
