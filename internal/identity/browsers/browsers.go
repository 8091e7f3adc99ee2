// Package browsers keeps the details of the browser that sent a form, encrypted, for as long as an ad platform could
// use them and its person allows it. Begin with [Store]. Package directory reads them.
package browsers

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/consent"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/browserdetails"
)

// Row is the details of one submission, under one part of consent.
type Row struct {
	bun.BaseModel `bun:"browser_details,alias:stored"`

	ID               uuid.UUID `bun:",pk"`
	TenantID         uuid.UUID
	SubmissionID     uuid.UUID
	Part             facts.ConsentPart
	DetailsEncrypted []byte
	HasUserAgent     bool
	ReceivedAt       time.Time

	// PersonID is the submission's, where a query has looked it up.
	PersonID uuid.UUID `bun:",scanonly"`
}

// Protect encrypts those of a form's details that its own consent allows. It needs no database.
func Protect(
	keys vault.Vault, tenant uuid.UUID, sent facts.SealedSubmission, details browserdetails.Details,
) ([]Row, error) {
	if len(details) == 0 || time.Since(sent.ReceivedAt) > browserdetails.Lifetime {
		return nil, nil
	}
	var rows []Row
	for _, part := range []facts.ConsentPart{facts.Analytics, facts.Ads} {
		own := details.Under(part)
		if len(own) == 0 || !sent.Consent.Grants(part) {
			continue
		}
		id := ids.New()
		encrypted, err := keys.Encrypt(tenant, id, own.Encode())
		if err != nil {
			return nil, err
		}
		rows = append(rows, Row{
			ID:               id,
			TenantID:         tenant,
			SubmissionID:     sent.SubmissionID,
			Part:             part,
			DetailsEncrypted: encrypted,
			HasUserAgent:     own[browserdetails.UserAgent] != "",
			ReceivedAt:       sent.ReceivedAt,
		})
	}
	return rows, nil
}

// Store saves rows whose submissions exist. A page's report replaces a webhook's, which has only the event's id, and
// nothing else replaces anything. Call [DeleteUnconsented] in the same transaction: a refusal may have come first.
func Store(ctx context.Context, tx *postgres.Tx, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	_, err := tx.NewInsert().Model(&rows).
		On("CONFLICT (submission_id, tenant_id, part) DO UPDATE").
		Set("id = excluded.id, details_encrypted = excluded.details_encrypted, has_user_agent = true").
		Where("excluded.has_user_agent AND NOT stored.has_user_agent").
		Returning("NULL").
		Exec(ctx)
	if err != nil {
		return fmt.Errorf("store the browsers' details: %w", err)
	}
	return nil
}

// selectOfSenders lists the rows of everybody who sent one of ?submissions. Each OFFSET 0 keeps its subquery an index
// lookup, whatever the tables' statistics say.
const selectOfSenders = `
	SELECT stored.id, stored.part, sender.person_id
	FROM (
			SELECT DISTINCT (SELECT person_id FROM submissions WHERE id = given) AS person_id
			FROM unnest(?submissions::uuid[]) AS given
		) sender,
		LATERAL (SELECT id FROM submissions WHERE person_id = sender.person_id OFFSET 0) own,
		LATERAL (SELECT id, part FROM browser_details WHERE submission_id = own.id OFFSET 0) stored`

// DeleteUnconsented deletes the details that the senders of some submissions do not allow now, from all their forms.
func DeleteUnconsented(ctx context.Context, tx *postgres.Tx, submissions []uuid.UUID) error {
	if len(submissions) == 0 {
		return nil
	}
	var rows []Row
	err := tx.NewRaw(selectOfSenders, postgres.Args{"submissions": postgres.IDs(submissions)}).Scan(ctx, &rows)
	if err != nil {
		return fmt.Errorf("list the browsers' details: %w", err)
	}
	if len(rows) == 0 {
		return nil
	}
	people := ids.Distinct(lists.Map(rows, func(row Row) uuid.UUID { return row.PersonID }))
	consents, err := consent.Current(ctx, tx, people...)
	if err != nil {
		return err
	}

	var refused []uuid.UUID
	for _, row := range rows {
		if !consents[row.PersonID].Grants(row.Part) {
			refused = append(refused, row.ID)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM browser_details WHERE id IN (?)`, bun.List(refused)); err != nil {
		return fmt.Errorf("delete the browsers' details: %w", err)
	}
	return nil
}

// selectLatest returns the newest row of the submission ?ref, or of the forms that the lead ?ref has sent.
const selectLatest = `
	SELECT stored.*, sent.person_id
	FROM (
			SELECT id, person_id FROM submissions WHERE id = ?ref
			UNION ALL
			SELECT id, person_id FROM submissions WHERE lead_id = ?ref
		) sent,
		LATERAL (SELECT * FROM browser_details WHERE submission_id = sent.id AND part = ?part OFFSET 0) stored
	WHERE stored.received_at > ?since
	ORDER BY stored.received_at DESC
	LIMIT 1`

// Latest returns the row of a submission, or the newest of a lead, or nil. It returns none that is due to be deleted.
func Latest(ctx context.Context, tx *postgres.Tx, ref uuid.UUID, part facts.ConsentPart) (*Row, error) {
	var rows []Row
	args := postgres.Args{"ref": ref, "part": part, "since": time.Now().Add(-browserdetails.Lifetime)}
	if err := tx.NewRaw(selectLatest, args).Scan(ctx, &rows); err != nil {
		return nil, fmt.Errorf("load the browser's details: %w", err)
	}
	if len(rows) == 0 {
		return nil, nil
	}
	return &rows[0], nil
}
