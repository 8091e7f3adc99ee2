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

// exportLayout returns the kinds of value that an export has, and its header. The guardian's columns come last, and an
// export for advertising has neither those nor WhatsApp's names for a person.
func exportLayout(list exports.List) (kinds []pii.Kind, header []string) {
	header = slices.Concat(personColumns, list.Columns, []string{"ID"})
	if !slices.ContainsFunc(kindsReadFor(list.Purpose), pii.Kind.OfGuardian) {
		return personKinds, header
	}
	return slices.Concat(personKinds, whatsAppKinds, guardianKinds), slices.Concat(header, guardianColumns)
}

// exportLine returns one person's cells, in the order of [exportLayout]. The person has a cell for the best value of
// each kind, and one for their other contacts. A guardian's cell has every value of its kind.
func exportLine(row exports.Row, kinds []pii.Kind, texts map[pii.Kind][]string, consent facts.Consent) []string {
	const separator = " | "
	var best, otherContacts, guardians []string
	for _, kind := range kinds {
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
	return slices.Concat(best, summary, row.Cells, []string{row.PersonID.String()}, guardians)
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
