package fold

import (
	"crypto/sha256"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
)

// Report is one source's word that somebody has enrolled, or that an enrolment is cancelled.
type Report struct {
	bun.BaseModel `bun:"enrolment_reports,alias:report"`

	// ID comes from [ReportID], so a source that repeats itself makes no second report.
	ID       uuid.UUID `bun:",pk"`
	TenantID uuid.UUID
	// SubmissionID ties it to a person, through merges, unmerges and detaches.
	SubmissionID uuid.UUID
	Source       facts.EnrolmentSource
	// System is the short name of the checkout, the CRM or the outside system, if there is one.
	System string
	// OccurredAt is the date of the enrolment or the cancellation.
	OccurredAt time.Time
	// ReportedAt places it among the others. It differs from OccurredAt where an operator gives an earlier date.
	ReportedAt time.Time

	Product string
	// Cents are hundredths of the currency. Currency is empty if the source gave no amount.
	Cents      int64
	Currency   string
	ExternalID string
	DiscountID uuid.UUID `bun:",nullzero"`

	IsCancellation bool
	// CancelsID is the report whose enrolment a cancellation ends. Without one, it goes by outside id and product.
	CancelsID uuid.UUID `bun:",nullzero"`

	// WithdrawnAt is when a card left its lane, and Version orders what tracking has said of that card.
	WithdrawnAt time.Time `bun:",nullzero"`
	Version     int
}

// ReportID returns the id of a report, given whatever identifies it to its source. The migration that made reports of
// stored orders computes the same in SQL.
func ReportID(source facts.EnrolmentSource, key ...string) uuid.UUID {
	sum := sha256.Sum256([]byte(string(source) + "\n" + strings.Join(key, "\n")))
	return uuid.UUID(sum[:16])
}

// CancellationID returns the id of the cancellation that a cause, such as a command, makes of a report.
func CancellationID(report uuid.UUID, cause string) uuid.UUID {
	return uuid.NewSHA1(report, []byte(cause))
}
