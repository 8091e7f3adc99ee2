package deliveries

import (
	"context"
	"encoding/hex"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/people"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
)

// courier is what every destination works with.
type courier struct {
	account *accounts.Account
	reader  *people.Reader
	db      *postgres.DB
	hasher  keyring.Hasher
}

// pseudonym is what this destination, and no other, knows a person or a browser by.
func (c courier) pseudonym(id uuid.UUID) string {
	return hex.EncodeToString(c.hasher.Hash(c.account.Tenant, c.account.ID.String(), id.String())[:16])
}

// identified returns a delivery's submission once it has its person.
func (c courier) identified(ctx context.Context, d *Delivery) (people.Submission, error) {
	submission, err := c.reader.Submission(ctx, d.SubmissionID)
	if err == nil && (!submission.Processed || submission.Person.ID == uuid.Nil) {
		return submission, errNotIdentified
	}
	return submission, err
}
