package scrub_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/tracking/scrub"
)

var metadata = []struct {
	name, sent, want string
	redactions       int
}{
	{
		name: "behaviour stays",
		sent: `{"title": "Direito", "price": 1299.90, "at": 1767225600000, "file_name": "logo@2x.png",
			"tags": ["a", null]}`,
	},
	{name: "flags and blanks say nothing", sent: `{"whatsapp": true, "email": "", "phone": null}`},
	{name: "campaign ids stay", sent: `{"campaign_id": 21987654321, "gclid": ["52998224725"]}`},
	{
		name: "private keys lose all that is under them",
		sent: `{"user": {"firstName": "Ana", "endereço": {"bairro": "Centro"}, "senha": 1234}}`,
		want: `{"user": {"firstName": "[redacted]", "endereço": "[redacted]", "senha": "[redacted]"}}`, redactions: 3,
	},
	{
		name: "personal values go wherever they are",
		sent: `{"text": "Ligue (41) 98888-0000", "list": [[52998224725], {"x": "ana@exam\u0000ple.com"}],
			"e": 4.198888e10}`,
		want:       `{"text": "Ligue [redacted]", "list": [["[redacted]"], {"x": "[redacted]"}], "e": "[redacted]"}`,
		redactions: 4,
	},
	{
		name: "links lose their private parameters",
		sent: `{"href": "https://example.com/?nome=Ana&polo=sul#token=abc"}`,
		want: `{"href": "https://example.com/?nome=[redacted]&polo=sul#token=[redacted]"}`, redactions: 2,
	},
	{
		name: "redacted keys stay distinct",
		sent: `{"ana@example.com": 1, "bia@example.com": 2}`,
		want: `{"[redacted]": 1, "[redacted]_2": 2}`, redactions: 2,
	},
	{
		name: "what PostgreSQL would refuse is changed",
		sent: `{"a\u0000": "\ud800", "huge": 1e999999, "tiny": 1e-999999}`,
		want: `{"a": "\ufffd", "huge": "1e999999", "tiny": 0}`,
	},
}

func decode(text string) (m map[string]any, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&m)
	return m, err
}

func TestMetadataKeepsOnlyBehaviour(t *testing.T) {
	t.Parallel()
	for _, tc := range metadata {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			sent, err := decode(tc.sent)
			require.NoError(t, err)
			clean, n := scrub.Metadata(sent)
			got, err := json.Marshal(clean)
			require.NoError(t, err)
			require.JSONEq(t, cmp.Or(tc.want, tc.sent), string(got))
			require.Equal(t, tc.redactions, n)

			untouched, err := decode(tc.sent)
			require.NoError(t, err)
			require.Equal(t, untouched, sent)
		})
	}
}
