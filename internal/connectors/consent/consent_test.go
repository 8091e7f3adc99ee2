package consent

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/facts"
)

var (
	both          = facts.Consent{Analytics: facts.Granted, Ads: facts.Granted}
	analyticsOnly = facts.Consent{Analytics: facts.Granted, Ads: facts.Denied}
	adsOnly       = facts.Consent{Analytics: facts.Absent, Ads: facts.Granted}
	refused       = facts.Consent{Analytics: facts.Denied, Ads: facts.Denied}
)

func TestAPlatformGetsOnlyWhatWasAgreedTo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		given       facts.Consent
		needs       facts.ConsentPart
		want        Decision
		whenReading Decision
	}{
		{both, facts.Ads, Full, Full},
		{both, facts.Analytics, Full, Full},
		{analyticsOnly, facts.Ads, NoConsent, NoConsent},
		{analyticsOnly, facts.Analytics, Pseudonymous, NoConsent},
		{adsOnly, facts.Ads, Full, Full},
		{adsOnly, facts.Analytics, NoConsent, NoConsent},
		{refused, facts.Ads, NoConsent, NoConsent},
		{refused, facts.Analytics, NoConsent, NoConsent},
		{facts.Unanswered, facts.Ads, NoConsent, NoConsent},
		{facts.Unanswered, facts.Analytics, NoConsent, NoConsent},
		{both, "", NoConsent, NoConsent}, // A vendor that names no consent gets nothing.
	} {
		assert.Equal(t, c.want, ForPerson(Person{Consent: c.given}, c.needs), c)
		assert.Equal(t, c.want, ForBrowser(Browser{Consent: c.given}, c.needs), c)
		assert.Equal(t, c.whenReading, ForRevealed(Person{Consent: c.given}, c.needs), c)
	}
}

func TestNoConsentOutweighsAnErasure(t *testing.T) {
	t.Parallel()
	erased := Person{IsErased: true, Consent: both}
	assert.Equal(t, Erased, ForPerson(erased, facts.Ads))
	assert.Equal(t, Erased, ForRevealed(erased, facts.Ads))
}

func TestABrowserMustBeSurelyOnePersons(t *testing.T) {
	t.Parallel()
	for browser, want := range map[Browser]Decision{
		{Consent: both, IsErased: true, IsShared: true}:            Erased,
		{Consent: both, IsShared: true, HasUnidentifiedForm: true}: SharedBrowser,
		{Consent: both, HasUnidentifiedForm: true}:                 NotIdentifiedYet,
		{Consent: refused, HasUnidentifiedForm: true}:              NotIdentifiedYet,
	} {
		assert.Equal(t, want, ForBrowser(browser, facts.Ads), browser)
	}
}

func TestTheStricterOfABrowserAndItsPersonHolds(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ browser, person, want Decision }{
		{Full, Full, Full},
		{Full, Pseudonymous, Pseudonymous},
		{Pseudonymous, Full, Pseudonymous},
		{Full, NoConsent, NoConsent},
		{Pseudonymous, Erased, Erased},
		{NoConsent, Full, NoConsent},
		{NoConsent, Pseudonymous, NoConsent},
		{SharedBrowser, Erased, SharedBrowser},
	} {
		assert.Equal(t, c.want, Stricter(c.browser, c.person), c)
	}
}
