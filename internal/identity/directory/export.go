package directory

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/consent"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/sheet"
	"cortex/internal/platform/token"
	"cortex/internal/shared/pii"
)

// maxExportedValues bounds the work for a person with more values than any real one has.
const maxExportedValues = 200

// ExportPart is one part of an export's file. It has only the list until that is ready.
type ExportPart struct {
	exports.List

	Text pii.Text
	// Rows is how many people are in the text.
	Rows int
	// LeftOut is how many more would be, had they consented.
	LeftOut int
}

// Export returns a part of one of the caller's own exports, or nil if there is no such export. It logs the people in
// that part.
func (d Directory) Export(ctx context.Context, caller token.Caller, id uuid.UUID, number int) (*ExportPart, error) {
	if err := caller.Require(ExportPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (*ExportPart, error) {
		list, err := exports.Find(ctx, tx, caller.ID, id)
		if err != nil {
			return nil, err
		}
		switch {
		case list == nil:
			return nil, nil
		case !list.IsReady() || list.Refusal != "":
			return &ExportPart{List: *list}, nil
		case number < 0 || number >= list.Parts:
			return nil, fault.BadInput.Errorf("the parts of this export are 0 to %d", list.Parts-1)
		}
		return d.writePart(ctx, tx, caller, *list, number)
	})
}

// writePart checks consent again, since somebody may have withdrawn it after the list was made.
func (d Directory) writePart(
	ctx context.Context, tx *postgres.Tx, caller token.Caller, list exports.List, number int,
) (*ExportPart, error) {
	rows, leftOut, err := list.Part(ctx, tx, number)
	if err != nil {
		return nil, err
	}
	personOf := func(row exports.Row) uuid.UUID { return row.PersonID }
	listed := lists.Map(rows, personOf)
	consents, err := consent.Current(ctx, tx, listed...)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row exports.Row) bool { return !allows(consents[row.PersonID], list.Purpose) })
	allowed := lists.Map(rows, personOf)
	withdrawn := len(listed) - len(rows)
	list.People -= withdrawn

	layout := layoutOf(list)
	lines, err := d.loadLines(ctx, tx, rows, allowed, layout, consents)
	if err != nil {
		return nil, err
	}
	csv := sheet.Rows(lines)
	if number == 0 {
		csv = sheet.Header(layout.header) + csv
	}

	read := accesslog.Read{Operation: accesslog.Export, Purpose: list.Purpose, People: allowed}
	for _, kind := range layout.kinds {
		read.Fields = append(read.Fields, string(kind))
	}
	part := &ExportPart{List: list, Text: pii.Text(csv), Rows: len(rows), LeftOut: leftOut + withdrawn}
	return part, accesslog.Record(ctx, tx, caller, read)
}

// loadLines returns the cells of each row. It leaves out what is not surely the person's: a disputed document, or a
// contact that has passed to somebody else.
func (d Directory) loadLines(
	ctx context.Context, tx *postgres.Tx, rows []exports.Row, people []uuid.UUID, layout exportLayout,
	consents map[uuid.UUID]facts.Consent,
) ([][]string, error) {
	valuesQuery := tx.NewSelect().Model((*vault.Attribute)(nil)).
		Where("person_id = owner.id AND kind IN (?)", bun.List(layout.kinds)).
		Where("removed_by IS NULL AND unbound_at IS NULL AND NOT is_disputed").
		OrderExpr(bestFirst).
		Limit(maxExportedValues)
	attributes, err := postgres.PerOwnerIn[vault.Attribute](ctx, tx, people, valuesQuery)
	if err != nil {
		return nil, fmt.Errorf("load the values to export: %w", err)
	}
	names, err := d.shownNames(ctx, tx, people)
	if err != nil {
		return nil, err
	}

	lines := make([][]string, len(rows))
	for i, row := range rows {
		texts, err := d.decryptForSheet(attributes[row.PersonID])
		if err != nil {
			return nil, err
		}
		texts[pii.Name] = []string{names[row.PersonID].Text.Expose()}
		lines[i] = layout.line(row, texts, consents[row.PersonID])
	}
	return lines, nil
}

// decryptForSheet returns the distinct values of each kind, in the order of the attributes.
func (d Directory) decryptForSheet(attributes []vault.Attribute) (map[pii.Kind][]string, error) {
	texts := map[pii.Kind][]string{}
	for _, attribute := range attributes {
		value, err := d.Vault.Read(attribute)
		if err != nil {
			return nil, err
		}
		text := formatForSheet(attribute, value)
		if !slices.Contains(texts[attribute.Kind], text) {
			texts[attribute.Kind] = append(texts[attribute.Kind], text)
		}
	}
	return texts, nil
}
