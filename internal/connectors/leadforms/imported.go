package leadforms

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/sealing"
)

// completeImported does nothing unless a file brought the lead first. It then adds what the file lacked, such as the
// consent, to that row's submission, just as importing the row again would.
func (s Store) completeImported(ctx context.Context, tx *postgres.Tx, account *accounts.Account, form readLead) error {
	if len(form.person) == 0 {
		return nil
	}
	leadKey := form.contact.SubmissionID
	var row struct{ SubmissionID, SourceID uuid.UUID }
	err := tx.NewRaw(`
		SELECT submission_id, source_id FROM arrivals WHERE tenant_id = ? AND id = ? AND submission_id <> id`,
		tx.Tenant, leadKey).Scan(ctx, &row)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("look for the lead among imported rows: %w", err)
	}

	report := form.contact
	report.Channel = facts.Import
	report.ImportID = row.SourceID
	report.SubmissionID = row.SubmissionID
	report.ReportID = s.Intake.ID(account.Tenant, "ad lead's report", leadKey.String())
	seal := func() ([]broker.Fact, error) {
		fact, err := s.Intake.Contact(account.Tenant, report, sealing.Declared, form.person)
		return []broker.Fact{fact}, err
	}
	item := intake.Item{ID: report.ReportID, SubmissionID: row.SubmissionID, Facts: seal}
	return s.Intake.AcceptIn(ctx, tx, account.ID, []intake.Item{item})
}
