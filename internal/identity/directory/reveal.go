package directory

import (
	"context"
	"fmt"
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
)

// bestFirst orders attributes so that the value to show comes first: a real one, then a full name or a verified
// contact, and then the earliest, so that a stranger's form cannot replace it.
const bestFirst = "is_claim DESC, is_one_word, kind = 'name' OR acquisition_mode = 'declared', id"

var errSharedBrowser = fault.SharedBrowser.Errorf(
	"more than one person has used this browser, so it stands for nobody: reveal the person of one of its submissions")

// Details is everything known of a person, with what they have consented to.
type Details struct {
	PersonID uuid.UUID
	// Name is the one that is shown.
	Name pii.Text
	// SocialName and CivilName are set only if the name that is shown is a social name.
	SocialName pii.Text
	CivilName  pii.Text
	// Values holds each distinct value once, the best of each kind first.
	Values  []Value
	Consent facts.Consent
}

// Value is an attribute with its text. Of a person's rows with that value, it is the first of the best verified.
type Value struct {
	vault.Attribute

	Text pii.Text
}

// Reveal returns the person that a person's id or a lead's id stands for, or nil if there is none. It logs the read.
func (d Directory) Reveal(
	ctx context.Context, caller token.Caller, purpose accesslog.Purpose, id uuid.UUID,
) (*Details, error) {
	if err := caller.Require(RevealPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (*Details, error) {
		resolution, err := resolve(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if resolution.State == Shared {
			return nil, errSharedBrowser
		}
		if resolution.State != Known {
			return nil, nil
		}
		person := resolution.PersonID

		allowed, err := AllowedFor(ctx, tx, purpose, []uuid.UUID{person})
		if err != nil {
			return nil, err
		}
		if len(allowed) == 0 {
			return nil, refusalFor(purpose)
		}
		if err := d.requireRevealBudget(ctx, tx, caller); err != nil {
			return nil, err
		}

		details, err := d.loadDetails(ctx, tx, person, kindsReadFor(purpose))
		if err != nil {
			return nil, err
		}
		var kinds []string
		for _, value := range details.Values {
			kinds = append(kinds, string(value.Kind))
		}
		return details, accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Reveal,
			Purpose:   purpose,
			Fields:    slices.Compact(kinds),
			People:    []uuid.UUID{person},
		})
	})
}

// requireRevealBudget refuses a caller whose hourly budget is used up. The audit row that follows is what spends it.
func (d Directory) requireRevealBudget(ctx context.Context, tx *postgres.Tx, caller token.Caller) error {
	if caller.RevealBudget == token.NoBudget {
		return nil
	}
	spent, err := accesslog.RevealsInLastHour(ctx, tx, caller.ID)
	if err != nil {
		return err
	}
	budget := max(d.RevealBudget, caller.RevealBudget)
	if spent >= int64(budget) {
		return fault.LimitExceeded.Errorf("you have revealed %d people in the last hour, which is your limit", budget)
	}
	return nil
}

func (d Directory) loadDetails(
	ctx context.Context, tx *postgres.Tx, person uuid.UUID, kinds []pii.Kind,
) (*Details, error) {
	values, err := d.loadValues(ctx, tx, person, kinds)
	if err != nil {
		return nil, err
	}
	shown, err := d.shownNames(ctx, tx, []uuid.UUID{person})
	if err != nil {
		return nil, err
	}
	consent, err := consentOf(ctx, tx, person)
	if err != nil {
		return nil, err
	}

	name := shown[person]
	details := &Details{PersonID: person, Name: name.Text, Values: values, Consent: consent}
	if name.Kind == pii.SocialName && name.IsClaim() {
		details.SocialName = name.Text
		details.CivilName = civilName(values, name.Text)
	}
	return details, nil
}

// distinctValuesTable holds one row for each value of a person: one that is fit to use, undisputed and verified if
// there is such a row, and the earliest of those.
const distinctValuesTable = `(
	SELECT DISTINCT ON (value_hash, country) *
	FROM attributes
	WHERE person_id = ?person_id AND kind IN (?kinds) AND removed_by IS NULL
	ORDER BY value_hash, country, is_claim DESC, is_disputed, acquisition_mode = 'declared', id
) AS attribute`

// loadValues decrypts a person's distinct values of some kinds, the best of each kind first.
func (d Directory) loadValues(
	ctx context.Context, tx *postgres.Tx, person uuid.UUID, kinds []pii.Kind,
) ([]Value, error) {
	var attributes []vault.Attribute
	err := tx.NewSelect().Model(&attributes).
		ModelTableExpr(distinctValuesTable, postgres.Args{"person_id": person, "kinds": bun.List(kinds)}).
		OrderExpr("kind, is_disputed, " + bestFirst).
		Scan(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the person's values: %w", err)
	}
	values := make([]Value, len(attributes))
	for i, attribute := range attributes {
		text, err := d.Vault.Read(attribute)
		if err != nil {
			return nil, err
		}
		values[i] = Value{Attribute: attribute, Text: text}
	}
	return values, nil
}
