package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// DisplayNames returns the name of each of the people who has one, and writes one audit row for them all.
func (d Directory) DisplayNames(
	ctx context.Context,
	caller token.Caller,
	purpose accesslog.Purpose,
	people []uuid.UUID,
) (map[uuid.UUID]pii.Text, error) {
	return d.listNames(ctx, caller, purpose, people, d.shownNames)
}

// NamesBeforeMerge is [Directory.DisplayNames] for telling who was merged with whom. Each id has the name that came
// with its own submissions, and not that of the person whom it now stands for.
func (d Directory) NamesBeforeMerge(
	ctx context.Context, caller token.Caller, people []uuid.UUID,
) (map[uuid.UUID]pii.Text, error) {
	return d.listNames(ctx, caller, accesslog.MergeReview, people, d.ownNames)
}

func (d Directory) listNames(
	ctx context.Context,
	caller token.Caller,
	purpose accesslog.Purpose,
	people []uuid.UUID,
	load func(context.Context, *postgres.Tx, []uuid.UUID) (map[uuid.UUID]Value, error),
) (map[uuid.UUID]pii.Text, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]pii.Text, error) {
		allowed, err := AllowedFor(ctx, tx, purpose, people)
		if err != nil {
			return nil, err
		}
		shown, err := load(ctx, tx, allowed)
		if err != nil {
			return nil, err
		}
		if len(shown) == 0 {
			return nil, nil
		}

		names := make(map[uuid.UUID]pii.Text, len(shown))
		read := accesslog.Read{Operation: accesslog.Listing, Purpose: purpose, Fields: []string{string(pii.Name)}}
		for id, name := range shown {
			names[id] = name.Text
			read.People = append(read.People, name.PersonID)
		}
		return names, accesslog.Record(ctx, tx, caller, read)
	})
}
