package deliveries

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

var (
	cardReport  = facts.EnrolmentReport{ID: uuid.New(), Source: facts.FromCRM}
	orderReport = facts.EnrolmentReport{ID: uuid.New(), Source: facts.FromOrder}
)

func reportedBy(cancelledBy facts.EnrolmentSource, reports ...facts.EnrolmentReport) facts.Enrolment {
	return facts.Enrolment{CancelledBy: cancelledBy, Reports: reports}
}

func TestADeliveryGoesOnlyWhileItsEnrolmentStands(t *testing.T) {
	t.Parallel()
	ofCard := Delivery{Kind: Enrolment, ReportID: cardReport.ID}
	ofOrder := Delivery{Kind: Purchase, ReportID: orderReport.ID}
	tired := Delivery{Kind: Purchase, ReportID: orderReport.ID, Attempts: orderAttempts}
	for name, test := range map[string]struct {
		delivery  Delivery
		enrolment facts.Enrolment
		want      error
	}{
		"it stands":                        {ofCard, reportedBy("", orderReport, cardReport), nil},
		"the card has left":                {ofCard, reportedBy(facts.FromCRM, cardReport), errCancelled},
		"an unmerge has moved it":          {ofCard, reportedBy("", orderReport), errNotIdentified},
		"the order is refunded":            {ofOrder, reportedBy(facts.FromOrder, orderReport), errRefunded},
		"an operator cancels an order's":   {ofOrder, reportedBy(facts.FromOperator, orderReport), errCancelled},
		"the order may yet join the card":  {ofOrder, reportedBy("", cardReport), errNotIdentified},
		"the order has nothing to join":    {ofOrder, reportedBy(facts.FromCRM, cardReport), nil},
		"identity never applies the order": {tired, reportedBy("", cardReport), nil},
	} {
		_, err := enrolmentOf(&test.delivery, []facts.Enrolment{test.enrolment})
		require.ErrorIs(t, err, test.want, name)
	}
}

func TestOneDeliveryTellsOfAnEnrolment(t *testing.T) {
	t.Parallel()
	own, other := uuid.New(), uuid.New()
	both := reportedBy("", cardReport, orderReport)
	for name, test := range map[string]struct {
		kind      Kind
		enrolment facts.Enrolment
		sent      []uuid.UUID
		want      bool
	}{
		"a card alone":                       {Enrolment, reportedBy("", cardReport), nil, true},
		"a card gives way to its order":      {Enrolment, both, nil, false},
		"the order goes":                     {Purchase, both, nil, true},
		"an order after its card was sent":   {Purchase, both, []uuid.UUID{other}, false},
		"a retry, though an order has come":  {Enrolment, both, []uuid.UUID{own}, true},
		"a retry, though a merge has joined": {Enrolment, both, []uuid.UUID{other, own}, true},
	} {
		require.Equal(t, test.want, mayConvert(&Delivery{ID: own, Kind: test.kind}, test.enrolment, test.sent), name)
	}
}
