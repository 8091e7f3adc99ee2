package records

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/identity/browsers"
	"cortex/internal/identity/people"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// RecordBannerRefusals stores the parts of consent that a browser has newly refused. Package consent works out whose
// the refusals are. A banner's grants are not stored, since somebody else may be at the keyboard.
func (r Recorder) RecordBannerRefusals(ctx context.Context, event broker.Event[facts.ConsentChange]) error {
	change := event.Data
	return erasure.WithSharedLock(ctx, r.DB, event.Tenant, func(tx *postgres.Tx) error {
		// An erased browser that somebody else has used still takes refusals, which may be theirs.
		var gone bool
		err := tx.NewRaw(`SELECT `+people.LeadIsGone, postgres.Args{"lead_id": change.LeadID}).Scan(ctx, &gone)
		if err != nil {
			return fmt.Errorf("check whether the lead was erased: %w", err)
		}
		if gone {
			return nil
		}
		if err := people.RegisterLeads(ctx, tx, people.LeadOf(change.Subject)); err != nil {
			return err
		}

		refused := newlyRefused(change.Previous, change.Consent)
		if len(refused) == 0 {
			return nil
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO consent_withdrawals (tenant_id, lead_id, withdrawn_at, received_at, part)
			SELECT current_tenant(), ?lead_id, ?withdrawn_at, ?received_at, part
			FROM unnest(?parts::text[]) AS part
			ON CONFLICT DO NOTHING`,
			postgres.Args{
				"lead_id":      change.LeadID,
				"withdrawn_at": change.OccurredAt,
				"received_at":  event.Time,
				"parts":        pgdialect.Array(refused),
			})
		if err != nil {
			return fmt.Errorf("store the banner's refusals: %w", err)
		}
		return deleteRefusedDetails(ctx, tx, "lead_id", change.LeadID)
	})
}

// deleteRefusedDetails deletes the browsers' details that a refusal reaches, given its lead or its person.
func deleteRefusedDetails(ctx context.Context, tx *postgres.Tx, column bun.Ident, id uuid.UUID) error {
	var submissions []uuid.UUID
	if err := tx.NewRaw(`SELECT id FROM submissions WHERE ? = ?`, column, id).Scan(ctx, &submissions); err != nil {
		return fmt.Errorf("list the submissions that a refusal reaches: %w", err)
	}
	return browsers.DeleteUnconsented(ctx, tx, submissions)
}

// newlyRefused returns the parts that are denied now and were not before.
func newlyRefused(before, now facts.Consent) []facts.ConsentPart {
	var parts []facts.ConsentPart
	if now.Analytics == facts.Denied && before.Analytics != facts.Denied {
		parts = append(parts, facts.Analytics)
	}
	if now.Ads == facts.Denied && before.Ads != facts.Denied {
		parts = append(parts, facts.Ads)
	}
	return parts
}

// withdrawQuery stores a refusal of ?parts with each submission of ?person_id, so that it holds on both sides of an
// unmerge. It returns the browsers that are the person's alone.
const withdrawQuery = `
	WITH recorded AS (
		INSERT INTO recorded_withdrawals (tenant_id, submission_id, part, command_id)
		SELECT DISTINCT tenant_id, id, part, ?command_id::uuid
		FROM submissions, unnest(?parts::text[]) AS part
		WHERE person_id = ?person_id
	)
	SELECT DISTINCT lead_id
	FROM submissions
	JOIN lead_registry USING (lead_id)
	WHERE person_id = ?person_id AND NOT is_shared`

// WithdrawConsent records a refusal that a person made to an operator, and publishes it for the browsers that are
// theirs alone.
func WithdrawConsent(
	ctx context.Context,
	e *people.Editor,
	request facts.WithdrawalRequest,
) (touched []uuid.UUID, err error) {
	person, err := e.RequirePerson(ctx, request.PersonID)
	if err != nil {
		return nil, err
	}
	withdrawal := facts.Withdrawal{PersonID: person, Parts: request.Parts}
	args := postgres.Args{"person_id": person, "parts": pgdialect.Array(request.Parts), "command_id": e.CommandID}
	if err := e.NewRaw(withdrawQuery, args).Scan(ctx, &withdrawal.Leads); err != nil {
		return nil, fmt.Errorf("record the withdrawal: %w", err)
	}
	if err := deleteRefusedDetails(ctx, e.Tx, "person_id", person); err != nil {
		return nil, err
	}
	return []uuid.UUID{person}, e.Store.Outbox.Add(ctx, e.Tx, facts.ConsentWithdrawn.With(withdrawal))
}
