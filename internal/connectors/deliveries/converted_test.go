package deliveries

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/ads"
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
		delivery := Delivery{ID: own, Kind: test.kind, SubmissionID: uuid.New()}
		require.Equal(t, test.want, mayConvert(&delivery, test.enrolment, test.sent), name)
	}
}

func TestAPagesPurchaseIsTheSameSaleAsTheNearestEnrolmentThatItDoesNotContradict(t *testing.T) {
	t.Parallel()
	day := func(n int) time.Time { return time.Date(2027, time.March, n, 12, 0, 0, 0, time.UTC) }
	bought := func(on int, product string) Delivery {
		return Delivery{ID: uuid.New(), OccurredAt: day(on), Sale: facts.Sale{Product: product}}
	}
	enrolments := []facts.Enrolment{
		{EnrolledAt: day(1), Product: "Direito", Reports: []facts.EnrolmentReport{cardReport}},
		{EnrolledAt: day(20), Product: "Letras", Reports: []facts.EnrolmentReport{orderReport}},
	}
	for name, test := range map[string]struct {
		purchases []Delivery
		want      []string
	}{
		"the nearest":     {[]Delivery{bought(15, "")}, []string{"Letras"}},
		"its own product": {[]Delivery{bought(15, "DIREITO")}, []string{"Direito"}},
		"another product": {[]Delivery{bought(15, "Apostila")}, []string{""}},
		"too long after":  {[]Delivery{bought(51, "")}, []string{""}},
		"one each":        {[]Delivery{bought(1, ""), bought(2, ""), bought(3, "")}, []string{"Direito", "Letras", ""}},
	} {
		paired := pairPurchases(test.purchases, enrolments)
		for i, purchase := range test.purchases {
			require.Equal(t, test.want[i], paired[purchase.ID].Product, name)
		}
	}
}

func TestOnlyAFreshEnrolmentWithNoAmountWaitsForOne(t *testing.T) {
	t.Parallel()
	now := time.Now()
	fresh := ads.Conversion{At: now.Add(-time.Hour)}
	free := ads.Conversion{At: now, Sale: facts.Sale{Currency: facts.Reais}}
	require.Equal(t, 23*time.Hour, timeToWaitForAmount(fresh, &Delivery{Kind: Enrolment}, now))
	require.Negative(t, timeToWaitForAmount(fresh, &Delivery{Kind: Enrolment}, now.Add(amountWait)))
	require.Zero(t, timeToWaitForAmount(free, &Delivery{Kind: Enrolment}, now))
	require.Zero(t, timeToWaitForAmount(fresh, &Delivery{Kind: Purchase}, now))
	require.Zero(t, timeToWaitForAmount(fresh, &Delivery{Kind: Enrolment, Reason: awaitingAmount}, now))
}
