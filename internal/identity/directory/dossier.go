package directory

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/people"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/erasure"
)

// reasonKind is how the access log names an operator's reason among the kinds of data that were read.
const reasonKind = "reason"

// AccessRequest is a caller's leave to read all that is held on one person. Its ID is that of its row in the access log.
type AccessRequest struct {
	ID, PersonID uuid.UUID
	// logged are the kinds of data that this operation has already logged as read.
	logged []string
}

// OpenAccessRequest returns nil if there is nobody. It is logged and limited as a reveal.
func (d Directory) OpenAccessRequest(ctx context.Context, caller token.Caller, id uuid.UUID) (*AccessRequest, error) {
	if err := caller.Require(RequestsPermission); err != nil {
		return nil, err
	}
	open := func(tx *postgres.Tx, person uuid.UUID, subject *people.Subject) (*AccessRequest, error) {
		if err := d.spendReveal(ctx, tx, caller); err != nil {
			return nil, err
		}
		request := &AccessRequest{ID: ids.New(), PersonID: person}
		err := tx.NewRaw(`
			SELECT kind::text FROM attributes WHERE person_id = ANY (?people)
			UNION SELECT '`+reasonKind+`' FROM commands WHERE people && ?people AND reason_encrypted IS NOT NULL`,
			subject).Scan(ctx, &request.logged)
		if err != nil {
			return nil, fmt.Errorf("find the kinds of data held: %w", err)
		}
		slices.Sort(request.logged)
		return request, accesslog.RecordAs(ctx, tx, request.ID, caller, accesslog.Read{
			Operation: accesslog.Reveal,
			Purpose:   accesslog.SubjectAccess,
			Fields:    request.logged,
			People:    []uuid.UUID{person},
		})
	}
	return ofPerson(ctx, d, caller.Tenant, id, open)
}

// ResumeAccessRequest returns a request that this caller opened for this person within the hour, or nil if there is
// nobody. It spends nothing of the reveal budget, so a file of many parts costs as much as a file of one.
func (d Directory) ResumeAccessRequest(
	ctx context.Context,
	caller token.Caller,
	id, request uuid.UUID,
) (*AccessRequest, error) {
	if err := caller.Require(RequestsPermission); err != nil {
		return nil, err
	}
	resume := func(tx *postgres.Tx, person uuid.UUID, subject *people.Subject) (*AccessRequest, error) {
		// The row is linked to everybody whom the person stood for then, so it does not cover somebody merged in since.
		var covered int
		err := tx.NewRaw(`
			SELECT count(*) FROM pii_access_log access JOIN pii_access_subjects link ON link.access_id = access.id
			WHERE access.id = ? AND link.person_id IN (?) AND actor_id = ? AND operation = ? AND purpose = ?
				AND access.created_at > now() - interval '1 hour'`,
			request, bun.List(subject.People), caller.ID, accesslog.Reveal, accesslog.SubjectAccess).Scan(ctx, &covered)
		if err != nil {
			return nil, fmt.Errorf("find the access request: %w", err)
		}
		if covered != len(subject.People) {
			return nil, fault.Conflict.Errorf(
				"that request is not yours for this person, is over an hour old, or came before a merge: start again without requestId",
			)
		}
		return &AccessRequest{ID: request, PersonID: person}, nil
	}
	return ofPerson(ctx, d, caller.Tenant, id, resume)
}

// Dossier returns identity's rows for a request, with their values and reasons decrypted.
// If it decrypts anything that this operation has not logged, it logs that as an export.
func (d Directory) Dossier(
	ctx context.Context,
	caller token.Caller,
	request AccessRequest,
	extent erasure.Extent,
) (erasure.Part, error) {
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (erasure.Part, error) {
		subject, err := people.SubjectOf(ctx, tx, request.PersonID)
		if err != nil {
			return erasure.Part{}, err
		}
		part, err := dossierPlaces(request).Read(ctx, tx, subject, extent)
		if err != nil {
			return erasure.Part{}, err
		}
		if extent.IsFirst() {
			if part.Tables["consent"], err = consentOf(ctx, tx, request.PersonID); err != nil {
				return erasure.Part{}, err
			}
		}
		kinds, err := d.decryptInto(ctx, tx, part)
		if err != nil {
			return erasure.Part{}, err
		}
		if !slices.ContainsFunc(kinds, func(kind string) bool { return !slices.Contains(request.logged, kind) }) {
			return part, nil
		}
		return part, accesslog.Record(ctx, tx, caller, accesslog.Read{
			Operation: accesslog.Export,
			Purpose:   accesslog.SubjectAccess,
			Fields:    kinds,
			People:    []uuid.UUID{request.PersonID},
		})
	})
}

// dossierPlaces adds to a person's holdings what outlives their erasure, and leaves out a table that is all hashes.
func dossierPlaces(request AccessRequest) erasure.Places {
	places := slices.DeleteFunc(
		slices.Clone(people.Holdings),
		func(p erasure.Place) bool { return p.Table == "name_keys" },
	)
	return append(places,
		erasure.Place{Table: "person_merges", Where: `person_id = ANY (?people) OR other_id = ANY (?people)`},
		erasure.Place{Table: "pii_access_log", Where: `id <> '` + request.ID.String() + `'
			AND id IN (SELECT access_id FROM pii_access_subjects WHERE person_id = ANY (?people))`},
	)
}

// decryptInto gives the part's encrypted rows their text, and returns the kinds of data that it read.
func (d Directory) decryptInto(ctx context.Context, tx *postgres.Tx, part erasure.Part) ([]string, error) {
	var kinds []string
	err := addText(ctx, tx, part, "attributes", "value", func(attribute vault.Attribute) (uuid.UUID, string, error) {
		kinds = append(kinds, string(attribute.Kind))
		value, err := d.Vault.Read(attribute)
		return attribute.ID, value.Expose(), err
	})
	if err != nil {
		return nil, fmt.Errorf("decrypt the attributes: %w", err)
	}
	err = addText(ctx, tx, part, "commands", "reason", func(command people.Command) (uuid.UUID, string, error) {
		if command.ReasonEncrypted == nil { // it was erased after the part was read
			return command.ID, "", nil
		}
		kinds = append(kinds, reasonKind)
		reason, err := d.Vault.Decrypt(tx.Tenant, command.ID, command.ReasonEncrypted)
		return command.ID, reason.Expose(), err
	})
	if err != nil {
		return nil, fmt.Errorf("decrypt the reasons: %w", err)
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds))), nil
}

// addText loads the part's rows of a table as models, and adds to each the text that decrypt finds in it.
func addText[Model any](
	ctx context.Context, tx *postgres.Tx, part erasure.Part, table, member string,
	decrypt func(Model) (id uuid.UUID, text string, err error),
) error {
	rows, _ := part.Tables[table].([]json.RawMessage)
	if len(rows) == 0 {
		return nil
	}
	rowIDs := make([]uuid.UUID, len(rows))
	for i, row := range rows {
		var key struct{ ID uuid.UUID }
		if err := json.Unmarshal(row, &key); err != nil {
			return err
		}
		rowIDs[i] = key.ID
	}
	var models []Model
	if err := tx.NewSelect().Model(&models).Where("id IN (?)", bun.List(rowIDs)).Scan(ctx); err != nil {
		return err
	}
	texts := map[uuid.UUID]string{}
	for _, model := range models {
		id, text, err := decrypt(model)
		if err != nil {
			return err
		}
		texts[id] = text
	}

	for i, row := range rows {
		var members map[string]json.RawMessage
		err := json.Unmarshal(row, &members)
		if err != nil {
			return err
		}
		if members[member], err = json.Marshal(texts[rowIDs[i]]); err != nil {
			return err
		}
		if rows[i], err = json.Marshal(members); err != nil {
			return err
		}
	}
	return nil
}
