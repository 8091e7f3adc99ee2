package deliveries

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/consent"
	"cortex/internal/facts"
	"cortex/internal/shared/campaign"
)

// supplement is for a delivery whose enrolment another delivery converts. It returns what the platform still lacks and
// would not count as a second sale, and otherwise fails with [errAlreadyConverted].
func (s conversionSender) supplement(
	ctx context.Context,
	conversion ads.Conversion,
	delivery *Delivery,
	sale saleReports,
	sent []uuid.UUID,
	atMost consent.Decision,
) (ads.Conversion, error) {
	if len(sent) == 0 {
		return ads.Conversion{}, errAlreadyConverted
	}
	first, err := Find(ctx, s.db, delivery.TenantID, sent[0])
	if err != nil {
		return ads.Conversion{}, err
	}
	if first == nil {
		return ads.Conversion{}, errAlreadyConverted
	}

	conversion.ID = first.ID
	switch {
	case s.platform.TakesAdjustments && restatesValue(delivery, first, sale.enrolment):
		if first.Status == Pending {
			// An adjustment is of a conversion that has been recorded.
			return ads.Conversion{}, waitError{reason: string(ads.Processing), wait: outcomeInterval}
		}
		return s.withPerson(ctx, conversion, sale.personID, atMost)
	case s.platform.HasStages && first.isPagePurchase():
		return s.asLastStage(ctx, conversion, sale.personID)
	default:
		return ads.Conversion{}, errAlreadyConverted
	}
}

// restatesValue reports whether a purchase knows an enrolment's value better than the delivery that was sent first.
// The order whose amount the enrolment has taken does. A page does only if no source has given an amount.
func restatesValue(later, first *Delivery, enrolment facts.Enrolment) bool {
	if later.Kind != Purchase || later.Sale.Cents == 0 || later.Sale.Cents == first.Sale.Cents {
		return false
	}
	if later.isPagePurchase() {
		return enrolment.Currency == ""
	}
	return later.Sale.Cents == enrolment.Cents
}

// asLastStage tells Meta that a lead of its forms has enrolled, which a page's purchase does not say.
func (s conversionSender) asLastStage(
	ctx context.Context,
	conversion ads.Conversion,
	personID uuid.UUID,
) (ads.Conversion, error) {
	sessions, err := s.reader.Sessions(ctx, personID)
	if err != nil {
		return ads.Conversion{}, err
	}
	if unexpired(clicksUpTo(conversion.At, sessions), time.Now())[campaign.MetaLeadID].ID == "" {
		return ads.Conversion{}, errAlreadyConverted
	}
	conversion.Kind = ads.Stage
	conversion.Stage = facts.EnrolledState
	return s.withPerson(ctx, conversion, personID, consent.Full)
}
