package people

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/matching"
	"cortex/internal/identity/names"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/lists"
)

// Add gives a submission and its values to its person, who is new unless it joined them. Nothing is stored.
func (x *Index) Add(ctx context.Context, row *Submission, values Values) error {
	if !row.Joined {
		x.people[row.PersonID] = &indexedPerson{profile: matching.Profile{ID: row.PersonID}, allHaveFullName: true}
	}
	if err := x.loadPeople(ctx, []uuid.UUID{row.PersonID}); err != nil {
		return err
	}
	if err := x.addToPerson(row, values.Attributes); err != nil {
		return err
	}
	if err := x.addHolder(ctx, row, values.Attributes); err != nil {
		return err
	}
	for _, key := range values.nameKeys {
		x.addedNames[string(key.Hash)]++
	}
	return x.addNamesake(ctx, row.PersonID, values.namesByKey)
}

func (x *Index) addToPerson(row *Submission, attributes []vault.Attribute) error {
	person := x.people[row.PersonID]
	person.submissions++
	person.allHaveFullName = person.allHaveFullName && row.HasFullName
	for _, attribute := range attributes {
		if attribute.IsClaim() && !slices.Contains(neverMatched, attribute.Kind) {
			person.claims = withClaim(person.claims, attribute)
		}
	}
	leads := ids.Union(person.profile.Leads, []uuid.UUID{row.LeadID})
	return person.buildProfile(x.editor.Store.Vault, leads, person.profile.Apart)
}

// withClaim puts an attribute first, in place of an equal one, unless that one was given later.
func withClaim(claims []vault.Attribute, added vault.Attribute) []vault.Attribute {
	equal := slices.IndexFunc(claims, func(claim vault.Attribute) bool {
		return TraitOf(claim) == TraitOf(added) &&
			claim.AcquisitionMode == added.AcquisitionMode &&
			claim.IsDisputed == added.IsDisputed
	})
	if equal >= 0 {
		if claims[equal].BoundAt.After(added.BoundAt) {
			return claims
		}
		claims = slices.Delete(claims, equal, equal+1)
	}
	return slices.Insert(claims, 0, added)
}

func (x *Index) addHolder(ctx context.Context, row *Submission, attributes []vault.Attribute) error {
	held, _ := lists.Partition(attributes, func(attribute vault.Attribute) bool {
		trait := TraitOf(attribute)
		return attribute.IsClaim() && (trait.IsContact() || trait.IsDocument())
	})
	hashes := lists.Map(held, func(attribute vault.Attribute) string { return string(attribute.ValueHash) })
	if err := x.loadHolders(ctx, hashes); err != nil {
		return err
	}
	for i, attribute := range held {
		value := x.values[hashes[i]]
		value.Leads = withID(value.Leads, row.LeadID)
		if attribute.IsDisputed {
			value.Disputers = withID(value.Disputers, row.PersonID)
		} else {
			value.Holders = withID(value.Holders, row.PersonID)
		}
	}
	return nil
}

// withID adds an id to a list of [valueHolders], and keeps those that loading the list would.
func withID(list []uuid.UUID, id uuid.UUID) []uuid.UUID {
	list = ids.Union(list, []uuid.UUID{id})
	return list[:min(len(list), maxHolders)]
}

func (x *Index) addNamesake(ctx context.Context, person uuid.UUID, namesByKey []keyedName) error {
	if err := x.loadNamesakes(ctx, lists.Map(namesByKey, func(n keyedName) string { return n.key })); err != nil {
		return err
	}
	for _, keyed := range namesByKey {
		x.namesakes[keyed.key] = append(x.namesakes[keyed.key], namesake{person: person, name: names.Parse(keyed.name)})
	}
	return nil
}
