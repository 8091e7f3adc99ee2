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

// The signals. Their values are stored, and shown to operators.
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
	// NearMiss is one birth date, with names that are close but do not agree. It counts only if no other signal does.
	NearMiss Signal = "similar_name_and_birth_date"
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

// Weigh returns the strongest signal between two profiles. It never adds signals up, because a family's e-mail plus its
// phone is still a family.
func (m Matcher) Weigh(subject, other Profile) Evidence {
	profiles := pair{
		Matcher:     m,
		names:       subject.compareNames(other),
		sameBrowser: subject.sharesBrowserWith(other),
		inReview:    slices.Contains(subject.InReview, other.ID),
	}
	best := Evidence{Person: other.ID, Signal: NoSignal, Names: profiles.names}
	for _, ours := range subject.Claims {
		for _, theirs := range other.Claims {
			signal, confidence := profiles.weighClaims(ours, theirs)
			// Between equals, a document tells a reviewer more than a contact does.
			winsTie := confidence > 0 && confidence == best.Confidence && ours.IsDocument()
			if confidence > best.Confidence || winsTie {
				best.Signal = signal
				best.Confidence = confidence
				best.On = ours.Kind
			}
		}
	}
	if best.Signal == NoSignal && m.nearMissConfidence() > 0 && m.isNearMiss(subject, other) {
		best.Signal = NearMiss
		best.Confidence = m.nearMissConfidence()
		best.On = pii.BirthDate
	}
	return best
}

// weighClaims returns what one claim of each profile says about their being one person.
func (p pair) weighClaims(ours, theirs Claim) (Signal, float64) {
	isCrowded := p.Reach[theirs.Hash].People > Crowd
	if ours.Twin == theirs.Hash && !isCrowded {
		return NinthDigit, p.Weights[PhoneNinthDigit]
	}
	if ours.Hash != theirs.Hash || (ours.Disputed && theirs.Disputed) {
		return NoSignal, 0
	}

	switch {
	case ours.IsDocument():
		return p.weighDocument(ours, theirs)
	case ours.IsContact() && !isCrowded:
		return p.weighContact(ours, theirs)
	case ours.Kind == pii.BirthDate && p.names == names.Agree && !ours.Disputed && !theirs.Disputed:
		return NameAndBirthDate, p.Weights[SameNameAndBirth]
	default:
		return NoSignal, 0
	}
}

// weighDocument weighs a document number that both have given.
func (p pair) weighDocument(ours, theirs Claim) (Signal, float64) {
	switch {
	case ours.Country != theirs.Country || ours.Country == "": // A passport's number is unique only within its country.
		return DocumentFromElsewhere, p.Weights[DocumentOtherCountry]
	case ours.Disputed || theirs.Disputed:
		return DisputedDocument, p.Weights[DocumentDisputed]
	case ours.Mode == sealing.VerifiedTransaction: // A different name then means that the name is wrong.
		return VerifiedDocument, p.Weights[DocumentVerified]
	case p.names == names.Conflict:
		return DisputedDocument, p.Weights[DocumentDisputed]
	default:
		return Document, p.Weights[DocumentDeclared]
	}
}

// weighContact weighs a contact that both have given. It takes the best of three readings: as declared, as verified,
// and together with a browser that both have used.
func (p pair) weighContact(ours, theirs Claim) (Signal, float64) {
	signal, confidence := p.weighDeclared(ours)

	decay := max(p.decay(ours), p.decay(theirs))
	verified := decayToward(confidence, p.weighVerified(ours, theirs), decay)
	if verified > confidence {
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

// weighDeclared weighs a contact as if nobody had verified it. A WhatsApp id stands for a phone, and weighs as one.
func (p pair) weighDeclared(contact Claim) (Signal, float64) {
	fewBrowsers := p.Reach[contact.Hash].Leads <= Crowd
	switch {
	case contact.Kind != pii.Email && p.names == names.Agree:
		return SharedContact, p.Weights[PhoneDeclared]
	case contact.Kind != pii.Email:
		return SharedContact, p.Weights[PhoneDeclaredWeak]
	case p.names == names.Agree || (p.partialNameSuffices(contact) && fewBrowsers):
		return Email, p.Weights[EmailDeclared]
	default:
		return SharedContact, p.Weights[EmailWeak]
	}
}

// weighVerified returns the confidence that fresh verification gives a contact, or 0 if it gives none.
func (p pair) weighVerified(ours, theirs Claim) float64 {
	bothUsedIt := ours.Mode == sealing.VerifiedPossession && theirs.Mode == sealing.VerifiedPossession
	bothVerified := ours.verified() && theirs.verified()
	isVerifiedPhone := ours.Kind == pii.Phone && (ours.verified() || theirs.verified())
	namesAgree := p.names == names.Agree

	switch {
	case bothUsedIt:
		// Only one person at a time is bound to a contact by using it.
		return p.Weights[ContactVerifiedTwice]
	case bothVerified && (namesAgree || p.partialNameSuffices(ours)):
		// Names matter here, because a checkout proves only a payment. It takes any contact, which may be the family's.
		return p.Weights[ContactVerifiedTwice]
	case isVerifiedPhone && namesAgree:
		return p.Weights[PhoneVerifiedOnce]
	case isVerifiedPhone:
		// A mother on WhatsApp is not her child.
		return p.Weights[PhoneVerifiedOnceWeak]
	default:
		return 0
	}
}

// partialNameSuffices reports whether a contact can join the two although a name is missing or partial. It can only
// while the contact has one holder. A pair that is already in review stays there even if the other holders are
// erased, since that does not make their forms anybody else's.
func (p pair) partialNameSuffices(contact Claim) bool {
	return p.names == names.Partial && p.Reach[contact.Hash].People <= 1 && !p.inReview
}

// decay returns how much of a verification has worn off, from 0 to 1. It wears off because numbers change hands.
func (p pair) decay(claim Claim) float64 {
	days := p.Now.Sub(claim.At).Hours()/24 - p.Weights[DecayAfterDays]
	if !claim.verified() || days <= 0 {
		return 0
	}
	return min(days/p.Weights[DecayDays], 1)
}

// decayToward returns the verified confidence at a decay of 0, the declared one at 1, and a straight line in between.
func decayToward(declared, verified, decay float64) float64 {
	return verified - (verified-declared)*decay
}
