package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/mergecandidate"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
)

// maxOfAKind bounds the contacts and the disputed values that are compared, for a person with more than any real one.
const maxOfAKind = 50

// neverMatched are the kinds of value that say nothing of who somebody is.
var neverMatched = []pii.Kind{
	pii.RG, pii.CNPJ, pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone, pii.WhatsAppUsername,
}

// valueHolders is who has given one value. Each list stops at [maxHolders].
type valueHolders struct {
	Hash    []byte
	Holders []uuid.UUID `bun:",array"`
	// Disputers gave it too, but it does not count as theirs.
	Disputers []uuid.UUID `bun:",array"`
	// Leads are the browsers that it has come from.
	Leads []uuid.UUID `bun:",array"`
}

// holdersQuery returns the [valueHolders] of each of ?hashes that anybody has given.
const holdersQuery = `
	SELECT hash,
		ARRAY(
			SELECT DISTINCT person_id FROM attributes
			WHERE tenant_id = ?tenant_id AND value_hash = hash AND is_claim AND is_disputed IS NOT TRUE
			ORDER BY person_id
			LIMIT ?limit
		) AS holders,
		ARRAY(
			SELECT DISTINCT person_id FROM attributes
			WHERE tenant_id = ?tenant_id AND value_hash = hash AND is_claim AND is_disputed
			ORDER BY person_id
			LIMIT ?limit
		) AS disputers,
		ARRAY(
			SELECT DISTINCT s.lead_id
			FROM attributes a
			JOIN submissions s ON (s.id, s.tenant_id) = (a.submission_id, a.tenant_id)
			WHERE a.tenant_id = ?tenant_id AND a.value_hash = hash AND a.is_claim
			LIMIT ?limit
		) AS leads
	FROM unnest(?hashes::bytea[]) AS hash,
		LATERAL (SELECT FROM attributes WHERE tenant_id = ?tenant_id AND value_hash = hash LIMIT 1) AS given`

// loadHolders reads the holders of those values that have not been looked up.
func (x *Index) loadHolders(ctx context.Context, hashes []string) error {
	var missing [][]byte
	for _, hash := range hashes {
		if x.values[hash] == nil {
			x.values[hash] = &valueHolders{}
			missing = append(missing, []byte(hash))
		}
	}
	if len(missing) == 0 {
		return nil
	}

	var values []*valueHolders
	args := postgres.Args{"tenant_id": x.editor.Tenant, "hashes": pgdialect.Array(missing), "limit": maxHolders}
	if err := x.editor.NewRaw(holdersQuery, args).Scan(ctx, &values); err != nil {
		return fmt.Errorf("find the holders of contacts and documents: %w", err)
	}
	for _, value := range values {
		x.values[string(value.Hash)] = value
	}
	return nil
}

// relationsQuery returns, for each of ?people, a summary of their submissions, and those whom an operator has told
// apart from them.
const relationsQuery = `
	SELECT p.id, sent.*,
		kept_apart_from(p.id) AS apart,
		(
			SELECT coalesce(bool_or(removed_by IS NOT NULL), false)
			FROM attributes
			WHERE tenant_id = p.tenant_id AND person_id = p.id
		) AS has_removed_values
	FROM people p,
		LATERAL (
			SELECT array_agg(DISTINCT lead_id) AS leads,
				count(*) AS submissions,
				coalesce(bool_and(has_full_name), true) AS all_have_full_name
			FROM submissions
			WHERE tenant_id = p.tenant_id AND person_id = p.id
		) sent
	WHERE p.tenant_id = ?tenant_id AND p.id = ANY (?people)`

// loadPeople reads those of the people who are not in the index.
func (x *Index) loadPeople(ctx context.Context, people []uuid.UUID) error {
	missing := slices.DeleteFunc(ids.Distinct(people), func(id uuid.UUID) bool { return x.people[id] != nil })
	if len(missing) == 0 {
		return nil
	}
	var rows []struct {
		ID               uuid.UUID
		Leads            []uuid.UUID `bun:",array"`
		Submissions      int
		AllHaveFullName  bool
		Apart            []uuid.UUID `bun:",array"`
		HasRemovedValues bool
	}
	args := postgres.Args{"tenant_id": x.editor.Tenant, "people": postgres.IDs(missing)}
	if err := x.editor.NewRaw(relationsQuery, args).Scan(ctx, &rows); err != nil {
		return fmt.Errorf("load people's browsers and rejections: %w", err)
	}
	claims, err := x.editor.loadDistinctClaims(ctx, missing)
	if err != nil {
		return err
	}
	candidates, err := x.editor.loadPendingCandidates(ctx, missing...)
	if err != nil {
		return err
	}
	pending := map[uuid.UUID][]mergecandidate.Candidate{}
	for _, candidate := range candidates {
		pending[candidate.PersonA] = append(pending[candidate.PersonA], candidate)
		pending[candidate.PersonB] = append(pending[candidate.PersonB], candidate)
	}

	for _, row := range rows {
		person := &indexedPerson{
			profile:          matching.Profile{ID: row.ID},
			claims:           claims[row.ID],
			pending:          pending[row.ID],
			submissions:      row.Submissions,
			allHaveFullName:  row.AllHaveFullName,
			hasRemovedValues: row.HasRemovedValues,
		}
		if err := person.buildProfile(x.editor.Store.Vault, row.Leads, row.Apart); err != nil {
			return err
		}
		x.people[row.ID] = person
	}
	return nil
}

func (p *indexedPerson) buildProfile(keys vault.Vault, leads, apart []uuid.UUID) error {
	profile, err := BuildProfile(keys, p.profile.ID, p.claims, leads...)
	if err != nil {
		return err
	}
	profile.Apart = apart
	p.profile = profile
	return nil
}

// distinctClaimsTable holds the latest row of each distinct value that ?people can be matched on. The column nth
// numbers a person's values of one kind, oldest first.
const distinctClaimsTable = `(
	SELECT *, row_number() OVER (PARTITION BY person_id, kind, is_disputed ORDER BY id) AS nth
	FROM (
		SELECT DISTINCT ON (person_id, value_hash, country, acquisition_mode, is_disputed) *
		FROM attributes
		WHERE tenant_id = ?tenant_id AND person_id = ANY (?people) AND is_claim AND kind NOT IN (?never_matched)
		ORDER BY person_id, value_hash, country, acquisition_mode, is_disputed, bound_at DESC, id DESC
	) latest
) AS attribute`

// loadDistinctClaims returns the values on which each person is matched, newest first.
func (e *Editor) loadDistinctClaims(ctx context.Context, people []uuid.UUID) (map[uuid.UUID][]vault.Attribute, error) {
	var attributes []vault.Attribute
	args := postgres.Args{
		"tenant_id":     e.Tenant,
		"people":        postgres.IDs(people),
		"never_matched": bun.List(neverMatched),
	}
	err := e.NewSelect().Model(&attributes).
		ModelTableExpr(distinctClaimsTable, args).
		Where("nth <= ? OR (kind NOT IN ('email', 'phone', 'whatsapp_id') AND NOT is_disputed)", maxOfAKind).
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
