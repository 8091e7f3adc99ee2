package consent_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/consent"
)

var (
	ana, bruno    = uuid.UUID{1}, uuid.UUID{2}
	laptop, phone = uuid.UUID{3}, uuid.UUID{4}
)

func minute(n int) time.Time { return time.Date(2027, 3, 1, 12, n, 0, 0, time.UTC) }

type change func(*consent.Form)

// form returns a form with a full name from the laptop, which answers about ads at a minute by both clocks.
func form(person uuid.UUID, ads facts.ConsentState, at int, changes ...change) consent.Form {
	sent := consent.Form{
		ID:                uuid.UUID{person[0], byte(at)},
		PersonID:          person,
		LeadID:            laptop,
		Analytics:         facts.Absent,
		Ads:               ads,
		SubmittedAt:       minute(at),
		ReceivedAt:        minute(at),
		HasFullName:       true,
		HasNameOrDocument: true,
	}
	for _, apply := range changes {
		apply(&sent)
	}
	return sent
}

func fromPhone(f *consent.Form) { f.LeadID = phone }
func undated(f *consent.Form)   { f.IsUndated = true }

func contactOnly(f *consent.Form) {
	f.HasFullName = false
	f.HasNameOrDocument = false
}

func receivedAt(n int) change { return func(f *consent.Form) { f.ReceivedAt = minute(n) } }

// banner returns a refusal of ads on the laptop's banner.
func banner(at, received int) []consent.BannerRefusal {
	return []consent.BannerRefusal{{LeadID: laptop, Part: facts.Ads, At: minute(at), ReceivedAt: minute(received)}}
}

// operator returns a refusal of ads that an operator recorded with a form.
func operator(with consent.Form, at int) []consent.OperatorRefusal {
	return []consent.OperatorRefusal{{SubmissionID: with.ID, Part: facts.Ads, At: minute(at)}}
}

type forms = []consent.Form

const (
	granted = facts.Granted
	denied  = facts.Denied
	absent  = facts.Absent
)

type scenario struct {
	name    string
	records consent.Records
	want    facts.ConsentState
}

// checkAds checks Ana's consent to ads in each scenario. None of them says anything about analytics.
func checkAds(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		s.records.PersonID = ana
		require.Equal(t, facts.Consent{Analytics: absent, Ads: s.want}, consent.Decide(s.records), s.name)
	}
}

func TestAGrantLiftsARefusalOnlyIfItIsSurelyLaterAndSurelyTheirs(t *testing.T) {
	t.Parallel()
	refusal := form(ana, denied, 10)
	for _, c := range []struct {
		name  string
		forms forms
		want  facts.ConsentState
	}{
		{"never asked", forms{form(ana, absent, 0)}, absent},
		{"a grant", forms{form(ana, granted, 0)}, granted},
		{"a refusal", forms{refusal}, denied},
		{"silence keeps a grant", forms{form(ana, granted, 0), form(ana, absent, 20)}, granted},
		{"silence keeps a refusal", forms{refusal, form(ana, absent, 20)}, denied},
		{"a later refusal", forms{form(ana, granted, 0), refusal}, denied},
		{"a later grant", forms{refusal, form(ana, granted, 20, fromPhone)}, granted},
		{"a grant at the same moment", forms{refusal, form(ana, granted, 10)}, denied},
		{"a grant between two refusals", forms{form(ana, denied, 30), form(ana, granted, 20), refusal}, denied},
		{"later only by the browser's clock", forms{refusal, form(ana, granted, 20, receivedAt(5))}, denied},
		{"later only by the server's clock", forms{refusal, form(ana, granted, 5, receivedAt(20))}, denied},
		{"later, and received in the same request", forms{refusal, form(ana, granted, 20, receivedAt(10))}, granted},
		{"an undated grant alone", forms{form(ana, granted, 20, undated)}, granted},
		{"an undated grant after a refusal", forms{refusal, form(ana, granted, 20, undated)}, denied},
		{"a contact alone, from her browser", forms{refusal, form(ana, granted, 20, contactOnly)}, granted},
		{"a contact alone, from a new one", forms{refusal, form(ana, granted, 20, contactOnly, fromPhone)}, denied},
		{
			"a contact alone, from a browser that she first used after refusing",
			forms{refusal, form(ana, absent, 15, fromPhone), form(ana, granted, 20, contactOnly, fromPhone)},
			denied,
		},
		{
			"a contact alone, from a browser that only her brother had used",
			forms{refusal, form(bruno, absent, 5, fromPhone), form(ana, granted, 20, contactOnly, fromPhone)},
			denied,
		},
	} {
		require.Equal(t, c.want, consent.Decide(consent.Records{PersonID: ana, Forms: c.forms}).Ads, c.name)
	}
}

func TestAWithdrawalCountsOnlyIfItIsTheirs(t *testing.T) {
	t.Parallel()
	hers := form(ana, granted, 10)
	his := form(bruno, granted, 0, fromPhone)
	onBanner := func(refusal []consent.BannerRefusal, others ...consent.Form) consent.Records {
		return consent.Records{Forms: append(forms{hers}, others...), BannerRefusals: refusal}
	}
	checkAds(t, []scenario{
		{"through an operator", consent.Records{Forms: forms{hers}, OperatorRefusals: operator(hers, 20)}, denied},
		{
			"through an operator, and then a new grant",
			consent.Records{Forms: forms{hers, form(ana, granted, 30)}, OperatorRefusals: operator(hers, 20)},
			granted,
		},
		{"her brother's", consent.Records{Forms: forms{hers, his}, OperatorRefusals: operator(his, 20)}, granted},
		{"on her banner", onBanner(banner(20, 20)), denied},
		{"on her banner, with a clock that is behind", onBanner(banner(5, 20)), denied},
		{
			"before her first form",
			consent.Records{Forms: forms{form(ana, absent, 10)}, BannerRefusals: banner(5, 5)},
			absent,
		},
		{"on a browser that was already shared", onBanner(banner(20, 20), form(bruno, absent, 15)), granted},
		{"on a browser that was shared later", onBanner(banner(20, 20), form(bruno, absent, 25)), denied},
		{"that her brother repeats in half an hour", onBanner(banner(20, 20), form(bruno, denied, 50)), granted},
		{"that her brother repeats after that", onBanner(banner(20, 20), form(bruno, denied, 51)), denied},
	})
}

func TestRefusalsBindBothSidesOfAPairInReviewAndGrantsDoNot(t *testing.T) {
	t.Parallel()
	queued := func(all ...consent.Form) consent.Records {
		return consent.Records{QueuedWith: []uuid.UUID{bruno}, Forms: all}
	}
	detached := func(all ...consent.Form) consent.Records {
		return consent.Records{DetachedForReview: []uuid.UUID{bruno}, Forms: all}
	}
	named, nameless := form(ana, granted, 0), form(ana, granted, 0, contactOnly)
	silent := form(bruno, absent, 10, contactOnly)

	withdrawn := queued(named, silent)
	withdrawn.OperatorRefusals = operator(silent, 20)
	onSharedBanner := queued(named, silent)
	onSharedBanner.BannerRefusals = banner(20, 20)

	checkAds(t, []scenario{
		{"a nameless form refuses", queued(named, form(bruno, denied, 10, contactOnly)), denied},
		{"a nameless form grants", queued(form(ana, absent, 0), form(bruno, granted, 10, contactOnly)), absent},
		{"a nameless form lifts nothing", queued(form(ana, denied, 0), form(bruno, granted, 10, contactOnly)), denied},
		{"she is the nameless one", queued(nameless, form(bruno, denied, 10)), denied},
		{"both have a full name", queued(named, form(bruno, denied, 10)), granted},
		{"an operator records the nameless one's refusal", withdrawn, denied},
		{"the browser of both refuses", onSharedBanner, denied},
		{"a form that was taken from her refuses", detached(named, form(bruno, denied, 10, contactOnly)), denied},
		{"that form has since proved to be his", detached(nameless, form(bruno, denied, 10)), granted},
		{"the pair was rejected", consent.Records{Forms: forms{named, form(bruno, denied, 10, contactOnly)}}, granted},
	})
}

func TestSomebodyWithNoFormsHasNoConsentAtAll(t *testing.T) {
	t.Parallel()
	require.Zero(t, consent.Decide(consent.Records{PersonID: ana}))
}

func TestTheHistoryListsEachAnswerOnceNewestFirst(t *testing.T) {
	t.Parallel()
	first, second := form(ana, granted, 0), form(ana, granted, 10)
	records := consent.Records{
		PersonID:         ana,
		Forms:            forms{first, second},
		OperatorRefusals: append(operator(first, 30), operator(second, 30)...),
		BannerRefusals:   banner(20, 20),
	}

	var listed [][4]any
	for _, answer := range consent.History(records, 4) {
		listed = append(listed, [4]any{answer.At.Minute(), answer.Part, answer.State, answer.Source})
	}

	require.Equal(t, [][4]any{
		{30, facts.Ads, denied, consent.FromOperator},
		{20, facts.Ads, denied, consent.FromBanner},
		{10, facts.Ads, granted, consent.FromForm},
		{10, facts.Analytics, absent, consent.FromForm},
	}, listed)
}
