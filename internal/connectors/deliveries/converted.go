package deliveries

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/consent"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// orderAttempts is for how many attempts, about an hour's worth, a purchase waits for identity to apply its order.
const orderAttempts = 12

// withEnrolment completes an enrolment, or an order's purchase, unless the platform has been told of that enrolment.
func (s conversionSender) withEnrolment(
	ctx context.Context,
	conversion ads.Conversion,
	delivery *Delivery,
	personID uuid.UUID,
) (ads.Conversion, error) {
	all, err := s.reader.Enrolments(ctx, personID)
	if err != nil {
		return ads.Conversion{}, err
	}
	enrolment, err := enrolmentOf(delivery, all)
	if err != nil {
		return ads.Conversion{}, err
	}
	conversion.EnrolledBy = facts.FromOrder
	conversion.IsFromCheckout = delivery.OrderKey == delivery.SubmissionID // See [intake.Store.OrderKey].
	if delivery.Kind == Enrolment {
		conversion.EnrolledBy = enrolment.Reports[0].Source
		conversion.At = enrolment.EnrolledAt
		conversion.URL = "" // That is the form's page, and the enrolment happened elsewhere.
		conversion.Sale = facts.Sale{Product: enrolment.Product, Cents: enrolment.Cents, Currency: enrolment.Currency}
	}
	if time.Since(conversion.At) > s.platform.MaxAge {
		return ads.Conversion{}, errTooOld
	}

	// The first look spares the person a reveal. Only the second, which comes after their consent, is binding.
	look := func(tx *postgres.Tx) error { return requireUnconverted(ctx, tx, delivery, enrolment) }
	if err := s.db.InTenant(ctx, delivery.TenantID, look); err != nil {
		return ads.Conversion{}, err
	}
	conversion, err = s.withPerson(ctx, conversion, personID, consent.Full)
	if err != nil {
		return ads.Conversion{}, err
	}
	return conversion, s.markConverted(ctx, delivery, enrolment)
}

// enrolmentOf returns the standing enrolment, among a person's, that a delivery is about.
func enrolmentOf(delivery *Delivery, all []facts.Enrolment) (facts.Enrolment, error) {
	mayJoinAnother := false
	for _, enrolment := range all {
		isItsOwn := slices.Contains(reportIDs(enrolment), delivery.ReportID)
		switch {
		case isItsOwn && enrolment.Stands():
			return enrolment, nil
		case isItsOwn && enrolment.CancelledBy == facts.FromOrder && delivery.Kind == Purchase:
			return facts.Enrolment{}, errRefunded
		case isItsOwn:
			return facts.Enrolment{}, errCancelled
		case enrolment.Stands() && !hasOrder(enrolment):
			mayJoinAnother = true
		}
	}
	// Tracking has yet to hear of an unmerge, or identity of the order.
	if delivery.Kind == Enrolment || (mayJoinAnother && delivery.Attempts < orderAttempts) {
		return facts.Enrolment{}, errNotIdentified
	}
	return facts.Enrolment{Reports: []facts.EnrolmentReport{{ID: delivery.ReportID, Source: facts.FromOrder}}}, nil
}

func reportIDs(enrolment facts.Enrolment) []uuid.UUID {
	reports := make([]uuid.UUID, len(enrolment.Reports))
	for i, report := range enrolment.Reports {
		reports[i] = report.ID
	}
	return reports
}

// mayConvert decides whether a delivery is the one that tells its platform of an enrolment, given the deliveries that
// have been sent for the enrolment's reports. The first to be sent is. Until one has been, an order's comes first.
func mayConvert(delivery *Delivery, enrolment facts.Enrolment, sent []uuid.UUID) bool {
	if len(sent) > 0 {
		return slices.Contains(sent, delivery.ID)
	}
	return delivery.Kind == Purchase || !hasOrder(enrolment)
}

func requireUnconverted(ctx context.Context, tx *postgres.Tx, delivery *Delivery, enrolment facts.Enrolment) error {
	var sent []uuid.UUID
	err := tx.NewRaw(
		`SELECT delivery_id FROM converted_reports WHERE connector_id = ? AND report_id = ANY (?)`,
		delivery.ConnectorID, postgres.Keys(reportIDs(enrolment)),
	).Scan(ctx, &sent)
	if err != nil {
		return fmt.Errorf("look for the enrolment's conversions: %w", err)
	}
	if !mayConvert(delivery, enrolment, sent) {
		return errAlreadyConverted
	}
	return nil
}

const insertConverted = `
	INSERT INTO converted_reports (tenant_id, connector_id, report_id, delivery_id, submission_id)
	SELECT current_tenant(), ?connector_id, unnest(?report_ids::uuid[]), ?delivery_id, ?submission_id
	ON CONFLICT DO NOTHING`

// markConverted gives a delivery all of its enrolment's reports. So however a merge or an unmerge regroups them later,
// no other delivery is sent for any of them.
func (s conversionSender) markConverted(ctx context.Context, delivery *Delivery, enrolment facts.Enrolment) error {
	isErased := true
	mark := func(tx *postgres.Tx) error {
		isErased = false
		// Two replicas may each be sending one of the enrolment's deliveries.
		if err := tx.Lock(ctx, "conversions of "+delivery.ConnectorID.String()); err != nil {
			return fmt.Errorf("lock the connector's conversions: %w", err)
		}
		if err := requireUnconverted(ctx, tx, delivery, enrolment); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, insertConverted, postgres.Args{
			"connector_id": delivery.ConnectorID,
			"report_ids": postgres.Column(
				enrolment.Reports,
				func(r facts.EnrolmentReport) uuid.UUID { return r.ID },
			),
			"delivery_id":   delivery.ID,
			"submission_id": delivery.SubmissionID,
		})
		if err != nil {
			return fmt.Errorf("record the enrolment's conversion: %w", err)
		}
		return nil
	}
	if err := erasure.SkipIfErased(ctx, s.db, delivery.TenantID, []uuid.UUID{delivery.SubmissionID}, mark); err != nil {
		return err
	}
	if isErased {
		return errErased
	}
	return nil
}
