package deliveries

import (
	"context"
	"fmt"
	"slices"
	"time"

	"cortex/internal/connectors/ads"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

const (
	// amountWait is for how long an enrolment with no amount waits for its order. It leaves two of GA4's three days
	// for retries.
	amountWait     = 24 * time.Hour
	awaitingAmount = "awaiting_amount"
)

// waitForAmount holds back an enrolment that has no amount, if an order may bring one and the platform would not take
// it later. An order that comes meanwhile is sent at once, in the enrolment's place.
func (s conversionSender) waitForAmount(ctx context.Context, conversion ads.Conversion, delivery *Delivery) error {
	wait := timeToWaitForAmount(conversion, delivery, time.Now())
	if wait <= 0 || s.platform.TakesAdjustments {
		return nil
	}
	mayCome, err := postgres.Get(ctx, s.db, delivery.TenantID, func(tx *postgres.Tx) (bool, error) {
		return getsPurchases(ctx, tx)
	})
	if err != nil || !mayCome {
		return err
	}
	return waitError{reason: awaitingAmount, wait: wait}
}

func timeToWaitForAmount(conversion ads.Conversion, delivery *Delivery, now time.Time) time.Duration {
	// One that is due with this reason has waited its time, or an operator has asked for it to be sent.
	hasWaited := delivery.Reason == awaitingAmount || delivery.WasSent
	if delivery.Kind != Enrolment || conversion.Sale.Currency != "" || hasWaited {
		return 0
	}
	return min(conversion.At.Add(amountWait).Sub(now), amountWait)
}

// getsPurchases reports whether a tenant has a checkout, or has had a purchase in the days for which triggers are kept.
func getsPurchases(ctx context.Context, tx *postgres.Tx) (bool, error) {
	connectors, err := configcopy.Configs(ctx, tx, facts.ConnectorConfig)
	if err != nil {
		return false, fmt.Errorf("load the connectors: %w", err)
	}
	if slices.ContainsFunc(connectors, func(c facts.Connector) bool { return c.Enabled && c.Kind.IsCheckout() }) {
		return true, nil
	}
	hasHadOne, err := tx.NewSelect().Table("occasions").Where("tenant_id = ? AND is_purchase", tx.Tenant).Exists(ctx)
	if err != nil {
		return false, fmt.Errorf("look for a recent purchase: %w", err)
	}
	return hasHadOne, nil
}
