package bitrix24

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/connectors/connector"
	"cortex/internal/shared/pii"
)

func TestWhatIsChangedOnAContact(t *testing.T) {
	t.Parallel()
	const strangersPhone = `{"name": "Ana",
		"fm": [{"id": 7, "typeId": "PHONE", "valueType": "OTHER", "value": "+5541977770000"}]}`
	for name, c := range map[string]struct {
		stored    string
		person    connector.PersonData
		guardian  connector.Guardian
		corrected []pii.Kind
		want      string
	}{
		"a name that staff typed stays": {
			stored:    `{"name": "Aninha"}`,
			person:    connector.PersonData{Name: "Ana Lima"},
			corrected: []pii.Kind{pii.Phone},
			want:      `{}`,
		},
		"a civil name is replaced": {
			stored: `{"name": "ROBERTO", "secondName": "de", "lastName": "Alves"}`,
			person: connector.PersonData{
				Name: "Roberta Alves", IsSocialName: true, Outdated: []pii.Text{"Roberto de Alves"},
			},
			want: `{"name": "Roberta", "secondName": "", "lastName": "Alves"}`,
		},
		"a merge renames nobody": {
			stored: `{"name": "Bia", "lastName": "Lima"}`,
			person: connector.PersonData{Name: "Ana Lima", Outdated: []pii.Text{"Bia Lima"}},
			want:   `{}`,
		},
		"a wrong birth date is cleared": {
			stored:    `{"birthdate": "2007-03-01T03:00:00+03:00"}`,
			corrected: []pii.Kind{pii.BirthDate},
			want:      `{"birthdate": ""}`,
		},
		"a phone that is written another way is not added": {
			stored: `{"fm": [{"id": 7, "typeId": "PHONE", "value": "(41) 98888-0001"}]}`,
			person: connector.PersonData{Phones: []pii.Text{"+5541988880001"}},
			want:   `{}`,
		},
		"a submission deletes no phone": {stored: strangersPhone, want: `{}`},
		"a correction deletes one that Cortex wrote": {
			stored:    strangersPhone,
			corrected: []pii.Kind{pii.Phone},
			want:      `{"fm": {"7": {"typeId": "PHONE", "value": ""}}}`,
		},
		"somebody who hides their phone is reached by WhatsApp's names for them": {
			stored: `{}`,
			person: connector.PersonData{WhatsAppID: "BR.1", WhatsAppUsername: "@ana"},
			want:   `{"sourceDescription": "WhatsApp sem telefone: @ana BR.1"}`,
		},
		"those give way to a phone": {
			stored: `{"sourceDescription": "WhatsApp sem telefone: @ana BR.1"}`,
			person: connector.PersonData{WhatsAppID: "BR.1", Phones: []pii.Text{"+5541988880001"}},
			want: `{"sourceDescription": "",
				"fm": {"n0": {"typeId": "PHONE", "valueType": "OTHER", "value": "+5541988880001"}}}`,
		},
		"a child is reached through a guardian": {
			stored:   `{}`,
			guardian: connector.Guardian{Names: []pii.Text{"Rosa [b]"}, Phones: []pii.Text{"+5541988880001"}},
			want: `{"sourceDescription": "Responsável: Rosa (b), +5541988880001",
				"fm": {"n0": {"typeId": "PHONE", "valueType": "OTHER", "value": "+5541988880001"}}}`,
		},
	} {
		stored := item{entity: contacts, fields: gjson.Parse(c.stored)}
		changes, err := json.Marshal(personChanges(stored, c.person, c.guardian, c.corrected))
		require.NoError(t, err)
		require.JSONEq(t, c.want, string(changes), name)
	}
}
