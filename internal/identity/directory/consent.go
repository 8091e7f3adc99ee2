package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/identity/consent"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
)

// Consents returns what each of the people has consented to, as package consent decides it.
func (d Directory) Consents(
	ctx context.Context, tenant uuid.UUID, people []uuid.UUID,
) (map[uuid.UUID]facts.Consent, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (map[uuid.UUID]facts.Consent, error) {
		return consent.Current(ctx, tx, people...)
	})
}

// ConsentHistories returns each person's latest answers, newest first.
func (d Directory) ConsentHistories(
	ctx context.Context, tenant uuid.UUID, people []uuid.UUID,
) (map[uuid.UUID][]consent.Answer, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (map[uuid.UUID][]consent.Answer, error) {
		records, err := consent.Load(ctx, tx, people)
		if err != nil {
			return nil, err
		}
		histories := make(map[uuid.UUID][]consent.Answer, len(records))
		for person, own := range records {
			histories[person] = consent.History(own, page.MaxSize)
		}
		return histories, nil
	})
}

func consentOf(ctx context.Context, tx *postgres.Tx, person uuid.UUID) (facts.Consent, error) {
	consents, err := consent.Current(ctx, tx, person)
	return consents[person], err
}
