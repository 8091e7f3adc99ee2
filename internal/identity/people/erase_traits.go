package people

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/names"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
)

// erasedPerson is what is kept of an erased person for a while, as keyed hashes. It serves to recognise a submission of
// theirs that was received before the erasure and reaches identity after it. Each such submission adds another row.
type erasedPerson struct {
	bun.BaseModel `bun:"erased_traits"`

	ID        uuid.UUID
	TenantID  uuid.UUID
	PersonID  uuid.UUID
	ErasureID uuid.UUID
	ErasedAt  time.Time
	Traits    erasedTraits `bun:"type:jsonb"`
}

// erasedTraits is a [matching.Profile] with nothing in clear. It is stored as JSON, so its field names must not change.
type erasedTraits struct {
	Names       []names.Hashed
	SocialNames []names.Hashed
	// Claims have their hashes in hexadecimal.
	Claims []matching.Claim
	Leads  []uuid.UUID
	Apart  []uuid.UUID
	Forms  []erasedForm
}

// erasedForm is enough of a submission to recognise an exact repeat of it.
type erasedForm struct {
	LeadID      uuid.UUID
	Fingerprint []byte
}

// rememberErased stores the traits of a person whom the current command is about to erase.
func (e *Editor) rememberErased(ctx context.Context, person uuid.UUID) error {
	profile, err := e.loadProfile(ctx, person)
	if err != nil {
		return err
	}
	var forms []erasedForm
	err = e.NewRaw(`SELECT DISTINCT lead_id, fingerprint FROM submissions WHERE person_id = ?`, person).
		Scan(ctx, &forms)
	if err != nil {
		return fmt.Errorf("load the person's fingerprints: %w", err)
	}
	return e.storeErased(ctx, erasedPerson{
		PersonID:  person,
		ErasureID: e.commandID,
		ErasedAt:  time.Now(),
		Traits:    e.hashTraits(profile, forms...),
	})
}

// storeErased stores the row under a new id.
func (e *Editor) storeErased(ctx context.Context, row erasedPerson) error {
	row.ID = ids.New()
	row.TenantID = e.Tenant
	if _, err := e.NewInsert().Model(&row).Exec(ctx); err != nil {
		return fmt.Errorf("store the erased person's hashes: %w", err)
	}
	return nil
}

func (e *Editor) loadErasedSince(ctx context.Context, since time.Time) ([]erasedPerson, error) {
	var erased []erasedPerson
	if err := e.NewSelect().Model(&erased).Where("erased_at >= ?", since).Order("id").Scan(ctx); err != nil {
		return nil, fmt.Errorf("load recently erased people: %w", err)
	}
	return erased, nil
}

func (e *Editor) hashTraits(profile matching.Profile, forms ...erasedForm) erasedTraits {
	traits := erasedTraits{Leads: profile.Leads, Apart: profile.Apart, Forms: forms}
	for _, name := range profile.Names {
		traits.Names = append(traits.Names, names.Hash(name, e.hashWord))
	}
	for _, name := range profile.SocialNames {
		traits.SocialNames = append(traits.SocialNames, names.Hash(name, e.hashWord))
	}
	for _, claim := range profile.Claims {
		claim.Hash = hex.EncodeToString([]byte(claim.Hash))
		claim.Twin = ""
		traits.Claims = append(traits.Claims, claim)
	}
	return traits
}

func (e *Editor) hashWord(word string) string {
	const keptBytes = 12
	return hex.EncodeToString(e.store.Vault.Hash(e.Tenant, "erased word", pii.Text(word))[:keptBytes])
}

// erasedProfiles returns one profile for each erased person. Their names are recovered just far enough to be compared
// with those of the subject and of the similar people.
func (e *Editor) erasedProfiles(
	erased []erasedPerson, subject matching.Profile, similar []matching.Profile,
) []matching.Profile {
	knownNames := slices.Clone(subject.Names)
	for _, person := range similar {
		knownNames = append(knownNames, person.Names...)
	}
	dictionary := names.NewDictionary(knownNames, e.hashWord)

	var profiles []matching.Profile
	for _, row := range erased {
		i := slices.IndexFunc(profiles, func(profile matching.Profile) bool { return profile.ID == row.PersonID })
		if i < 0 {
			i = len(profiles)
			profiles = append(profiles, matching.Profile{ID: row.PersonID})
		}
		row.Traits.addTo(&profiles[i], dictionary)
	}
	return profiles
}

func (t erasedTraits) addTo(profile *matching.Profile, dictionary names.Dictionary) {
	profile.Leads = append(profile.Leads, t.Leads...)
	profile.Apart = append(profile.Apart, t.Apart...)
	for _, name := range t.Names {
		profile.Names = append(profile.Names, dictionary.Recover(name))
	}
	for _, name := range t.SocialNames {
		profile.SocialNames = append(profile.SocialNames, dictionary.Recover(name))
	}
	for _, claim := range t.Claims {
		hash, _ := hex.DecodeString(claim.Hash) // It cannot fail, since hashTraits wrote it.
		claim.Hash = string(hash)
		profile.Claims = append(profile.Claims, claim)
	}
}
