package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// bestFirst puts first the value to show: a real one, a full name or a verified contact, and
// then the earliest, so that a stranger's form cannot replace it.
const bestFirst = "is_claim DESC, is_one_word, kind = 'name' OR acquisition_mode = 'declared', id"

// DisplayNames returns the name of each of the people who has one, for one read and one audit row.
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
		if err != nil || len(shown) == 0 {
			return nil, err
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
