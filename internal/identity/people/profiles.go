package people

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

const (
	// maxLookups bounds the search for a person with more values than any real one has. The newest are used.
	maxLookups = 100
	// maxOfAKind bounds the contacts, and the disputed values, that are compared for such a person.
	maxOfAKind = 50
	// maxNamesakes bounds those found by a word of the name and the birth date.
	maxNamesakes = 50
)

// neverMatched are the kinds that say nothing of who somebody is.
var neverMatched = []pii.Kind{pii.RG, pii.CNPJ, pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}

// profileOf leaves out what is unfit to match on. It decrypts only names and phones.
func (l *Ledger) profileOf(id uuid.UUID, attributes []vault.Attribute, leads ...uuid.UUID) (matching.Profile, error) {
	profile := matching.Profile{ID: id, Leads: leads}
	for _, attribute := range attributes {
		if !attribute.IsClaim() || attribute.Kind.OfGuardian() {
			continue
		}
		claim := matching.Claim{
			Trait:    traitOf(attribute),
			Mode:     attribute.AcquisitionMode,
			At:       attribute.BoundAt,
			Disputed: attribute.IsDisputed,
		}
		if attribute.Kind.IsOwnName() || attribute.Kind == pii.Phone {
			value, err := l.store.Vault.Read(attribute)
			if err != nil {
				return profile, err
			}
			if attribute.Kind == pii.SocialName {
				profile.SocialNames = append(profile.SocialNames, value)
			}
			if attribute.Kind.IsOwnName() {
				profile.Names = append(profile.Names, value)
				continue
			}
			if twin := identifier.Twin(value); twin != "" {
				claim.Twin = string(l.store.Vault.Hash(l.Tenant, pii.Phone, twin))
			}
		}
		profile.Claims = append(profile.Claims, claim)
	}
	return profile, nil
}

func traitOf(attribute vault.Attribute) matching.Trait {
	return matching.Trait{Kind: attribute.Kind, Hash: string(attribute.ValueHash), Country: attribute.Country}
}

// profiles returns all that is known of each person, in order of id.
func (l *Ledger) profiles(ctx context.Context, people ...uuid.UUID) ([]matching.Profile, error) {
	if len(people) == 0 {
		return nil, nil
	}
	var rows []struct {
		ID       uuid.UUID
		Leads    []uuid.UUID `bun:",array"`
		Apart    []uuid.UUID `bun:",array"`
		InReview []uuid.UUID `bun:",array"`
	}
	err := l.NewRaw(`
		SELECT id, ARRAY(SELECT DISTINCT lead_id FROM submissions WHERE person_id = p.id) AS leads, kept_apart_from(id) AS apart,
			ARRAY(
				SELECT CASE WHEN person_a = p.id THEN person_b ELSE person_a END FROM merge_candidates
				WHERE (person_a = p.id OR person_b = p.id) AND status = 'pending' AND signal = ?
			) AS in_review
		FROM people p WHERE id IN (?) ORDER BY id`, matching.SharedContact, bun.List(people)).Scan(ctx, &rows)
	if err != nil {
		return nil, err
	}

	var attributes []vault.Attribute
	const each = "person_id, value_hash, country, acquisition_mode, is_disputed"
	latest := l.NewSelect().Table("attributes").DistinctOn(each).
		Where("person_id IN (?) AND is_claim AND kind NOT IN (?)", bun.List(people), bun.List(neverMatched)).
		OrderExpr(each + ", bound_at DESC")
	err = l.NewSelect().Model(&attributes).
		ModelTableExpr("(SELECT *, row_number() OVER (PARTITION BY person_id, kind, is_disputed ORDER BY id) AS nth FROM (?) latest) AS attribute", latest).
		Where("nth <= ? OR kind NOT IN (?, ?) AND NOT is_disputed", maxOfAKind, pii.Email, pii.Phone).
		Order("id DESC").Scan(ctx)
	if err != nil {
		return nil, err
	}
	byPerson := map[uuid.UUID][]vault.Attribute{}
	for _, attribute := range attributes {
		byPerson[attribute.PersonID] = append(byPerson[attribute.PersonID], attribute)
	}

	profiles := make([]matching.Profile, len(rows))
	for i, row := range rows {
		if profiles[i], err = l.profileOf(row.ID, byPerson[row.ID], row.Leads...); err != nil {
			return nil, err
		}
		profiles[i].Apart = row.Apart
		profiles[i].InReview = row.InReview
	}
	return profiles, nil
}

func (l *Ledger) profile(ctx context.Context, person uuid.UUID) (matching.Profile, error) {
	found, err := l.profiles(ctx, person)
	if err != nil {
		return matching.Profile{}, err
	}
	return found[0], nil
}

// neighbours returns everybody else who has something in common with the
// subject, and a matcher that knows how widely each of its contacts is held.
func (l *Ledger) neighbours(
	ctx context.Context,
	subject matching.Profile,
	also ...uuid.UUID,
) (matching.Matcher, []matching.Profile, error) {
	values, namesakes := l.lookups(subject)
	var holdings []struct {
		Hash               []byte
		Holders, Disputers []uuid.UUID `bun:",array"`
		Leads              int
	}
	err := l.NewRaw(`
		SELECT hash,
			ARRAY(SELECT DISTINCT person_id FROM attributes WHERE value_hash = hash AND is_claim AND NOT is_disputed AND person_id <> ?1 LIMIT ?2) AS holders,
			ARRAY(SELECT DISTINCT person_id FROM attributes WHERE value_hash = hash AND is_claim AND is_disputed AND person_id <> ?1 LIMIT ?2) AS disputers,
			(SELECT count(*) FROM (
				SELECT DISTINCT s.lead_id FROM attributes a JOIN submissions s ON s.id = a.submission_id WHERE a.value_hash = hash AND a.is_claim LIMIT ?2
			) leads) AS leads
		FROM unnest(?0::bytea[]) AS hash`, pgdialect.Array(values), subject.ID, matching.Crowd+1).Scan(ctx, &holdings)
	if err != nil {
		return matching.Matcher{}, nil, err
	}

	var found []uuid.UUID
	if len(namesakes) > 0 {
		err := l.NewRaw(`
			SELECT a.person_id FROM name_keys k JOIN attributes a ON a.id = k.attribute_id
			WHERE k.hash = ANY (?::bytea[]) AND a.is_claim AND a.person_id <> ?
			GROUP BY a.person_id ORDER BY count(DISTINCT k.hash) DESC, a.person_id LIMIT ?`,
			pgdialect.Array(namesakes), subject.ID, maxNamesakes).Scan(ctx, &found)
		if err != nil {
			return matching.Matcher{}, nil, err
		}
	}
	reach := map[string]matching.Reach{}
	for _, h := range holdings {
		reach[string(h.Hash)] = matching.Reach{People: len(h.Holders), Leads: h.Leads}
		found = slices.Concat(found, h.Holders, h.Disputers)
	}
	profiles, err := l.profiles(ctx, slices.Concat(found, also)...)
	return l.matcher(reach), profiles, err
}

// lookups returns the hashes of the values to look for, and of the subject's names with their birth date.
func (l *Ledger) lookups(subject matching.Profile) (values, namesakes [][]byte) {
	seen := map[string]bool{}
	for _, claim := range subject.Claims[:min(len(subject.Claims), maxLookups)] {
		if claim.IsContact() || claim.IsDocument() {
			seen[claim.Hash], seen[claim.Twin] = true, true
		} else if claim.Kind == pii.BirthDate && !claim.Disputed {
			for _, name := range subject.Names[:min(len(subject.Names), maxLookups)] {
				namesakes = append(namesakes, l.store.Vault.NameKeys(l.Tenant, name, []byte(claim.Hash))...)
			}
		}
	}
	delete(seen, "")
	values = [][]byte{}
	for hash := range seen {
		values = append(values, []byte(hash))
	}
	return values, namesakes
}
