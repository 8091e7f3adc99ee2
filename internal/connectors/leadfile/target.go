package leadfile

import (
	"slices"

	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// Target is where a column's values go: a [pii.Kind], one of these constants, a click id or a business key.
type Target string

// The targets that a form's field map has too.
const (
	FirstName        = Target(formfields.FirstName)
	MiddleName       = Target(formfields.MiddleName)
	LastName         = Target(formfields.LastName)
	AnalyticsConsent = Target(formfields.AnalyticsConsent)
	AdsConsent       = Target(formfields.AdsConsent)
	BothConsents     = Target(formfields.BothConsents)
	Ignore           = Target(formfields.Ignore)
)

// The targets that only a file has. No business key has a colon.
const (
	// Contacts holds e-mail addresses, phones or both.
	Contacts    Target = "contacts"
	BirthDay    Target = "birth_date:day"
	BirthMonth  Target = "birth_date:month"
	BirthYear   Target = "birth_date:year"
	SubmittedAt Target = "submitted_at"
	// SubmittedTime is the time of day, where it has a column apart from the date.
	SubmittedTime Target = "submitted_at:time"
	UTMSource     Target = "utm_source"
	UTMMedium     Target = "utm_medium"
	UTMCampaign   Target = "utm_campaign"
	UTMTerm       Target = "utm_term"
	UTMContent    Target = "utm_content"
	UTMID         Target = "utm_id"
	// Traffic is a marketing tool's own account of a visit, such as "Busca Paga | Google".
	Traffic Target = "traffic:channel"
	// What the two details of the traffic hold depends on its channel.
	TrafficDetail1 Target = "traffic:detail_1"
	TrafficDetail2 Target = "traffic:detail_2"
)

var (
	birthParts     = []Target{BirthDay, BirthMonth, BirthYear}
	utmTargets     = []Target{UTMSource, UTMMedium, UTMCampaign, UTMTerm, UTMContent, UTMID}
	trafficTargets = []Target{Traffic, TrafficDetail1, TrafficDetail2}
)

// Targets lists every target but the business keys and the rarer click ids.
func Targets() []Target {
	var kinds []Target
	for _, kind := range pii.Kinds {
		kinds = append(kinds, Target(kind))
	}
	return slices.Concat(
		kinds,
		[]Target{FirstName, MiddleName, LastName, Contacts},
		birthParts,
		[]Target{AnalyticsConsent, AdsConsent, BothConsents, SubmittedAt, SubmittedTime},
		utmTargets,
		[]Target{"gclid", "gbraid", "wbraid", "fbclid", "msclkid", "ttclid"},
		trafficTargets,
		[]Target{Ignore},
	)
}

// IsBusinessKey reports whether the column's values go to [Row.Fields].
func (t Target) IsBusinessKey() bool {
	isTime := t == SubmittedAt || t == SubmittedTime
	return !t.isPersonal() && !t.isCampaign() && !t.isConsent() && !t.isEnrolment() && !isTime && t != Ignore
}

func (t Target) is(kind pii.Kind) bool { return t == Target(kind) }

func (t Target) isName() bool {
	return t.is(pii.Name) || t == FirstName || t == MiddleName || t == LastName
}

// isAnyName reports whether it is the person's name, their social name or their guardian's.
func (t Target) isAnyName() bool {
	return t.isName() || t.is(pii.SocialName) || t.is(pii.GuardianName)
}

func (t Target) isEmail() bool { return t.is(pii.Email) || t.is(pii.GuardianEmail) }

func (t Target) isPhone() bool { return t.is(pii.Phone) || t.is(pii.GuardianPhone) }

func (t Target) isContact() bool { return t.isEmail() || t.isPhone() || t == Contacts }

func (t Target) isPersonal() bool {
	return formfields.Target(t).IsPersonal() || t == Contacts || slices.Contains(birthParts, t)
}

// identifies reports whether it makes a row a lead: a name, a document, or a contact, be it only a guardian's.
func (t Target) identifies() bool {
	isBirthDate := t.is(pii.BirthDate) || slices.Contains(birthParts, t)
	return t.isPersonal() && !isBirthDate && !t.is(pii.PassportCountry) && !t.is(pii.GuardianName)
}

func (t Target) isConsent() bool { return formfields.Target(t).IsConsent() }

func (t Target) isDate() bool { return t.is(pii.BirthDate) || t == SubmittedAt || t == EnrolmentDate }

func (t Target) isUTM() bool { return slices.Contains(utmTargets, t) }

func (t Target) isClickID() bool { return campaign.IsClickID(string(t)) }

func (t Target) isTraffic() bool { return slices.Contains(trafficTargets, t) }

func (t Target) isCampaign() bool { return t.isUTM() || t.isClickID() || t.isTraffic() }

// isSingle reports whether only one column may have it.
func (t Target) isSingle() bool {
	isAnswer := t.isConsent() || t == EnrolmentCancelled
	return !t.isContact() && !t.is(pii.GuardianName) && !t.IsBusinessKey() && !isAnswer && t != Ignore
}

// fieldOf returns the field of a campaign that a UTM target fills. It panics for any other target.
func (t Target) fieldOf(c *facts.Campaign) *string {
	fields := []*string{&c.Source, &c.Medium, &c.Name, &c.Term, &c.Content, &c.ID} // in the order of utmTargets
	return fields[slices.Index(utmTargets, t)]
}
