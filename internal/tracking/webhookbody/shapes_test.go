package webhookbody_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/webhookbody"
)

func TestBodiesOfEveryShapeGiveTheLeadAndItsEnvelope(t *testing.T) {
	t.Parallel()
	const (
		page     = "https://lp.example.edu.br/vestibular?utm_source=meta"
		form     = "Vestibular"
		ana      = "email=ana@example.com; name=Ana Souza Lima; phone=(41) 98765-4321; curso:Direito"
		march    = "2026-03-09T17:05:12Z"
		december = "2026-12-30T13:00:00Z"
	)
	type result struct{ sorted, page, form, at string }
	want := map[string]result{
		"activecampaign.form": {sorted: ana},
		"apps-script.json":    {sorted: ana, form: form, at: march},
		"event-name.json":     {sorted: "email=kelly.d@example.com; name=Kelly Duarte", form: "Landing Vestibular"},
		"fluent-forms.json":   {sorted: ana, page: page},
		"form-name-only.json": {sorted: "email=nilo.amaral@example.com"},
		"formbricks.json":     {sorted: ana, page: page, at: march},
		"google-ads-lead.json": {
			sorted: "email=gustavo.arruda@example.com; name=Gustavo Arruda; phone=+5541991230004; " +
				"?gclid=Cj0KCQinvented0001; ?utm_campaign=21000000001; ?utm_id=21000000001; " +
				"?utm_medium=cpc; ?utm_source=google",
		},
		"gravity.json": {
			sorted: "email=gabriela.fontes@example.com; name=Gabriela Fontes; phone=(41) 99123-0006; 4!",
			page:   "https://www.example.edu.br/vest/?utm_source=google&utm_campaign=vest27", at: december,
		},
		"hubspot-fields.json": {
			sorted: "email=heitor.paiva@example.com; name=Heitor Paiva; phone=+55 41 99123-0009",
			page:   "https://www.example.edu.br/?utm_source=google", form: form, at: december,
		},
		"jotform.multipart": {
			sorted: "email=joana.teles@example.com; name=Joana Teles; phone=(41) 99123-0002; curso:Direito",
			form:   "Inscrição",
		},
		"mautic.json": {sorted: ana, page: page, form: form, at: march},
		"meta-field-data.json": {
			sorted: "email=mirela.couto@example.com; name=Mirela Couto; phone=+5541991230008; curso:direito; " +
				"?utm_campaign=Vest 27; ?utm_content=Vídeo A",
			at: december,
		},
		"meta-leadgen.json": {at: march},
		"netlify.json":      {sorted: ana, page: page, form: form, at: march},
		"respondi.json": {
			sorted: "email=ana@example.com; name=Ana Souza Lima; phone=41987654321; curso:Direito; ?utm_source=meta",
			form:   form,
		},
		"tally.json": {
			sorted: "email=talita.reis@example.com; name=Talita Brandão Reis; phone=+5541991230001; curso:Direito; " +
				"?utm_source=instagram",
			form: "Vestibular 2027", at: december,
		},
		"unbounce.form": {sorted: ana, page: page, form: form},
		"wix.json":      {sorted: ana, form: form, at: march},
	}
	files, err := os.ReadDir("testdata/shapes")
	require.NoError(t, err)
	require.Len(t, files, len(want))
	for _, file := range files {
		contentType, body := sample(t, "shapes/"+file.Name())
		s := readOne(t, contentType, body)
		got := result{sorted: describe(s), page: s.PageURL, form: s.FormName}
		if !s.OccurredAt.IsZero() {
			got.at = s.OccurredAt.Format(time.RFC3339)
		}
		assert.Equal(t, want[file.Name()], got, file.Name())
		assert.NotContains(t, fmt.Sprint(s.Fields, s.Identity), "s3cret", file.Name())
	}
}

const anaByEmail = "email=ana@example.com; name=Ana"

func TestAListOfAnswersIsReadWhateverItsMembersAreCalled(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`{"x": [{"pergunta": "Nome", "resposta": "Ana"}, {"pergunta": "E-mail", "resposta": "ana@example.com"}]}`,
		`{"x": [{"fieldName": "nome", "fieldValue": "Ana"}, {"fieldName": "email", "fieldValue": "ana@example.com"}]}`,
		`{"x": [{"q": "Nome", "a": "Ana"}, {"q": "E-mail", "a": "ana@example.com"}]}`,
		`{"x": [["Nome", "Ana"], ["E-mail", "ana@example.com"]]}`,
		`{"x": [{"column_id": "FULL_NAME", "string_value": "Ana"},
			{"column_id": "EMAIL", "string_value": "ana@example.com"}]}`,
		`{"x": {"1": {"name": "Nome", "id": 1, "value": "Ana"},
			"2": {"name": "E-mail", "id": 2, "value": "ana@example.com"}}}`,
		`{"properties": {"firstname": {"value": "Ana"}, "email": {"value": "ana@example.com"}}}`,
		`{"x": [{"field": {"title": "Nome"}, "text": "Ana"},
			{"field": {"title": "E-mail"}, "text": "ana@example.com"}]}`,
		`[{"key": "nome", "value": "Ana"}, {"key": "email", "value": "ana@example.com"}]`,
		`{"answers": [{"fieldId": "a", "value": "Ana"}, {"fieldId": "b", "value": "ana@example.com"}],
			"form": {"fields": [{"id": "a", "label": "Nome"}, {"id": "b", "label": "E-mail"}]}}`,
		`x[0][label]=Nome&x[0][value]=Ana&x[1][label]=E-mail&x[1][value]=ana@example.com`,
		`x=[{"label": "Nome", "value": "Ana"}, {"label": "E-mail", "value": "ana@example.com"}]`,
		`EntryId=1&Field1=Ana&Field2=ana@example.com&HandshakeKey=k` +
			`&FieldStructure={"Fields": [{"Title": "Nome", "ID": "Field1"}]}`,
	} {
		assert.Equal(t, anaByEmail, describe(readOne(t, "", body)), body)
	}
}

func TestAnAnswerInPartsOrByIDIsMadeWhole(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{
			`{"fields": [{"label": "Curso", "value": 2, "choices": [{"value": 1, "label": "Artes"},
				{"value": 2, "label": "Letras"}]}]}`,
			"curso:Letras",
		},
		{`{"fields": [{"label": "Curso", "value": [{"id": "a", "text": "Artes"}]}]}`, "curso:Artes"},
		{`{"nome": "Ana", "curso": {"label": "Direito", "value": "12"}}`, "name=Ana; curso:Direito"},
		{`{"nome": "Ana", "curso": {"id": 3, "name": "Direito"}}`, "name=Ana; curso:Direito"},
		{
			`{"email": "ana@example.com", "q5_numeroDe": {"full": "(41) 98765-4321"}}`,
			"email=ana@example.com; phone=(41) 98765-4321",
		},
		{`nome=Ana&curso=["Direito","Letras"]`, "name=Ana; curso:Direito, Letras"},
		{`nome=Ana&curso=[EAD] Direito`, "name=Ana; curso:[EAD] Direito"},
		{
			`{"q3_input3": {"first": "Ana", "last": "Lima"}, "q4_input4": {"area": "41", "phone": "98765-4321"}}`,
			"name=Ana Lima; phone=41 98765-4321",
		},
		{
			`{"nome": "Ana", "phones": [{"label": "work", "value": "(41) 98765-4321"}]}`,
			"name=Ana; phone=(41) 98765-4321",
		},
		{
			`{"nome": "Ana", "endereco": {"country": "BR", "number": "12"}}`,
			"name=Ana; endereco[country]!; endereco[number]!",
		},
		{`{"1.2": "", "1.3": "Ana", "1.4": "Souza", "1.6": "Lima", "1.8": ""}`, "name=Ana Souza Lima"},
		{`{"5.1": "", "5.3": "Curitiba", "5.6": "Brasil"}`, "5.3!; 5.6!"},
		{
			`{"fields": [{"key": "q", "label": "Curso", "type": "CHECKBOXES", "value": ["a"],
				"options": [{"id": "a", "text": "Artes"}]},
			{"key": "q_a", "label": "Curso (Artes)", "type": "CHECKBOXES", "value": true}]}`,
			"curso:Artes",
		},
	})
}

func TestAnEnvelopeGivesOnlyWhatTheAnswersLack(t *testing.T) {
	t.Parallel()
	requireRead(t, []readCase{
		{
			`{"name": "Ana", "email": "ana@example.com", "fields": {"phone": "(41) 98765-4321"}}`,
			anaByEmail + "; phone=(41) 98765-4321",
		},
		{`{"event": "sent", "name": "Landing", "nome": "Ana", "email": "ana@example.com"}`, anaByEmail + "; event!"},
		{
			`{"respondentEmail": "ana@example.com", "answers": {"Nome": "Ana", "Celular": "41 98765-4321"}}`,
			anaByEmail + "; phone=41 98765-4321",
		},
		{
			`{"responsavel": {"nome": "Rosa", "dados": {"email": "rosa@example.com"}}}`,
			"guardian_email=rosa@example.com; guardian_name=Rosa",
		},
		{`{"name": "Landing", "lead": {"nome": "Ana", "email": "ana@example.com"}}`, anaByEmail},
		{`{"nome": "Ana", "contato": {"email": "ana@example.com"}}`, anaByEmail},
		{`{"email": "dono@example.com", "data": {"nome": "Ana", "email": "ana@example.com"}}`, anaByEmail},
		{`{"user": {"email": "dono@example.com"}, "data": {"celular": "(41) 98765-4321"}}`, "phone=(41) 98765-4321"},
		{`{"owner": {"name": "Rui", "email": "dono@example.com"}, "data": {"nome": "Ana"}}`, "name=Ana"},
		{
			`{"curso": "Artes", "polo": "Sul", "data": {"email": "ana@example.com", "turno": "1"}}`,
			"email=ana@example.com; curso:Artes; turno!",
		},
		{
			`{"nome": "Ana", "email": "ana@example.com", "polo": "Sul", "fields": {"curso": "Artes"}}`,
			anaByEmail + "; curso:Artes; polo!",
		},
		{
			`{"sections": [{"title": "Aluno", "fields": [{"label": "Nome", "value": "Ana"}]},
			{"title": "Responsável", "fields": [{"label": "E-mail", "value": "rosa@example.com"}]}]}`,
			"guardian_email=rosa@example.com; name=Ana",
		},
	})
}

func TestANameThatMayBeAPersonsNeverBecomesTheForms(t *testing.T) {
	t.Parallel()
	for _, body := range []string{
		`{"name": "Ana Lima", "data": {"email": "ana@example.com"}}`,
		`{"title": "Lead de Ana", "data": {"nome": "Ana Lima", "email": "ana@example.com"}}`,
		`{"name": "Rosa Reis", "email": "rosa@example.com", "data": {"nome": "Ana Lima", "email": "ana@example.com"}}`,
		`{"aluno": {"nome": "Ana Lima"}, "responsavel": {"nome": "Rosa Reis", "dados": {"email": "rosa@example.com"}}}`,
	} {
		assert.Empty(t, readOne(t, "", body).FormName, body)
	}
}

func TestATypeOfInputIsEvidence(t *testing.T) {
	t.Parallel()
	s := readOne(t, "", `{"fields": [
		{"label": "Quem é você?", "type": "name", "value": "Ana"},
		{"label": "Como falamos?", "type": "INPUT_EMAIL", "value": "ana@example.com"},
		{"label": "whatsapp", "type": "hidden", "value": "(41) 3333-0000"},
		{"label": "Assinatura", "type": "SIGNATURE", "value": "data:image/png"},
		{"label": "Aceite", "type": "acceptance", "value": null}]}`)
	require.Equal(t, anaByEmail+"; whatsapp!", describe(s))

	mapped := formfields.Rules{Map: map[string]string{"aceite": string(formfields.AdsConsent)}}
	require.Equal(t, formfields.Denied, formfields.Sort(s.Fields, mapped).Consent.Ads)
}

func TestAListOfSubmissionsInsideABodyNeverMixesPeople(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{
		`{"form_title": "V", "responses": [{"answers": {"email": "%s"}}, {"answers": {"email": "%s"}}]}`,
		`{"form_name": "V", "data": [{"id": 1, "field_data": [{"name": "email", "values": ["%s"]}]},
			{"id": 2, "field_data": [{"name": "email", "values": ["%s"]}]}]}`,
		`{"mautic.form_on_submit": [{"submission": {"results": {"email": "%s"}}},
			{"submission": {"form": {"name": "V"}, "results": {"email": "%s"}}}]}`,
	} {
		submissions, err := webhookbody.Read(
			asJSON,
			strings.NewReader(fmt.Sprintf(shape, "ana@example.com", "bia@example.com")),
		)
		require.NoError(t, err)
		require.Len(t, submissions, 2, shape)
		require.Equal(t, "email=bia@example.com", describe(submissions[1]), shape)
		require.Equal(t, "V", submissions[1].FormName, shape)
		require.NotEqual(t, submissions[0].Identity, submissions[1].Identity, shape)
	}
}
