package directory

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/people"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// RequestsPermission lets a caller answer a person's request for their own data.
const RequestsPermission = "privacy.requests.answer"

// ErasurePreview is what erasing a person would take from identity.
type ErasurePreview struct {
	PersonID uuid.UUID
	// Version changes whenever somebody is merged with the person or parted from them.
	Version string
	// Absorbed is how many other people have been merged into this one, and would be erased too.
	Absorbed int
	Rows     erasure.Counts
	// Duplicates are those who wait in the queue as possibly the same person.
	Duplicates []uuid.UUID
}

// PreviewErasure returns nil if there is nobody to erase.
func (d Directory) PreviewErasure(ctx context.Context, tenant, id uuid.UUID) (*ErasurePreview, error) {
	return ofPerson(
		ctx,
		d,
		tenant,
		id,
		func(tx *postgres.Tx, person uuid.UUID, subject *people.Subject) (_ *ErasurePreview, err error) {
			preview := &ErasurePreview{PersonID: person, Absorbed: len(subject.People) - 1}
			if preview.Version, err = people.PreviewVersion(ctx, tx, subject); err != nil {
				return nil, err
			}
			if preview.Rows, err = people.Holdings.Count(ctx, tx, subject); err != nil {
				return nil, err
			}
			return preview, tx.NewRaw(`
			SELECT CASE WHEN person_a = ?0 THEN person_b ELSE person_a END FROM merge_candidates
			WHERE status = ?1 AND (person_a = ?0 OR person_b = ?0) ORDER BY confidence DESC, id LIMIT ?2`,
				person, people.Pending, maxFound).Scan(ctx, &preview.Duplicates)
		},
	)
}

// ofPerson runs fn for the person that an id stands for. It returns nil for nobody, and for somebody erased.
func ofPerson[T any](
	ctx context.Context,
	d Directory,
	tenant, id uuid.UUID,
	fn func(*postgres.Tx, uuid.UUID, *people.Subject) (*T, error),
) (*T, error) {
	return postgres.Get(ctx, d.DB, tenant, func(tx *postgres.Tx) (*T, error) {
		found, err := resolve(ctx, tx, id)
		if err != nil || found.State != Known {
			return nil, err
		}
		subject, err := people.SubjectOf(ctx, tx, found.PersonID)
		if err != nil {
			return nil, err
		}
		return fn(tx, found.PersonID, subject)
	})
}
