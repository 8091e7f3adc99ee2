package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/browsers"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/browserdetails"
)

// browserKind is how the access log names a browser's details among the kinds of data that were read.
const browserKind = "browser"

// RevealBrowser returns the details that came with a submission, or with a lead's latest form, under the consent that
// the purpose needs. It returns none if there are none, or if their person does not allow it now. It logs the read.
func (d Directory) RevealBrowser(
	ctx context.Context, caller token.Caller, purpose accesslog.Purpose, ref uuid.UUID,
) (browserdetails.Details, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	part, needsConsent := consentNeeded[purpose]
	if !needsConsent {
		return nil, fault.BadInput.Errorf("a browser's details are read only for ADVERTISING or ANALYTICS")
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (browserdetails.Details, error) {
		row, err := browsers.Latest(ctx, tx, ref, part)
		if err != nil || row == nil {
			return nil, err
		}
		allowed, err := AllowedFor(ctx, tx, purpose, []uuid.UUID{row.PersonID})
		if err != nil || len(allowed) == 0 {
			return nil, err
		}
		if err := d.requireRevealBudget(ctx, tx, caller); err != nil {
			return nil, err
		}
		encoded, err := d.Vault.Decrypt(tx.Tenant, row.ID, row.DetailsEncrypted)
		if err != nil {
			return nil, err
		}
		err = accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Reveal,
			Purpose:   purpose,
			Fields:    []string{browserKind},
			People:    allowed,
		})
		if err != nil {
			return nil, err
		}
		return browserdetails.Decode(encoded)
	})
}
