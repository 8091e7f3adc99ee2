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
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (map[uuid.UUID]pii.Text, error) {
		allowed, err := AllowedFor(ctx, tx, purpose, people)
		if err != nil {
			return nil, err
		}
		shown, err := d.shownNames(ctx, tx, allowed)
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
