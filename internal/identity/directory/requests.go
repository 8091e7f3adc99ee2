package directory

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/purge"
	"cortex/internal/platform/token"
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
	Rows     purge.Counts
	// Duplicates are those who wait in the queue as possibly the same person.
	Duplicates []uuid.UUID
}

// PreviewErasure returns nil if there is nobody to erase.
func (d Directory) PreviewErasure(ctx context.Context, tenant, id uuid.UUID) (*ErasurePreview, error) {
	return ofPerson(ctx, d, tenant, id, func(tx *postgres.Tx, person uuid.UUID, subject *people.Subject) (_ *ErasurePreview, err error) {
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
	})
}

// Dossier is all that identity holds on a person, by table.
type Dossier struct {
	PersonID uuid.UUID
	Tables   map[string]any
}

// trail is what is about a person, and outlives their erasure.
var trail = purge.Places{
	{Table: "person_merges", Where: `person_id = ANY (?people) OR other_id = ANY (?people)`},
	{Table: "pii_access_log", Where: `id IN (SELECT access_id FROM pii_access_subjects WHERE person_id = ANY (?people))`},
}

// Dossier answers an access request, or returns nil if there is nobody. It is logged and limited as a reveal.
func (d Directory) Dossier(ctx context.Context, caller token.Caller, id uuid.UUID) (*Dossier, error) {
	if err := caller.Require(RequestsPermission); err != nil {
		return nil, err
	}
	return ofPerson(ctx, d, caller.Tenant, id, func(tx *postgres.Tx, person uuid.UUID, subject *people.Subject) (*Dossier, error) {
		if err := d.spendReveal(ctx, tx, caller); err != nil {
			return nil, err
		}
		tables, err := slices.Concat(people.Holdings, trail).Read(ctx, tx, subject)
		if err != nil {
			return nil, err
		}
		delete(tables, "name_keys") // they are hashes and nothing else
		if tables["consent"], err = consentOf(ctx, tx, person); err != nil {
			return nil, err
		}
		kinds, err := d.decryptInto(ctx, tx, tables, subject)
		if err != nil {
			return nil, err
		}
		return &Dossier{person, tables}, accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Reveal, Purpose: accesslog.SubjectAccess, Fields: kinds, People: []uuid.UUID{person},
		})
	})
}

// decryptInto gives the encrypted rows their text, and returns the kinds of data that it read.
func (d Directory) decryptInto(ctx context.Context, tx *postgres.Tx, tables map[string]any, subject *people.Subject) (kinds []string, err error) {
	var (
		attributes []vault.Attribute
		commands   []people.Command
		texts      = map[string]string{}
	)
	if err := tx.NewSelect().Model(&attributes).Where("person_id = ANY (?people)", subject).Scan(ctx); err != nil {
		return nil, err
	}
	if err := tx.NewSelect().Model(&commands).Where("people && ?people AND reason_encrypted IS NOT NULL", subject).Scan(ctx); err != nil {
		return nil, err
	}
	for _, attribute := range attributes {
		value, err := d.Vault.Read(attribute)
		if err != nil {
			return nil, err
		}
		texts[attribute.ID.String()], kinds = value.Expose(), append(kinds, string(attribute.Kind))
	}
	for _, command := range commands {
		reason, err := d.Vault.Decrypt(tx.Tenant, command.ID, command.ReasonEncrypted)
		if err != nil {
			return nil, err
		}
		texts[command.ID.String()], kinds = reason.Expose(), append(kinds, "reason")
	}
	for table, column := range map[string]string{"attributes": "value", "commands": "reason"} {
		rows, _ := tables[table].([]purge.Row)
		for _, row := range rows {
			id, _ := row["id"].(string)
			row[column] = texts[id]
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds))), nil
}

// ofPerson runs fn for the person that an id stands for. It returns nil for nobody, and for somebody erased.
func ofPerson[T any](ctx context.Context, d Directory, tenant, id uuid.UUID, fn func(*postgres.Tx, uuid.UUID, *people.Subject) (*T, error)) (*T, error) {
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
