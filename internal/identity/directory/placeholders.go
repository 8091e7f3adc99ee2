package directory

import (
	"context"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// Placeholders returns the list of one version of the settings, or nil if that version keeps none. Somebody's contact
// may be on the list, so reading it needs the permission to reveal, and writes an audit row.
func (d Directory) Placeholders(ctx context.Context, caller token.Caller, version int) ([]pii.Text, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) ([]pii.Text, error) {
		settings, _, err := people.ReadSettings(ctx, tx, version)
		if err != nil {
			return nil, err
		}
		list, err := settings.Placeholders(d.Vault)
		if err != nil {
			return nil, err
		}
		if list == nil {
			return nil, nil
		}
		read := accesslog.Read{
			Operation: accesslog.Listing,
			Purpose:   accesslog.MergeReview,
			Fields:    []string{"placeholders"},
		}
		return list, accesslog.Record(ctx, tx, caller, read)
	})
}
