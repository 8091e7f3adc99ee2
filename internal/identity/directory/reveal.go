package directory

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

var errShared = fault.SharedBrowser.Errorf(
	"more than one person has used this browser, so it stands for nobody: reveal the person of one of its submissions")

// Details is everything known of a person, with what they have consented to.
type Details struct {
	PersonID uuid.UUID
	// Name is the one that is shown. SocialName is the same, if that is a social name, and CivilName is then the other.
	Name, SocialName, CivilName pii.Text
	// Values holds each distinct value once, the best of each kind first.
	Values  []Value
	Consent facts.Consent
}

// Value is an attribute with its text. Of the rows with that value, it is the first that is best attested.
type Value struct {
	vault.Attribute

	Text pii.Text
}

// Reveal returns the person that an id stands for, or nil if there is none, and logs the read.
func (d Directory) Reveal(
	ctx context.Context,
	caller token.Caller,
	purpose accesslog.Purpose,
	ref uuid.UUID,
) (*Details, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (*Details, error) {
		resolution, err := resolve(ctx, tx, ref)
		switch {
		case err != nil:
			return nil, err
		case resolution.State == Shared:
			return nil, errShared
		case resolution.State != Known:
			return nil, nil //nolint:nilnil // nobody is not an error
		}

		allowed, err := AllowedFor(ctx, tx, purpose, []uuid.UUID{resolution.PersonID})
		if err != nil {
			return nil, err
		}
		if len(allowed) == 0 {
			return nil, errNoAdsConsent
		}
		if err := d.spendReveal(ctx, tx, caller); err != nil {
			return nil, err
		}

		details := &Details{PersonID: resolution.PersonID}
		if details.Values, err = d.values(ctx, tx, details.PersonID, kindsFor(purpose)); err != nil {
			return nil, err
		}
		if err := d.addNames(ctx, tx, details); err != nil {
			return nil, err
		}
		if details.Consent, err = consentOf(ctx, tx, details.PersonID); err != nil {
			return nil, err
		}
		fields := []string{}
		for _, value := range details.Values {
			fields = append(fields, string(value.Kind))
		}
		return details, accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Reveal,
			Purpose:   purpose,
			Fields:    slices.Compact(fields),
			People:    []uuid.UUID{details.PersonID},
		})
	})
}

// spendReveal refuses a caller whose hourly budget is used up. The audit row that follows is what spends it.
func (d Directory) spendReveal(ctx context.Context, tx *postgres.Tx, caller token.Caller) error {
	if caller.RevealBudget == token.NoBudget {
		return nil
	}
	budget := max(d.RevealBudget, caller.RevealBudget)
	spent, err := accesslog.RevealsInLastHour(ctx, tx, caller.ID)
	if err == nil && spent >= int64(budget) {
		return fault.LimitExceeded.Errorf("you have revealed %d people in the last hour, which is your limit", budget)
	}
	return err
}

func (d Directory) addNames(ctx context.Context, tx *postgres.Tx, details *Details) error {
	shown, err := d.shownNames(ctx, tx, []uuid.UUID{details.PersonID})
	if err != nil {
		return err
	}
	name := shown[details.PersonID]
	details.Name = name.Text
	if name.Kind == pii.SocialName && name.IsClaim() {
		details.SocialName = name.Text
		details.CivilName = civilName(details.Values, name.Text)
	}
	return nil
}

func (d Directory) values(ctx context.Context, tx *postgres.Tx, person uuid.UUID, kinds []pii.Kind) ([]Value, error) {
	var rows []vault.Attribute
	distinct := tx.NewSelect().Table("attributes").DistinctOn("value_hash, country").
		Where("person_id = ? AND kind IN (?) AND removed_by IS NULL", person, bun.List(kinds)).
		OrderExpr("value_hash, country, is_claim DESC, is_disputed, acquisition_mode = ?, id", sealing.Declared)
	err := tx.NewSelect().
		Model(&rows).
		ModelTableExpr("(?) AS attribute", distinct).
		OrderExpr("kind, is_disputed, " + bestFirst).
		Scan(ctx)
	if err != nil {
		return nil, err
	}
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = Value{Attribute: row}
		if values[i].Text, err = d.Vault.Read(row); err != nil {
			return nil, err
		}
	}
	return values, nil
}
