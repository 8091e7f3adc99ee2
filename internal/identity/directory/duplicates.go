package directory

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/names"
	"cortex/internal/identity/people"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

const maxDuplicates = 10

// Duplicate is somebody whom a new lead may be.
type Duplicate struct {
	PersonID uuid.UUID
	// On is the kind of value that they have in common.
	On pii.Kind
	// WouldJoin means that the matcher is sure, and would give the lead to this person.
	WouldJoin bool
}

// ProbableDuplicates returns those whom the matcher would join or queue with these values, and then those who have the
// same full name. It is a search, and is logged as [Directory.Find] is, even if it finds nobody.
func (d Directory) ProbableDuplicates(
	ctx context.Context, caller token.Caller, fields []pii.Field,
) ([]Duplicate, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) ([]Duplicate, error) {
		found, err := d.findDuplicates(ctx, tx, fields)
		if err != nil {
			return nil, err
		}
		return found, accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Search,
			Purpose:   accesslog.Contact,
			People:    lists.Map(found, func(duplicate Duplicate) uuid.UUID { return duplicate.PersonID }),
		})
	})
}

func (d Directory) findDuplicates(ctx context.Context, tx *postgres.Tx, fields []pii.Field) ([]Duplicate, error) {
	index, err := people.NewReadingIndex(ctx, tx, d.Vault)
	if err != nil {
		return nil, err
	}
	profile, err := index.Describe(fields)
	if err != nil {
		return nil, err
	}
	recognition, err := index.Recognise(ctx, profile)
	if err != nil {
		return nil, err
	}
	namesakes, err := d.findByFullNames(ctx, tx, profile.Names)
	if err != nil {
		return nil, err
	}

	var found []Duplicate
	add := func(duplicate Duplicate) {
		isListed := slices.ContainsFunc(
			found,
			func(other Duplicate) bool { return other.PersonID == duplicate.PersonID },
		)
		if duplicate.PersonID != uuid.Nil && !isListed && len(found) < maxDuplicates {
			found = append(found, duplicate)
		}
	}
	add(Duplicate{PersonID: recognition.Match.Person, On: recognition.Match.On, WouldJoin: true})
	for _, evidence := range recognition.Others {
		add(Duplicate{PersonID: evidence.Person, On: evidence.On})
	}
	for _, person := range namesakes {
		add(Duplicate{PersonID: person, On: pii.Name})
	}
	return found, nil
}

// findByFullNames returns those who have all the words of one of the names. One word alone would find too many.
func (d Directory) findByFullNames(ctx context.Context, tx *postgres.Tx, all []pii.Text) ([]uuid.UUID, error) {
	full, _ := lists.Partition(all, names.IsFull)
	var found []uuid.UUID
	for _, name := range full {
		for _, keys := range d.Vault.TermKeys(tx.Tenant, name) {
			var err error
			found, err = appendFoundByName(ctx, tx, found, keys)
			if err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}
