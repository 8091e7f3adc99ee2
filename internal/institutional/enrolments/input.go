package enrolments

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

const (
	maxTextLength           = 200
	earliestDay   civil.Day = "1971-01-01"
	noonHour                = 12
)

var systemName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// Input is what an operator says of an enrolment. All but the person is optional.
type Input struct {
	PersonID uuid.UUID
	Day      civil.Day
	// ProductID is one of the tenant's products. Product is a name, for a tenant that lists none.
	ProductID  uuid.UUID
	Product    string
	Amount     *money.Decimal
	DiscountID uuid.UUID
	// System is whose id ExternalID is.
	System     string
	ExternalID string
}

// cleaned returns the input without spare spaces, or the first thing that is wrong with it.
func (in Input) cleaned() (Input, error) {
	in.Product = strings.TrimSpace(in.Product)
	in.ExternalID = strings.TrimSpace(in.ExternalID)
	for _, text := range []string{in.Product, in.ExternalID} {
		if utf8.RuneCountInString(text) > maxTextLength || words.Clean(text) != text {
			return in, fault.BadInput.Errorf(
				"product and externalId are one line of up to %d characters",
				maxTextLength,
			)
		}
	}
	if _, personalValues := pii.Redact(in.Product); personalValues > 0 {
		return in, fault.BadInput.Because("product_is_personal",
			"a product's name is stored in clear, so it cannot hold an e-mail, a phone or a CPF")
	}
	if in.Product != "" && in.ProductID != uuid.Nil {
		return in, fault.BadInput.Errorf("give productId or product, and not both")
	}
	if in.System != "" && !systemName.MatchString(in.System) {
		return in, fault.BadInput.Errorf("system must be up to 40 lower-case letters, digits, hyphens or underscores")
	}
	return in, nil
}

// timeOf returns when somebody enrolled: now if it was today, and otherwise noon of that day in now's time zone.
func timeOf(day civil.Day, now time.Time) (time.Time, error) {
	today := civil.Of(now)
	if day == "" || day == today {
		return now, nil
	}
	if day > today || day < earliestDay {
		return time.Time{}, fault.BadInput.Because("enrolment_date", "the date must be from 1971 to today")
	}
	midnight, err := time.Parse(time.DateOnly, string(day))
	if err != nil {
		return time.Time{}, fault.BadInput.Errorf("the date is not a day")
	}
	return time.Date(midnight.Year(), midnight.Month(), midnight.Day(), noonHour, 0, 0, 0, now.Location()), nil
}
