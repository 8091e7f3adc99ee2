package leadfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/shared/pii"
)

func openWithOneRow(t *testing.T, content string) (*File, Row) {
	t.Helper()
	file, err := Open(strings.NewReader(content), int64(len(content)), Options{})
	require.NoError(t, err)
	var only Row
	for row, err := range file.Rows() {
		require.NoError(t, err)
		only = row
	}
	return file, only
}

func TestOnlyAPlatformsOwnIDNamesAnAdLead(t *testing.T) {
	t.Parallel()
	const long = "Cj0KCQ-an_invented_lead_id"
	for content, want := range map[string]AdLead{
		"id,email\nl:900000000000001,ana@example.com":           {facts.MetaForm, "900000000000001"},
		"id,email\n900000000000001,ana@example.com":             {},
		"Lead ID,GCLID,email\n" + long + ",Cj0,ana@example.com": {facts.GoogleForm, long},
		"Lead ID,GCLID,email\n17,Cj0,ana@example.com":           {},
		"Lead ID,email\n" + long + ",ana@example.com":           {},
	} {
		file, row := openWithOneRow(t, content)
		require.Equal(t, want, file.AdLead(row), content)
	}
}

func TestAnExportedWhatsAppUsernameIsNotReadAsAnEmail(t *testing.T) {
	t.Parallel()
	const contacts = "WhatsApp sem telefone: @ana | WhatsApp sem telefone: BR.1"
	_, row := openWithOneRow(t, "Nome;Outros contatos\nAna Lima;"+contacts)
	require.Equal(t, []pii.Field{{Kind: pii.Name, Value: "Ana Lima"}}, row.Person)
	require.Empty(t, row.Problems)
}
