package notices

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// whatsApp returns the items of a message or a change of number. The earlier items are those of the same call.
//
// A change of number becomes a submission with both ids, by which identity knows its person. Nobody wrote it, so it is
// dropped unless the former id has written, and its person has not been erased.
func (r Recorder) whatsApp(
	ctx context.Context, tenant uuid.UUID, notice inbound.Notice, earlier []intake.Item,
) ([]intake.Item, error) {
	userIDs := valuesOf(notice.Person, pii.WhatsAppID)
	if notice.Kind == inbound.NumberChanged {
		isKnown, err := r.hasArrived(ctx, tenant, r.senderKey(tenant, userIDs[0]), earlier)
		if err != nil || !isKnown {
			return nil, err
		}
	}
	submission, err := r.message(ctx, tenant, notice)
	if err != nil {
		return nil, err
	}
	items := []intake.Item{submission}
	for _, userID := range userIDs {
		items = append(items, intake.Item{ID: r.senderKey(tenant, userID), SubmissionID: submission.SubmissionID})
	}
	return items, nil
}

// senderKey is the item which says that a user id has written. It is erased with that id's first submission.
func (r Recorder) senderKey(tenant uuid.UUID, userID string) uuid.UUID {
	return r.Intake.ID(tenant, "whatsapp user", userID)
}

func (r Recorder) hasArrived(ctx context.Context, tenant, id uuid.UUID, earlier []intake.Item) (bool, error) {
	if slices.ContainsFunc(earlier, func(item intake.Item) bool { return item.ID == id }) {
		return true, nil
	}
	return postgres.Get(ctx, r.Intake.DB, tenant, func(tx *postgres.Tx) (bool, error) {
		exists, err := tx.NewSelect().Table("arrivals").Where("tenant_id = ? AND id = ?", tenant, id).Exists(ctx)
		if err != nil {
			return false, fmt.Errorf("look for the sender: %w", err)
		}
		return exists, nil
	})
}

// message makes one submission of a sender's whole day, and another for each ad that they came from. A sender goes by
// their phone, or else by their newest id. So the first message that shows the phone is a submission too.
func (r Recorder) message(ctx context.Context, tenant uuid.UUID, notice inbound.Notice) (intake.Item, error) {
	names := slices.Concat(valuesOf(notice.Person, pii.WhatsAppID), valuesOf(notice.Person, pii.Phone))
	sender := names[len(names)-1]
	day := notice.At.UTC().Format(time.DateOnly)
	occasion := cmp.Or(notice.Params["ctwa_clid"], notice.Campaign.Content)
	if notice.Kind == inbound.NumberChanged {
		occasion = "formerly " + names[0]
	}
	submissionID, err := r.Intake.Renew(ctx, tenant, r.Intake.ID(tenant, "whatsapp", sender, day, occasion), notice.At)
	if err != nil {
		return intake.Item{}, err
	}

	leadKey := r.Intake.ID(tenant, "whatsapp", sender)
	contact := facts.Contact{
		SubmissionID: submissionID,
		Channel:      facts.WhatsApp,
		KeyHash:      leadKey[:],
		OccurredAt:   notice.At,
		Campaign:     notice.Campaign,
		Params:       notice.Params,
	}
	seal := func() ([]broker.Fact, error) {
		received, err := r.Intake.Contact(tenant, contact, sealing.VerifiedPossession, notice.Person)
		if err != nil {
			return nil, err
		}
		return []broker.Fact{received}, nil
	}
	return intake.Item{ID: submissionID, SubmissionID: submissionID, Facts: seal}, nil
}

func valuesOf(person []pii.Field, kind pii.Kind) []string {
	var values []string
	for _, field := range person {
		if field.Kind == kind {
			values = append(values, field.Value.Expose())
		}
	}
	return values
}
