package people

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/vault"
)

// keepRemoved stops the mere repeat of a form from bringing back what an operator took out of it.
func (l *Ledger) keepRemoved(ctx context.Context, row *submission) error {
	return l.exec(ctx, `
		UPDATE attributes a SET removed_by = gone.removed_by FROM attributes gone
		WHERE a.submission_id = ? AND gone.person_id = a.person_id AND gone.value_hash = a.value_hash AND gone.removed_by IS NOT NULL`, row.ID)
}

// RemoveAttribute takes a value from its person, from whichever submissions it came.
// If it was a document that one other person was disputing, it becomes theirs.
func (l *Ledger) RemoveAttribute(ctx context.Context, removal facts.AttributeRemoval) (touched []uuid.UUID, err error) {
	removed, err := l.remove(ctx, removal.AttributeID)
	if err != nil {
		return nil, err
	}
	var disputers []uuid.UUID
	err = l.NewRaw(`SELECT DISTINCT person_id FROM attributes WHERE value_hash = ? AND country = ? AND is_claim`,
		removed.ValueHash, removed.Country).Scan(ctx, &disputers)
	touched = []uuid.UUID{removed.PersonID}
	if err == nil && len(disputers) == 1 && traitOf(removed).IsDocument() {
		touched = append(touched, disputers[0])
		err = l.exec(ctx, `
			UPDATE attributes a SET is_disputed = false, updated_at = now()
			WHERE value_hash = ? AND country = ? AND is_claim AND NOT `+contradicted, removed.ValueHash, removed.Country)
	}
	if err != nil {
		return nil, err
	}
	return touched, l.requeue(ctx, touched...)
}

func (l *Ledger) remove(ctx context.Context, id uuid.UUID) (vault.Attribute, error) {
	attribute := vault.Attribute{ID: id}
	err := l.NewSelect().Model(&attribute).WherePK().Where("removed_by IS NULL").Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return attribute, unknown("attribute", id)
	}
	if err != nil {
		return attribute, err
	}
	return attribute, l.exec(ctx, `
		UPDATE attributes SET removed_by = ?, updated_at = now() WHERE person_id = ? AND value_hash = ? AND country = ? AND removed_by IS NULL`,
		l.command, attribute.PersonID, attribute.ValueHash, attribute.Country)
}
