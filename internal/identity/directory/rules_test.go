package directory

import (
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/exports"
	"cortex/internal/identity/vault"
	"cortex/internal/shared/pii"
)

func TestEachPurposeReadsAndSearchesAGuardianOnlyIfItMay(t *testing.T) {
	t.Parallel()
	for purpose, want := range map[accesslog.Purpose]struct{ read, searched bool }{
		"any other":             {read: true, searched: true},
		accesslog.Erasure:       {read: true},
		accesslog.SubjectAccess: {read: true},
		accesslog.MergeReview:   {read: true},
		accesslog.Advertising:   {},
	} {
		require.Equal(t, want.read, slices.Contains(kindsReadFor(purpose), pii.GuardianPhone), purpose)
		require.Equal(t, want.searched, slices.Contains(kindsSearchedFor(purpose), pii.GuardianPhone), purpose)
	}
}

func TestASocialNameIsShownIfItConflictsOrCameWithACivilName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		social, other        pii.Text
		withCivilName, shown bool
	}{
		{social: "Roberta Alves", other: "Roberto Alves", shown: true},
		{social: "Lima", other: "Ana Lima"},
		{social: "Ana", other: "Ana Lima", withCivilName: true, shown: true},
	} {
		require.Equal(t, c.shown, socialNameReplaces(c.social, c.other, c.withCivilName), c.social.Expose())
	}
}

func TestEachCellOfAnExportIsUnderItsHeading(t *testing.T) {
	t.Parallel()
	row := exports.Row{PersonID: uuid.UUID{1}, Status: "enrolled", Cells: []string{"google", "Direto"}}
	texts := map[pii.Kind][]string{
		pii.Name:          {"Ana Lima"},
		pii.Email:         {"ana@example.com", "lima@example.com"},
		pii.Phone:         {"first", "second"},
		pii.GuardianPhone: {"mother's", "father's"},
	}
	layout := layoutOf(exports.List{Columns: []string{"utm_source", "Canal"}})
	header := layout.header

	line := layout.line(row, texts, facts.Consent{Analytics: facts.Granted, Ads: facts.Denied})

	require.Len(t, line, len(header))
	filled := map[string]string{}
	for i, cell := range line {
		if cell != "" {
			filled[header[i]] = cell
		}
	}
	require.Equal(t, map[string]string{
		"Nome":                    "Ana Lima",
		"E-mail":                  "ana@example.com",
		"Telefone":                "first",
		"Outros contatos":         "lima@example.com | second",
		"Situação":                "matriculado",
		"Consentimento: análise":  "concedido",
		"Consentimento: anúncios": "negado",
		"utm_source":              "google",
		"Canal":                   "Direto",
		"ID":                      row.PersonID.String(),
		"Telefone do responsável": "mother's | father's",
	}, filled)
}

func TestAnExportSaysHowToReachSomebodyWhoHidesTheirPhone(t *testing.T) {
	t.Parallel()
	texts := map[pii.Kind][]string{pii.WhatsAppID: {"BR.1"}, pii.WhatsAppUsername: {"@ana"}}
	layout := layoutOf(exports.List{})
	header := layout.header

	line := layout.line(exports.Row{}, texts, facts.Unanswered)

	require.Len(t, line, len(header))
	require.Equal(t, "WhatsApp sem telefone: @ana | WhatsApp sem telefone: BR.1",
		line[slices.Index(header, "Outros contatos")])
}

func TestAValidValueIsPunctuatedSoThatASpreadsheetKeepsItsZeros(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		attribute vault.Attribute
		value     pii.Text
		want      string
	}{
		{vault.Attribute{Kind: pii.CPF, IsValid: true}, "04512378626", "045.123.786-26"},
		{vault.Attribute{Kind: pii.CPF}, "045", "045"},
		{vault.Attribute{Kind: pii.BirthDate, IsValid: true}, "2006-03-14", "14/03/2006"},
		{vault.Attribute{Kind: pii.Email, IsValid: true}, "ana@example.com", "ana@example.com"},
	} {
		require.Equal(t, c.want, formatForSheet(c.attribute, c.value))
	}
}
