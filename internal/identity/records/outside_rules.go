package records

import (
	"cmp"
	"regexp"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/words"
)

const (
	maxTextLength = 200
	// maxClockError is how far ahead an outside service's clock may be.
	maxClockError = 24 * time.Hour
	// maxCents is a trillion reais.
	maxCents = 100_000_000_000_000
)

var (
	systemName   = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
	earliestTime = time.Date(1970, time.January, 2, 0, 0, 0, 0, time.UTC)
)

// checkOrder returns the first thing that is wrong with an outside service's order, once its defaults are filled in.
func checkOrder(order facts.Order, now time.Time) error {
	if order.PersonID == uuid.Nil && order.SubmissionID == uuid.Nil {
		return fault.BadInput.Errorf("data.person_id or data.submission_id is required")
	}
	return cmp.Or(
		checkAmount(order.Cents, order.Currency),
		checkRequiredText("order_id", order.OrderID),
		checkText("product", order.Product),
		checkSystem(order.System),
		checkTime(order.At, now),
	)
}

func checkEnrolment(enrolment facts.OutsideEnrolment, now time.Time) error {
	if enrolment.At.IsZero() {
		return fault.BadInput.Errorf("data.at is required")
	}
	return cmp.Or(
		checkPerson(enrolment.PersonID),
		checkAmount(enrolment.Cents, enrolment.Currency),
		checkText("external_id", enrolment.ExternalID),
		checkText("product", enrolment.Product),
		checkSystem(enrolment.System),
		checkTime(enrolment.At, now),
	)
}

func checkAmount(cents int64, currency string) error {
	switch {
	case cents < 0 || cents > maxCents:
		return fault.BadInput.Errorf("data.cents must be from 0 to %d", maxCents)
	case cents > 0 && currency == "":
		return fault.BadInput.Errorf("data.currency is required with data.cents")
	case currency != "" && !currencyCode.MatchString(currency):
		return fault.BadInput.Errorf("data.currency must be an ISO 4217 code, such as BRL")
	default:
		return nil
	}
}

func checkPresence(presence facts.Presence, now time.Time) error {
	return cmp.Or(checkPerson(presence.PersonID), checkTime(presence.At, now))
}

func checkReference(ref facts.Reference) error {
	return cmp.Or(checkPerson(ref.PersonID), checkRequiredText("external_id", ref.ExternalID), checkSystem(ref.System))
}

func checkPerson(id uuid.UUID) error {
	if id == uuid.Nil {
		return fault.BadInput.Errorf("data.person_id is required")
	}
	return nil
}

func checkSystem(name string) error {
	if !systemName.MatchString(name) {
		return fault.BadInput.Errorf("data.system must be up to 40 lower-case letters, digits, hyphens or underscores")
	}
	return nil
}

func checkTime(at, now time.Time) error {
	if at.Before(earliestTime) || at.After(now.Add(maxClockError)) {
		return fault.BadInput.Errorf("the fact's time is before 1970, or more than a day from now")
	}
	return nil
}

func checkRequiredText(member, text string) error {
	if text == "" {
		return fault.BadInput.Errorf("data.%s is required", member)
	}
	return checkText(member, text)
}

func checkText(member, text string) error {
	if utf8.RuneCountInString(text) > maxTextLength || words.Clean(text) != text {
		return fault.BadInput.Errorf("data.%s must be one line of up to %d characters", member, maxTextLength)
	}
	return nil
}
