package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// LoadAttributes returns every stored value of a person, fit to match on or not.
func (e *Editor) LoadAttributes(ctx context.Context, person uuid.UUID) ([]vault.Attribute, error) {
	var attributes []vault.Attribute
	if err := e.NewSelect().Model(&attributes).Where("person_id = ?", person).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load a person's attributes: %w", err)
	}
	return attributes, nil
}

// BuildProfile leaves out the values that are unfit to match on. It decrypts only names and phones.
func BuildProfile(
	keys vault.Vault, person uuid.UUID, attributes []vault.Attribute, leads ...uuid.UUID,
) (matching.Profile, error) {
	profile := matching.Profile{ID: person, Leads: leads}
	for _, attribute := range attributes {
		if !attribute.IsClaim() || attribute.Kind.OfGuardian() {
			continue
		}
		if !attribute.Kind.IsOwnName() {
			claim, err := buildClaim(keys, attribute)
			if err != nil {
				return matching.Profile{}, err
			}
			profile.Claims = append(profile.Claims, claim)
			continue
		}

		name, err := keys.Read(attribute)
		if err != nil {
			return matching.Profile{}, err
		}
		profile.Names = append(profile.Names, name)
		if attribute.Kind == pii.SocialName {
			profile.SocialNames = append(profile.SocialNames, name)
		}
	}
	return profile, nil
}

func buildClaim(keys vault.Vault, attribute vault.Attribute) (matching.Claim, error) {
	claim := matching.Claim{
		Trait:    TraitOf(attribute),
		Mode:     attribute.AcquisitionMode,
		At:       attribute.BoundAt,
		Disputed: attribute.IsDisputed,
	}
	if attribute.Kind != pii.Phone {
		return claim, nil
	}
	phone, err := keys.Read(attribute)
	if err != nil {
		return matching.Claim{}, err
	}
	if twin := identifier.Twin(phone); twin != "" {
		claim.Twin = string(keys.Hash(attribute.TenantID, pii.Phone, twin))
	}
	return claim, nil
}

// BuildSubmissionProfiles returns what each submission says on its own, by the submission's id.
func (e *Editor) BuildSubmissionProfiles(attributes []vault.Attribute) (map[uuid.UUID]matching.Profile, error) {
	bySubmission := map[uuid.UUID][]vault.Attribute{}
	for _, attribute := range attributes {
		bySubmission[attribute.SubmissionID] = append(bySubmission[attribute.SubmissionID], attribute)
	}
	profiles := make(map[uuid.UUID]matching.Profile, len(bySubmission))
	for id, own := range bySubmission {
		profile, err := BuildProfile(e.Store.Vault, uuid.Nil, own)
		if err != nil {
			return nil, err
		}
		profiles[id] = profile
	}
	return profiles, nil
}

// TraitOf returns what the matcher compares of a stored value.
func TraitOf(attribute vault.Attribute) matching.Trait {
	return matching.Trait{Kind: attribute.Kind, Hash: string(attribute.ValueHash), Country: attribute.Country}
}
