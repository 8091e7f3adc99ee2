package directory

import (
	"slices"
	"strings"
	"time"

	"cortex/internal/facts"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/vault"
	"cortex/internal/platform/sheet"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

// The file is for a Brazilian spreadsheet, and so is in Portuguese.
var (
	personKinds   = []pii.Kind{pii.Name, pii.Email, pii.Phone, pii.CPF, pii.BirthDate}
	personColumns = []string{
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
	whatsAppKinds   = []pii.Kind{pii.WhatsAppUsername, pii.WhatsAppID}
	guardianKinds   = []pii.Kind{pii.GuardianName, pii.GuardianEmail, pii.GuardianPhone}
	guardianColumns = []string{"Nome do responsável", "E-mail do responsável", "Telefone do responsável"}

	statusWords  = map[string]string{"identified": "identificado", "enrolled": "matriculado"}
	consentWords = map[facts.ConsentState]string{
		facts.Granted: "concedido",
		facts.Denied:  "negado",
		facts.Absent:  "ausente",
	}
)

// exportLayout says what an export has, and in which order.
type exportLayout struct {
	kinds  []pii.Kind
	header []string
	// leading is how many of tracking's cells come before the person's id. The others end the line.
	leading int
}

// layoutOf leaves the guardian's columns, and WhatsApp's names for a person, out of an export for advertising.
func layoutOf(list exports.List) exportLayout {
	leading := slices.Index(list.Columns, facts.ExportClosingColumns[0])
	if leading < 0 {
		leading = len(list.Columns) // An earlier release listed it.
	}
	kinds := personKinds
	header := slices.Concat(personColumns, list.Columns[:leading], []string{"ID"})
	if slices.ContainsFunc(kindsReadFor(list.Purpose), pii.Kind.OfGuardian) {
		kinds = slices.Concat(kinds, whatsAppKinds, guardianKinds)
		header = append(header, guardianColumns...)
	}
	return exportLayout{kinds: kinds, header: append(header, list.Columns[leading:]...), leading: leading}
}

// line returns one person's cells, in the order of the header. The person has a cell for the best value of each kind,
// and one for their other contacts. A guardian's cell has every value of its kind.
func (l exportLayout) line(row exports.Row, texts map[pii.Kind][]string, consent facts.Consent) []string {
	const separator = " | "
	var best, otherContacts, guardians []string
	for _, kind := range l.kinds {
		values := texts[kind]
		switch {
		case kind.OfGuardian():
			guardians = append(guardians, strings.Join(values, separator))
		case slices.Contains(whatsAppKinds, kind):
			if len(values) > 0 && len(texts[pii.Phone]) == 0 {
				otherContacts = append(otherContacts, identifier.WhatsAppLabel+values[0])
			}
		case len(values) == 0:
			best = append(best, "")
		default:
			best = append(best, values[0])
			if kind == pii.Email || kind == pii.Phone {
				otherContacts = append(otherContacts, values[1:]...)
			}
		}
	}
	summary := []string{
		strings.Join(otherContacts, separator),
		statusWords[row.Status],
		consentWords[consent.Analytics],
		consentWords[consent.Ads],
	}
	leading, closing := row.Cells[:l.leading], row.Cells[l.leading:]
	return slices.Concat(best, summary, leading, []string{row.PersonID.String()}, guardians, closing)
}

// formatForSheet punctuates a value that a spreadsheet would otherwise take for a number, and strip of its zeros.
func formatForSheet(attribute vault.Attribute, value pii.Text) string {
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
		day, _ := time.Parse(time.DateOnly, text) // A valid birth date is stored in this layout.
		return day.Format(sheet.DateLayout)
	default:
		return text
	}
}
