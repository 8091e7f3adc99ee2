package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// maxOfAKind bounds the contacts and the disputed values that are compared, for a person with more than any real one.
const maxOfAKind = 50

// neverMatched are the kinds of value that say nothing of who somebody is.
var neverMatched = []pii.Kind{pii.RG, pii.CNPJ, pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}

// relationsQuery returns, for each of ?people, their browsers, those whom an operator has told apart from them, and
// those with whom they wait for review over a shared contact.
const relationsQuery = `
	SELECT id,
		ARRAY(SELECT DISTINCT lead_id FROM submissions WHERE person_id = p.id) AS leads,
		kept_apart_from(id) AS apart,
		ARRAY(
			SELECT CASE WHEN person_a = p.id THEN person_b ELSE person_a END
			FROM merge_candidates
			WHERE (person_a = p.id OR person_b = p.id) AND status = 'pending' AND signal = ?shared_contact
		) AS in_review
	FROM people p
	WHERE id = ANY (?people)
	ORDER BY id`

// distinctClaimsTable holds the latest row of each distinct value that ?people can be matched on. The column nth
// numbers a person's values of one kind, oldest first.
const distinctClaimsTable = `(
	SELECT *, row_number() OVER (PARTITION BY person_id, kind, is_disputed ORDER BY id) AS nth
	FROM (
		SELECT DISTINCT ON (person_id, value_hash, country, acquisition_mode, is_disputed) *
		FROM attributes
		WHERE person_id = ANY (?people) AND is_claim AND kind NOT IN (?never_matched)
		ORDER BY person_id, value_hash, country, acquisition_mode, is_disputed, bound_at DESC
	) latest
) AS attribute`

// loadProfiles returns all that the matcher needs to know of each person, in order of id.
func (e *Editor) loadProfiles(ctx context.Context, people ...uuid.UUID) ([]matching.Profile, error) {
	if len(people) == 0 {
		return nil, nil
	}
	var rows []struct {
		ID       uuid.UUID
		Leads    []uuid.UUID `bun:",array"`
		Apart    []uuid.UUID `bun:",array"`
		InReview []uuid.UUID `bun:",array"`
	}
	args := postgres.Args{"people": idArray(people), "shared_contact": matching.SharedContact}
	if err := e.NewRaw(relationsQuery, args).Scan(ctx, &rows); err != nil {
		return nil, fmt.Errorf("load people's browsers and candidates: %w", err)
	}
	attributes, err := e.loadDistinctClaims(ctx, people)
	if err != nil {
		return nil, err
	}

	profiles := make([]matching.Profile, len(rows))
	for i, row := range rows {
		profile, err := e.buildProfile(row.ID, attributes[row.ID], row.Leads...)
		if err != nil {
			return nil, err
		}
		profile.Apart = row.Apart
		profile.InReview = row.InReview
		profiles[i] = profile
	}
	return profiles, nil
}

// loadProfile is [Editor.loadProfiles] for one person, who must exist.
func (e *Editor) loadProfile(ctx context.Context, person uuid.UUID) (matching.Profile, error) {
	profiles, err := e.loadProfiles(ctx, person)
	if err != nil {
		return matching.Profile{}, err
	}
	return profiles[0], nil
}

// loadDistinctClaims returns the values on which each person is matched, newest first.
func (e *Editor) loadDistinctClaims(ctx context.Context, people []uuid.UUID) (map[uuid.UUID][]vault.Attribute, error) {
	var attributes []vault.Attribute
	args := postgres.Args{"people": idArray(people), "never_matched": bun.List(neverMatched)}
	err := e.NewSelect().Model(&attributes).
		ModelTableExpr(distinctClaimsTable, args).
		Where("nth <= ? OR (kind NOT IN ('email', 'phone') AND NOT is_disputed)", maxOfAKind).
		Order("id DESC").
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load people's values: %w", err)
	}
	byPerson := map[uuid.UUID][]vault.Attribute{}
	for _, attribute := range attributes {
		byPerson[attribute.PersonID] = append(byPerson[attribute.PersonID], attribute)
	}
	return byPerson, nil
}

// loadAttributes returns every stored value of a person, fit to match on or not.
func (e *Editor) loadAttributes(ctx context.Context, person uuid.UUID) ([]vault.Attribute, error) {
	var attributes []vault.Attribute
	if err := e.NewSelect().Model(&attributes).Where("person_id = ?", person).Scan(ctx); err != nil {
		return nil, fmt.Errorf("load a person's attributes: %w", err)
	}
	return attributes, nil
}

// buildProfile leaves out the values that are unfit to match on. It decrypts only names and phones.
func (e *Editor) buildProfile(
	person uuid.UUID, attributes []vault.Attribute, leads ...uuid.UUID,
) (matching.Profile, error) {
	profile := matching.Profile{ID: person, Leads: leads}
	for _, attribute := range attributes {
		if !attribute.IsClaim() || attribute.Kind.OfGuardian() {
			continue
		}
		if !attribute.Kind.IsOwnName() {
			claim, err := e.buildClaim(attribute)
			if err != nil {
				return matching.Profile{}, err
			}
			profile.Claims = append(profile.Claims, claim)
			continue
		}

		name, err := e.store.Vault.Read(attribute)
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

func (e *Editor) buildClaim(attribute vault.Attribute) (matching.Claim, error) {
	claim := matching.Claim{
		Trait:    traitOf(attribute),
		Mode:     attribute.AcquisitionMode,
		At:       attribute.BoundAt,
		Disputed: attribute.IsDisputed,
	}
	if attribute.Kind != pii.Phone {
		return claim, nil
	}
	phone, err := e.store.Vault.Read(attribute)
	if err != nil {
		return matching.Claim{}, err
	}
	if twin := identifier.Twin(phone); twin != "" {
		claim.Twin = string(e.store.Vault.Hash(e.Tenant, pii.Phone, twin))
	}
	return claim, nil
}

// buildSubmissionProfiles returns what each submission says on its own, by the submission's id.
func (e *Editor) buildSubmissionProfiles(attributes []vault.Attribute) (map[uuid.UUID]matching.Profile, error) {
	bySubmission := map[uuid.UUID][]vault.Attribute{}
	for _, attribute := range attributes {
		bySubmission[attribute.SubmissionID] = append(bySubmission[attribute.SubmissionID], attribute)
	}
	profiles := make(map[uuid.UUID]matching.Profile, len(bySubmission))
	for id, own := range bySubmission {
		profile, err := e.buildProfile(uuid.Nil, own)
		if err != nil {
			return nil, err
		}
		profiles[id] = profile
	}
	return profiles, nil
}

func traitOf(attribute vault.Attribute) matching.Trait {
	return matching.Trait{Kind: attribute.Kind, Hash: string(attribute.ValueHash), Country: attribute.Country}
}
