package deliveries

import (
	"errors"
	"time"

	"cortex/internal/connectors/outbound"
	"cortex/internal/platform/worker"
)

const (
	// patience outlasts a weekend's outage.
	patience = 3 * 24 * time.Hour
	maxPause = 24 * time.Hour

	cortexUnavailable = "cortex_unavailable"
)

var backoff = worker.Backoff{Min: time.Second, Max: time.Hour}

// skipError is a rule that keeps a delivery from being sent.
type skipError string

func (s skipError) Error() string { return string(s) }

const (
	errNoConsent        skipError = "no_consent"
	errSharedBrowser    skipError = "shared_browser"
	errErased           skipError = "erased"
	errTooOld           skipError = "too_old"
	errRefunded         skipError = "refunded"
	errConnectorDeleted skipError = "connector_deleted"
)

var errNotIdentified = &outbound.Error{Code: "not_identified_yet", Temporary: true}

// settle records how an attempt ended, and returns for how long the destination has asked to be left alone.
func (d *Delivery) settle(result error, now time.Time) (pause time.Duration) {
	d.UpdatedAt, d.Reason, d.Detail = now, "", ""
	if result == nil {
		d.Status = Delivered
		return 0
	}
	if rule, ok := errors.AsType[skipError](result); ok {
		d.Status, d.Reason = Skipped, string(rule)
		return 0
	}
	failure, ok := errors.AsType[*outbound.Error](result)
	if !ok {
		failure = &outbound.Error{Code: cortexUnavailable, Temporary: true}
	}
	d.Status, d.Reason, d.Detail = Failed, failure.Code, failure.Detail
	if !failure.Temporary {
		return 0
	}
	pause = min(failure.After, maxPause)
	if now.Sub(d.TryingSince) < patience {
		d.Status, d.NextAttemptAt = Pending, now.Add(max(backoff.Delay(d.Attempts), pause))
	}
	return pause
}
