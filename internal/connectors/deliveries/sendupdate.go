package deliveries

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/connectors/cards"
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// refusalAttempts is for how many attempts, about an hour's worth, a browser's refusal waits for identity to apply it.
const refusalAttempts = 12

var errRefusalNotApplied = &outbound.Error{Code: "consent_unchanged", Temporary: true}

func (s crmSender) sendUpdate(ctx context.Context, delivery *Delivery) error {
	if !s.crm.TakesUpdates(s.account.ForVendor.Settings) {
		return errUpdatesOff
	}
	update := connector.Update{
		Reference:        delivery.ID,
		At:               delivery.OccurredAt,
		Change:           connector.Change(delivery.Kind),
		Corrected:        delivery.About.Corrected,
		Pseudonym:        delivery.About.Pseudonym,
		FormerPseudonyms: delivery.About.FormerPseudonyms,
		Known:            delivery.About.Known,
	}
	if delivery.Kind != Erasure {
		if err := s.addPerson(ctx, delivery, &update); err != nil {
			return err
		}
	}
	delivery.WasSent = true
	return s.crm.Update(ctx, s.account.ForVendor, update)
}

// addPerson reads the person as they are now. A withdrawal reveals nothing about them.
func (s crmSender) addPerson(ctx context.Context, delivery *Delivery, update *connector.Update) error {
	personID, err := postgres.Get(ctx, s.db, delivery.TenantID, func(tx *postgres.Tx) (uuid.UUID, error) {
		personID, err := cards.PersonOf(ctx, tx, delivery.SubmissionID)
		if err != nil {
			return uuid.Nil, err
		}
		update.Known, err = cards.KnownTo(ctx, tx, delivery.ConnectorID, personID)
		return personID, err
	})
	if err != nil {
		return err
	}
	if personID == uuid.Nil {
		return errErased
	}
	update.Pseudonym = s.pseudonym(personID)

	if delivery.Kind == Withdrawal {
		status, err := s.reader.Status(ctx, personID)
		if err != nil {
			return err
		}
		if status.IsErased {
			return errErased
		}
		update.Consent = status.Consent
		return checkRefusal(delivery, status.Consent)
	}

	person, err := s.reader.Reveal(ctx, personID, people.ForCRM)
	if err != nil {
		return err
	}
	if person.IsErased() {
		return errErased
	}
	update.Person = personDataOf(person)
	update.Guardian = guardianOf(person)
	update.Consent = person.Consent
	return nil
}

// checkRefusal holds back a browser's refusal until it shows in the person's consent, which it may never do.
func checkRefusal(delivery *Delivery, current facts.Consent) error {
	isDenied := func(part facts.ConsentPart) bool { return slices.Contains(current.DeniedParts(), part) }
	switch {
	case len(delivery.About.Refused) == 0 || slices.ContainsFunc(delivery.About.Refused, isDenied):
		return nil
	case delivery.Attempts < refusalAttempts:
		return errRefusalNotApplied
	default:
		return skipError(errRefusalNotApplied.Code)
	}
}
