package matching

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Trait is a valid value other than a name. Its hash is all that is needed to compare it.
type Trait struct {
	Kind    pii.Kind
	Hash    string
	Country string
}

// IsDocument reports whether only one person can hold the trait. An RG can
// repeat between states, and a CNPJ is a company's.
func (t Trait) IsDocument() bool {
	return t.Kind == pii.CPF || t.Kind == pii.SSN || t.Kind == pii.Passport
}

// IsContact reports whether the trait is a way to reach somebody.
func (t Trait) IsContact() bool { return t.Kind.IsContact() }

// Contradicts reports whether one person cannot have both traits.
func (t Trait) Contradicts(other Trait) bool {
	onlyOneEach := t.IsDocument() || t.Kind == pii.BirthDate
	return onlyOneEach && t.Kind == other.Kind && t.Country == other.Country && t.Hash != other.Hash
}

// Claim is a trait as somebody gave it.
type Claim struct {
	Trait

	Mode sealing.Mode
	// At is when it was last given in that mode.
	At time.Time
	// Twin is the hash of the same Brazilian mobile with or without its ninth digit, if there is one.
	Twin string
	// Disputed means that it is somebody else's, or that its own submission contradicts it.
	Disputed bool
}

func (c Claim) verified() bool { return c.Mode != sealing.Declared }

// Profile is what a submission says, or all that is known of a person. It holds nothing of their guardian's.
type Profile struct {
	// ID is zero for a submission that has no person yet.
	ID    uuid.UUID
	Names []pii.Text
	// SocialNames are those of the names that were given as a social name.
	SocialNames []pii.Text
	Claims      []Claim
	// Leads are the browsers that it came from.
	Leads []uuid.UUID
	// Apart are the people whom an operator has said that this one is not.
	Apart []uuid.UUID
	// InReview are the people with whom this one waits in the merge queue because they share a contact.
	InReview []uuid.UUID
}

// HasFullName reports whether any of the names is more than one word, or than an initial and a surname.
func (p Profile) HasFullName() bool { return slices.ContainsFunc(p.Names, names.IsFull) }

// Vetoes reports whether the profiles cannot be one person's, whatever else they share.
func (p Profile) Vetoes(other Profile) bool {
	return slices.ContainsFunc(p.Claims, func(c Claim) bool { return !c.Disputed && other.contradicts(c.Trait) })
}

// Excludes reports whether nothing but an operator's word can make the two one.
func (p Profile) Excludes(other Profile) bool {
	return p.Vetoes(other) || p.rejects(other) || p.compareNames(other) == names.Conflict
}

// compareNames lets either of a person's names, civil or social, stand for both. It does not for two people who are
// already in review: they may be siblings, and a form that gives one the other's name must not decide that.
func (p Profile) compareNames(other Profile) names.Verdict {
	if slices.Contains(p.InReview, other.ID) || slices.Contains(other.InReview, p.ID) {
		return names.CompareAll(p.Names, other.Names)
	}
	aliases := slices.Concat(names.Aliases(p.Names, p.SocialNames), names.Aliases(other.Names, other.SocialNames))
	return names.CompareAll(p.Names, other.Names, aliases...)
}

// rejects reports whether an operator has said that the two are different people.
func (p Profile) rejects(other Profile) bool {
	return slices.Contains(p.Apart, other.ID) || slices.Contains(other.Apart, p.ID)
}

func (p Profile) holds(trait Trait) bool {
	return slices.ContainsFunc(p.Claims, func(c Claim) bool { return !c.Disputed && c.Trait == trait })
}

func (p Profile) sharesBrowserWith(other Profile) bool {
	return slices.ContainsFunc(p.Leads, func(lead uuid.UUID) bool { return slices.Contains(other.Leads, lead) })
}

func (p Profile) contradicts(trait Trait) bool {
	return slices.ContainsFunc(p.Claims, func(c Claim) bool { return !c.Disputed && c.Contradicts(trait) })
}

// withDisputed returns a copy of the profile, with the claims that pass a test marked as disputed.
func (p Profile) withDisputed(test func(Claim) bool) Profile {
	claims := slices.Clone(p.Claims)
	for i, claim := range claims {
		claims[i].Disputed = claim.Disputed || test(claim)
	}
	p.Claims = claims
	return p
}

// Add gives the profile what a submission from this lead says.
func (p *Profile) Add(submission Profile, lead uuid.UUID) {
	p.Names = append(p.Names, submission.Names...)
	p.SocialNames = append(p.SocialNames, submission.SocialNames...)
	p.Claims = append(p.Claims, submission.Claims...)
	p.Leads = append(p.Leads, lead)
}
