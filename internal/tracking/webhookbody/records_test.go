package webhookbody_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/webhookbody"
)

func TestWholeRecordsGiveTheLeadAndFewRefusals(t *testing.T) {
	t.Parallel()
	const (
		ana   = "email=ana@example.com; name=Ana Souza Lima; phone=(41) 98765-4321"
		curso = "; curso:Direito"
	)
	at := time.Date(2026, time.March, 9, 17, 5, 12, 0, time.UTC)
	for name, want := range map[string]struct {
		sorted string
		at     time.Time
	}{
		"kommo.form":            {ana + curso, at},
		"mailchimp.form":        {ana + curso + "; id!", time.Time{}},
		"gravity-entry.json":    {ana, at},
		"pipedrive-person.json": {ana + "; id!", at},
		"hubspot-workflow.json": {ana + curso + "; lifecyclestage!; recent_conversion_event_name!", at},
		"meta-lead.json":        {ana + curso + "; ofertas!; ?utm_campaign=Vest 27; ?utm_source=ig", at},
		"jotform.multipart": {
			"birth_date=14/03/2006; email=ana@example.com; name=Ana Souza Lima; phone=41 987654321" +
				curso + "; dataDe!",
			time.Time{},
		},
	} {
		contentType, body := sample(t, "records/"+name)
		s := readOne(t, contentType, body)
		assert.Equal(t, want.sorted, describe(s), name)
		assert.Equal(t, want.at, s.OccurredAt, name)
	}
}

func TestTheNameInAPersonsRecordIsTheirsAndThatOfADealIsNot(t *testing.T) {
	t.Parallel()
	const fields = `"custom_fields": [{"name": "E-mail", "values": [{"value": "ana@example.com", "enum": "7"}]}]`
	const onlyEmail = "email=ana@example.com"
	for _, test := range []readCase{
		{`{"contacts": {"update": [{"name": "Ana", ` + fields + `}]}}`, anaByEmail},
		{`{"contato": {"nome": "Ana", ` + fields + `}}`, anaByEmail},
		{
			`{"leads": {"add": [{"name": "Venda 9"}]}, "contacts": {"add": [{"name": "Ana", ` + fields + `}]}}`,
			anaByEmail,
		},
		{`{"leads": {"add": [{"name": "Venda 9", ` + fields + `}]}}`, onlyEmail},
		{`{"contacts": {"add": [{"name": "Padaria Sol", "type": "company", ` + fields + `}]}}`, onlyEmail},
	} {
		s := readOne(t, "", test.body)
		assert.Equal(t, test.want, describe(s), test.body)
		assert.Empty(t, s.FormName, test.body)
	}
}

func TestAListOfContactsIsASubmissionForEach(t *testing.T) {
	t.Parallel()
	const contact = `{"name": "%s", "custom_fields": [{"name": "E-mail", "values": [{"value": "%s@example.com"}]}]}`
	list := "[" + fmt.Sprintf(contact, "Ana", "ana") + "," + fmt.Sprintf(contact, "Bia", "bia") + "]"
	for _, body := range []string{`{"contacts": {"add": ` + list + `}}`, `{"contatos": ` + list + `}`} {
		submissions, err := webhookbody.Read(asJSON, strings.NewReader(body))
		require.NoError(t, err)
		require.Len(t, submissions, 2, body)
		require.Equal(t, anaByEmail, describe(submissions[0]), body)
		require.Equal(t, "email=bia@example.com; name=Bia", describe(submissions[1]), body)
	}
}

func TestTheContactsOfOneStudentAreNoListOfSubmissions(t *testing.T) {
	t.Parallel()
	const contacts = `"contatos": [{"nome": "Rosa", "email": "rosa@example.com"},
		{"nome": "Rui", "email": "rui@example.com"}]`
	for _, student := range []string{`"nome": "Ana"`, `"aluno": {"nome": "Ana"}`} {
		assert.Contains(t, describe(readOne(t, "", "{"+student+", "+contacts+"}")), "name=Ana")
	}
}

func TestACheckboxThatIsListedApartCanBeMappedToConsent(t *testing.T) {
	t.Parallel()
	contentType, body := sample(t, "records/meta-lead.json")
	mapped := formfields.Rules{Map: map[string]string{
		"ofertas": string(formfields.AdsConsent), "pesquisas": string(formfields.AnalyticsConsent),
	}}
	consent := formfields.Sort(readOne(t, contentType, body).Fields, mapped).Consent
	require.Equal(t, formfields.Consent{Ads: formfields.Granted, Analytics: formfields.Denied}, consent)
}
