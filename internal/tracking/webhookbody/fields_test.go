package webhookbody_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheRefIsFoundWhereverItsSenderPutsIt(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`cortex_ref=k.1`,
		`Cortex+Ref=k.1`,
		`No+Label+cortex_ref=k.1&form_id=1`,
		`Keine+Beschriftung+cortex_ref=k.1&form_id=1`,
		`form_fields[cortex_ref]=k.1`,
		`fields[cortex_ref][title]=Origem&fields[cortex_ref][type]=hidden&fields[cortex_ref][value]=k.1`,
		`fields[f1][title]=cortex_ref&fields[f1][value]=k.1`,
		`{"tracking": {"cortexRef": ["", "k.1"]}}`,
		`{"triggerType": "form_submission", "payload": {"data": {"cortex-ref": "k.1"}}}`,
		`{"contact": {"cf_cortex_ref": "k.1"}}`,
		`{"leads": [{"custom_fields": {"cortex_ref": "old.0"},
			"last_conversion": {"content": {"cf_cortex_ref": "k.1"}}}]}`,
		`{"form_response": {"token": "t", "hidden": {"cortex_ref": "k.1"}}}`,
	} {
		s := readOne(t, "", body)
		require.Equal(t, "k.1", s.Ref, body)
		require.Empty(t, describe(s), body)
	}
}

func TestCampaignFieldsAreNotRefusals(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{
			`UTM_Source=meta&utmMedium=cpc&utm_term=&GCLID=abc&ScCid=1`,
			"?gclid=abc; ?sccid=1; ?utm_medium=cpc; ?utm_source=meta",
		},
		{`Sem+r%C3%B3tulo+utm_source=meta&form_id=1`, "?utm_source=meta"},
		{`fields[utm_source][title]=Origem&fields[utm_source][value]=meta`, "?utm_source=meta"},
		{`{"utm": {"source": "meta"}, "tracking": {"fbclid": "x", "ip": "::1"}}`, "?fbclid=x; ?utm_source=meta"},
		{`first_utm_source=google`, "first_utm_source!"},
	})
}

func TestAnAnswerNamedLikeAnAdditionDoesNotVanish(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{`Data=2026-04-01&id=7&Time=Coritiba&Dispositivo=Tablet`, "Data!; id!; Time!; Dispositivo!"},
		{`Data=2026-04-01&Horário=19:00&Nome=Ana&form_id=1`, "name=Ana; Data!; Horário!"},
		{`Nome=Ana&Data=2026-04-01&form_id=1`, "name=Ana; Data!"},
		{`Horário=Noite&Data=9 de março de 2026&form_id=1`, "Horário!"},
		{`Nome=Ana&Data=09/03/2026&Hora=14:05&form_id=1`, "name=Ana"},
		{`Date=March 9, 2026&Nome=Ana&Time=2:05 pm&Z=&form_id=1`, "name=Ana"},
		{`URL=https://example.com/cv&Page URL=https://example.com/a`, "URL!"},
		{
			`fields[d][title]=Data&fields[d][value]=2026-04-01&meta[date][title]=Data&meta[date][value]=2026-03-09`,
			"Data!",
		},
		{
			`{"triggerType": "form_submission", "payload": {"id": "1", "data": {"id": "7", "Data": "amanhã"}}}`,
			"id!; Data!",
		},
		{`{"contact": {"uuid": "1", "cf_id": "7"}, "polo": "Sul"}`, "id!; polo!"},
	})
}

func TestNestingSaysWhoseAValueIs(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{
			`{"payload": {"dados_pessoais": {"nome": "Ana"}, "responsavel": {"email": "rosa@example.com"}}}`,
			"guardian_email=rosa@example.com; name=Ana",
		},
		{`{"filhos": [{"nome": "Rui"}, {"nome": "Bia"}]}`, "filhos[0][nome]!; filhos[1][nome]!"},
		{`{"form": {"name": "Ana", "email": "ana@example.com"}}`, "email=ana@example.com; name=Ana"},
		{`{"form": {"name": "Vestibular"}, "contact": {"nome": "Ana"}}`, "name=Ana"},
		{`{"fields": {"endereco": {"cidade": "Lapa"}, "nome": "Ana"}}`, "name=Ana; endereco[cidade]!"},
		{`[{"name": "nome", "value": "Ana"}, {"name": "curso", "value": "Direito"}]`, "name=Ana; curso:Direito"},
		{
			`{"data": {"fields": [{"key": "q1", "label": "Curso", "value": ["Direito", "Letras"]}]}}`,
			"curso:Direito, Letras",
		},
		{`curso[0]=Direito&curso[1]=Letras`, "curso:Direito, Letras"},
		{`item[23]=Ana&item[24]=ana@example.com`, "email=ana@example.com; item[23]!"},
		{`No Label name=Ana&No Label field_1=x&form_id=1`, "name=Ana; field_1!"},
	})
}

func TestAPasswordIsNeverRead(t *testing.T) {
	t.Parallel()
	s := readOne(
		t,
		asForm,
		`fields[a][type]=password&fields[a][title]=Nome&fields[a][value]=s3cret&fields[a][raw_value]=s3cret`+
			`&fields[b][type]=email&fields[b][value]=ana@example.com`,
	)
	require.Equal(t, "email=ana@example.com", describe(s))
	require.NotContains(t, s.Identity, "s3cret")

	s = readOne(t, asJSON, `{"triggerType": "form_submission", "payload": {"id": "1", "data": {"x": "s3cret"},
		"schema": [{"fieldName": "x", "fieldType": "Password"}]}}`)
	require.Empty(t, describe(s))
}

func TestRDStationGivesTheLastAnswersAndNeverTheOwner(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{
			`{"leads": [{"user": "dono@example.com", "phone": null, "personal_phone": "41 3333-0000"}]}`,
			"phone=41 3333-0000",
		},
		{
			`{"contact": {"name": "Ana", "funnel": {"name": "default", "contact_owner_email": "dono@example.com"}}}`,
			"name=Ana",
		},
		{`{"contact": {"name": "Ana"}, "user": {"email": "ana@example.com"}}`, "email=ana@example.com; name=Ana"},
		{`{"contact": {"name": "Ana", "company": {"name": "Acme"}}}`, "name=Ana; company[name]!"},
		{
			`{"leads": [{"name": "Ana Lima", "last_conversion": {"content": {"Nome": "Bruno Lima"}}}]}`,
			"name=Bruno Lima",
		},
		{
			`{"leads": [{"custom_fields": {"Curso": "Letras"}, "last_conversion": {"content": {"curso": "Direito"}}}]}`,
			"curso:Direito",
		},
	})
}

func TestTypeformAnswersGoUnderTheirQuestions(t *testing.T) {
	t.Parallel()
	s := readOne(t, asJSON, `{"form_response": {"token": "t", "definition": {"fields": [
		{"id": "g1", "type": "contact_info", "title": "Inscrição no curso", "properties": {"fields": [
			{"id": "a", "title": "First name"}, {"id": "b", "title": "Last name"}, {"id": "c", "title": "Email"}]}},
		{"id": "g2", "type": "contact_info", "title": "Dados do responsável", "properties": {"fields": [{"id": "d",
		"title": "Email"}]}},
		{"id": "e", "title": "*Curso*"}, {"id": "f", "title": "Quando você nasceu?"},
		{"id": "h", "title": "Tem FIES?"}]},
		"answers": [
		{"field": {"id": "a", "type": "short_text"}, "type": "text", "text": "Ana"},
		{"field": {"id": "b", "type": "short_text"}, "type": "text", "text": "Lima"},
		{"field": {"id": "c", "type": "email"}, "type": "email", "email": "ana@example.com"},
		{"field": {"id": "d", "type": "email"}, "type": "email", "email": "rosa@example.com"},
		{"field": {"id": "e"}, "type": "choices", "choices": {"ids": ["1", "2"], "labels": ["Direito", "Letras"],
		"other": "Artes"}},
		{"field": {"id": "f", "type": "date"}, "type": "date", "date": "2006-03-14"},
		{"field": {"id": "h", "type": "yes_no"}, "type": "boolean", "boolean": false},
		{"field": {"id": "i", "type": "phone_number"}, "type": "phone_number", "phone_number": "+5541987654321"},
		{"field": {"id": "j", "type": "payment"}, "type": "payment", "payment": {"name": "Rosa Lima",
		"last4": "4242"}}]}}`)

	const want = "birth_date=2006-03-14; email=ana@example.com; guardian_email=rosa@example.com; name=Ana Lima; " +
		"phone=+5541987654321; curso:Direito, Letras, Artes; Tem FIES?!"
	require.Equal(t, want, describe(s))
}

func TestATypeformThatListsEveryTownIsWithinTheLimits(t *testing.T) {
	t.Parallel()
	const town = `{"id": "eXnU3oA141Cg", "ref": "7c1d0e52-6b3a-4f88-a2c9-5e40d7b1f301",
		"label": "São José dos Pinhais"}`
	s := readOne(t, asJSON, `{"form_response": {"token": "t", "hidden": {"nome": "Ana"},
		"definition": {"fields": [{"id": "a", "choices": [`+strings.Repeat(town+",", 5570)+town+`]}]}}}`)
	require.Equal(t, "name=Ana", describe(s))
}

func TestATimeCountsOnlyWithItsZone(t *testing.T) {
	t.Parallel()
	require.Equal(
		t,
		17,
		readOne(t, asJSON, `{"nome": "Ana", "submitted_at": "2026-03-09 14:05:12-0300"}`).OccurredAt.Hour(),
	)
	require.Zero(t, readOne(t, asJSON, `{"nome": "Ana", "submitted_at": "2026-03-09T14:05:12"}`).OccurredAt)
}
