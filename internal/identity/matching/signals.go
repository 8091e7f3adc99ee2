package matching

import (
	"cmp"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Signal is a reason to think that two profiles are one person's.
type Signal string

// The signals.
const (
	NoSignal              Signal = "none"
	Manual                Signal = "manual"
	ExactRepeat           Signal = "exact_repeat"
	VerifiedDocument      Signal = "verified_document"
	Document              Signal = "document"
	DisputedDocument      Signal = "disputed_document"
	DocumentFromElsewhere Signal = "document_other_country"
	VerifiedContact       Signal = "verified_contact"
	BrowserAndContact     Signal = "browser_and_contact"
	Email                 Signal = "email"
	// SharedContact is one contact held by two people, with nothing to show that they are one.
	SharedContact    Signal = "shared_contact"
	NinthDigit       Signal = "ninth_digit"
	NameAndBirthDate Signal = "name_and_birth_date"
	// Ambiguous is a submission that fits two people equally well.
	Ambiguous Signal = "ambiguous_submission"
)

// Crowd is how many people or browsers may share a contact before it stops saying who somebody is.
const Crowd = 10

// Reach counts who has given a contact. Counting may stop past [Crowd].
type Reach struct{ People, Leads int }

// Evidence is the strongest signal that points to a person.
type Evidence struct {
	Person     uuid.UUID
	Signal     Signal
	Confidence float64
	// On is the kind of value that the signal rests on.
	On    pii.Kind
	Names names.Verdict
}

// compare puts the stronger first. Between equal signals, a name that agrees beats one that is missing.
func (e Evidence) compare(other Evidence) int {
	return cmp.Or(cmp.Compare(other.Confidence, e.Confidence), cmp.Compare(other.Names, e.Names))
}

// pair is two profiles being compared.
type pair struct {
	Matcher

	names       names.Verdict
	sameBrowser bool
	inReview    bool
}

// Weigh never adds signals up: a family's e-mail plus its phone is still a family.
func (m Matcher) Weigh(subject, other Profile) Evidence {
	p := pair{
		Matcher:     m,
		names:       subject.compareNames(other),
		sameBrowser: subject.sharesBrowserWith(other),
		inReview:    slices.Contains(subject.InReview, other.ID),
	}
	best := Evidence{Person: other.ID, Signal: NoSignal, Names: p.names}
	for _, a := range subject.Claims {
		for _, b := range other.Claims {
			// Between equals, a document tells a reviewer more than a contact does.
			if signal, confidence := p.weigh(
				a,
				b,
			); confidence > best.Confidence ||
				confidence > 0 && confidence == best.Confidence && a.IsDocument() {
				best.Signal, best.Confidence, best.On = signal, confidence, a.Kind
			}
		}
	}
	return best
}

func (p pair) weigh(a, b Claim) (Signal, float64) {
	switch {
	case a.Twin == b.Hash && p.Reach[b.Hash].People <= Crowd:
		return NinthDigit, p.Weights[PhoneNinthDigit]
	case a.Hash != b.Hash || a.Disputed && b.Disputed:
	case a.IsDocument():
		return p.document(a, b)
	case a.IsContact() && p.Reach[a.Hash].People <= Crowd:
		return p.contact(a, b)
	case a.Kind == pii.BirthDate && p.names == names.Agree && !a.Disputed && !b.Disputed:
		return NameAndBirthDate, p.Weights[SameNameAndBirth]
	}
	return NoSignal, 0
}

func (p pair) document(a, b Claim) (Signal, float64) {
	switch {
	case a.Country != b.Country || a.Country == "": // a passport's number is unique only within its country
		return DocumentFromElsewhere, p.Weights[DocumentOtherCountry]
	case a.Disputed || b.Disputed:
		return DisputedDocument, p.Weights[DocumentDisputed]
	case a.Mode == sealing.VerifiedTransaction: // then a different name means that the name is wrong
		return VerifiedDocument, p.Weights[DocumentVerified]
	case p.names == names.Conflict:
		return DisputedDocument, p.Weights[DocumentDisputed]
	}
	return Document, p.Weights[DocumentDeclared]
}

func (p pair) contact(a, b Claim) (Signal, float64) {
	signal, confidence := p.declared(a)
	verified := 0.0
	// A checkout proves a payment, and takes whatever contact is typed: it may be the family's.
	usedTwice := a.Mode == sealing.VerifiedPossession && b.Mode == sealing.VerifiedPossession
	switch agree := p.names == names.Agree; {
	case usedTwice: // only one person at a time is bound to a contact by using it
		verified = p.Weights[ContactVerifiedTwice]
	case a.verified() && b.verified() && (agree || p.partialNameSuffices(a)):
		verified = p.Weights[ContactVerifiedTwice]
	case a.Kind == pii.Phone && (a.verified() || b.verified()) && agree:
		verified = p.Weights[PhoneVerifiedOnce]
	case a.Kind == pii.Phone && (a.verified() || b.verified()): // a mother on WhatsApp is not her child
		verified = p.Weights[PhoneVerifiedOnceWeak]
	}
	if verified -= (verified - confidence) * max(p.decay(a), p.decay(b)); verified > confidence {
		signal, confidence = VerifiedContact, verified
	}
	if p.sameBrowser && p.names == names.Agree && p.Weights[SameBrowser] > confidence {
		signal, confidence = BrowserAndContact, p.Weights[SameBrowser]
	}
	if confidence < p.Weights[Threshold] {
		signal = SharedContact
	}
	return signal, confidence
}

// declared weighs a contact as if nobody had verified it.
func (p pair) declared(contact Claim) (Signal, float64) {
	fewBrowsers := p.Reach[contact.Hash].Leads <= Crowd
	switch {
	case contact.Kind == pii.Phone && p.names == names.Agree:
		return SharedContact, p.Weights[PhoneDeclared]
	case contact.Kind == pii.Phone:
		return SharedContact, p.Weights[PhoneDeclaredWeak]
	case p.names == names.Agree || p.partialNameSuffices(contact) && fewBrowsers:
		return Email, p.Weights[EmailDeclared]
	}
	return SharedContact, p.Weights[EmailWeak]
}

// partialNameSuffices reports whether a contact can join the two although a name is missing or partial. It can only
// while the contact has one holder. A pair that is already in review stays there even if the other holders are
// erased, since that does not make their forms anybody else's.
func (p pair) partialNameSuffices(contact Claim) bool {
	return p.names == names.Partial && p.Reach[contact.Hash].People <= 1 && !p.inReview
}

// decay is how much of a verification has worn off, from 0 to 1. Numbers change hands.
func (p pair) decay(c Claim) float64 {
	days := p.Now.Sub(c.At).Hours()/24 - p.Weights[DecayAfterDays]
	if !c.verified() || days <= 0 {
		return 0
	}
	return min(days/p.Weights[DecayDays], 1)
}
