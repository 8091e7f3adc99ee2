package directory

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/sheet"
	"cortex/internal/platform/token"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// ExportPermission lets a caller read personal data in bulk.
const ExportPermission = "leads.contacts.export"

// The file is for a Brazilian spreadsheet, and so is in Portuguese.
var (
	exportedKinds = []pii.Kind{pii.Name, pii.Email, pii.Phone, pii.CPF, pii.BirthDate}
	exportColumns = []string{
		"Nome",
		"E-mail",
		"Telefone",
		"CPF",
		"Nascimento",
		"Outros contatos",
		"Situação",
		"Consentimento: análise",
		"Consentimento: anúncios",
	}
	// An export for advertising has no guardian's columns.
	guardianKinds   = []pii.Kind{pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}
	guardianColumns = []string{"Nome do responsável", "E-mail do responsável", "Telefone do responsável"}

	inPortuguese = map[string]string{
		"identified": "identificado", "enrolled": "matriculado",
		string(facts.Granted): "concedido", string(facts.Denied): "negado", string(facts.Absent): "ausente",
	}
)

// ExportPart is one part of an export. It has only the list until that is ready.
type ExportPart struct {
	exports.List

	Text pii.Text
	// Rows is how many people are in the text. LeftOut is how many more would be, had they consented.
	Rows, LeftOut int
}

// Export returns a part of one of the caller's own exports, or nil. It logs the people in that part.
func (d Directory) Export(ctx context.Context, caller token.Caller, id uuid.UUID, number int) (*ExportPart, error) {
	if err := caller.Require(ExportPermission); err != nil {
		return nil, err
	}
	return postgres.Get(ctx, d.DB, caller.Tenant, func(tx *postgres.Tx) (*ExportPart, error) {
		list, err := exports.Find(ctx, tx, caller.ID, id)
		switch {
		case err != nil || list == nil:
			return nil, err
		case list.ListingID == uuid.Nil || list.Refusal != "":
			return &ExportPart{List: *list}, nil
		case number < 0 || number >= list.Parts:
			return nil, fault.BadInput.Errorf("the parts of this export are 0 to %d", list.Parts-1)
		}
		return d.writePart(ctx, tx, caller, *list, number)
	})
}

// writePart checks consent again, since somebody may have withdrawn it after the list was drawn up.
func (d Directory) writePart(
	ctx context.Context, tx *postgres.Tx, caller token.Caller, list exports.List, number int,
) (*ExportPart, error) {
	rows, leftOut, err := list.Part(ctx, tx, number)
	if err != nil {
		return nil, err
	}
	var listed []uuid.UUID
	for _, row := range rows {
		listed = append(listed, row.PersonID)
	}
	allowed, err := AllowedFor(ctx, tx, list.Purpose, listed)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row exports.Row) bool { return !slices.Contains(allowed, row.PersonID) })
	withdrawn := len(listed) - len(rows)
	list.People -= withdrawn

	kinds, header := exportedKinds, slices.Concat(exportColumns, list.Columns, []string{"ID"})
	if slices.ContainsFunc(kindsFor(list.Purpose), pii.Kind.OfGuardian) {
		kinds, header = slices.Concat(kinds, guardianKinds), slices.Concat(header, guardianColumns)
	}
	lines, err := d.lines(ctx, tx, rows, allowed, kinds)
	if err != nil {
		return nil, err
	}
	csv := sheet.Rows(lines)
	if number == 0 {
		csv = sheet.Header(header) + csv
	}

	read := accesslog.Read{Operation: accesslog.Export, Purpose: list.Purpose, People: allowed}
	for _, kind := range kinds {
		read.Fields = append(read.Fields, string(kind))
	}
	part := &ExportPart{List: list, Text: pii.Text(csv), Rows: len(rows), LeftOut: leftOut + withdrawn}
	return part, accesslog.Record(ctx, tx, caller, read)
}

// lines leaves out what is not surely the person's: a disputed document, or a contact that has passed to somebody else.
func (d Directory) lines(
	ctx context.Context, tx *postgres.Tx, rows []exports.Row, people []uuid.UUID, kinds []pii.Kind,
) ([][]string, error) {
	attributes, err := postgres.PerOwnerIn[vault.Attribute](
		ctx,
		tx,
		people,
		tx.NewSelect().Model((*vault.Attribute)(nil)).
			Where("person_id = owner.id AND kind IN (?) AND removed_by IS NULL AND unbound_at IS NULL AND NOT is_disputed", bun.List(kinds)).
			OrderExpr(bestFirst).Limit(maxExportedValues),
	)
	if err != nil {
		return nil, err
	}
	consents, err := postgres.PerOwnerIn[facts.Consent](ctx, tx, people, bun.Safe(consentQuery))
	if err != nil {
		return nil, err
	}
	names, err := d.shownNames(ctx, tx, people)
	if err != nil {
		return nil, err
	}

	lines := make([][]string, len(rows))
	for i, row := range rows {
		texts, err := d.sheetTexts(attributes[row.PersonID])
		if err != nil {
			return nil, err
		}
		texts[pii.Name] = []string{names[row.PersonID].Text.Expose()}
		own, guardians := cellsOf(texts, kinds)
		consent := consents[row.PersonID][0]
		standing := []string{
			inPortuguese[row.Status], inPortuguese[string(consent.Analytics)], inPortuguese[string(consent.Ads)],
		}
		lines[i] = slices.Concat(own, standing, row.Cells, []string{row.PersonID.String()}, guardians)
	}
	return lines, nil
}

// sheetTexts returns the distinct values of each kind, in the order of the attributes.
func (d Directory) sheetTexts(attributes []vault.Attribute) (map[pii.Kind][]string, error) {
	texts := map[pii.Kind][]string{}
	for _, attribute := range attributes {
		value, err := d.Vault.Read(attribute)
		if err != nil {
			return nil, err
		}
		if text := forSheet(attribute, value); !slices.Contains(texts[attribute.Kind], text) {
			texts[attribute.Kind] = append(texts[attribute.Kind], text)
		}
	}
	return texts, nil
}

// cellsOf gives the person a cell for the best value of each kind and one for their other contacts. A guardian's cell
// has every value of its kind.
func cellsOf(texts map[pii.Kind][]string, kinds []pii.Kind) (own, guardians []string) {
	const separator = " | "
	var others []string
	for _, kind := range kinds {
		values := texts[kind]
		switch {
		case kind.OfGuardian():
			guardians = append(guardians, strings.Join(values, separator))
		case len(values) == 0:
			own = append(own, "")
		default:
			own = append(own, values[0])
			if kind == pii.Email || kind == pii.Phone {
				others = append(others, values[1:]...)
			}
		}
	}
	return append(own, strings.Join(others, separator)), guardians
}

// maxExportedValues bounds the work for a person with more values than any real one has.
const maxExportedValues = 200

// forSheet punctuates what a spreadsheet would otherwise take for a number, and strip of its zeros.
func forSheet(attribute vault.Attribute, value pii.Text) string {
	text := value.Expose()
	if !attribute.IsValid {
		return text
	}
	switch attribute.Kind.Base() {
	case pii.CPF:
		return text[:3] + "." + text[3:6] + "." + text[6:9] + "-" + text[9:]
	case pii.Phone:
		return identifier.Dialled(value).Expose()
	case pii.BirthDate:
		day, _ := time.Parse(time.DateOnly, text) // a valid one is stored so
		return day.Format(sheet.DateLayout)
	default:
		return text
	}
}
