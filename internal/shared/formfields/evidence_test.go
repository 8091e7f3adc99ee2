package formfields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

type field = formfields.Field

// typed returns the field with what was typed into it. Several values are separated by "|".
func typed(values string, f field) field {
	f.Values = strings.Split(values, "|")
	return f
}

func hidden(name, value string) field { return typed(value, field{Name: name, Type: "hidden"}) }

func labelled(label, name, value string) field { return typed(value, field{Label: label, Name: name}) }

type scenario struct {
	fields []field
	want   string
}

func requireScenarios(t *testing.T, rules formfields.Rules, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		require.Equal(t, s.want, describe(formfields.Sort(s.fields, rules)), name)
	}
}

func TestAFieldIsReadFromAllOfItsEvidence(t *testing.T) {
	t.Parallel()
	requireScenarios(t, rules, map[string]scenario{
		"labels over generated names": {[]field{
			labelled("Nome", "input_1.3", "Ana"), labelled("Sobrenome", "input_1.6", "Lima"),
			labelled("WhatsApp", "input_3", phone), labelled("Curso", "input_4", "Direito"),
		}, "name=Ana Lima; phone=" + phone + "; curso:Direito"},
		"a label over the id that it outlived": {[]field{
			labelled("WhatsApp", "form_fields[email]", phone), labelled("E-mail", "form_fields[message]", email),
		}, "phone=" + phone + "; email=" + email},
		"autocomplete alone": {[]field{
			typed("Lima", field{Name: "b", Autocomplete: "section-x family-name"}),
			typed("Ana", field{Name: "a", Autocomplete: "given-name"}),
			typed("98888-0000", field{Name: "c", Autocomplete: "home tel"}),
		}, "name=Ana Lima; phone=98888-0000"},
		"autocomplete never says whose": {[]field{
			typed(email, field{Label: "E-mail do amigo", Autocomplete: "email"}),
		}, "E-mail do amigo!personal_data"},
		"placeholders, of which some are examples": {[]field{
			typed("Ana Lima", field{Name: ":r1:", Placeholder: "Digite seu nome"}),
			typed(email, field{Name: ":r2:", Placeholder: "voce@exemplo.com", Type: "email"}),
			typed(phone, field{Name: ":r3:", Placeholder: "(00) 00000-0000", Type: "tel"}),
		}, "name=Ana Lima; email=" + email + "; phone=" + phone},
		"an example does not hide the name": {[]field{
			typed("Ana Lima", field{Name: "nome", Placeholder: "Maria da Silva"}),
		}, "name=Ana Lima"},
		"a plain id under a chatty label": {[]field{
			labelled("Quem é você?", "nome", "Ana Lima"), labelled("Receba a grade do curso", "email", email),
			labelled("Ligamos em qual?", "telefone", "98888-0000"),
		}, "name=Ana Lima; email=" + email + "; phone=98888-0000"},
		"an id whose value does not fit": {[]field{
			labelled("Algum comentário", "phone", "Quero saber das bolsas"),
			typed("Bom dia", field{Label: "Fale conosco", Name: "name", Type: "textarea"}),
		}, "Algum comentário!uncatalogued_key; Fale conosco!uncatalogued_key"},
		"a question around a catalogued key": {
			[]field{
				labelled(
					"Qual é o seu curso de interesse?",
					"input_4",
					"Direito",
				),
				labelled("Curso anterior", "input_5", "Letras"),
			},
			"curso:Direito; Curso anterior!uncatalogued_key",
		},
		"a builder's prefix": {[]field{labelled("", "cf_curso", "Direito")}, "curso:Direito"},
		"a choice is no contact and no secret": {[]field{
			typed("WhatsApp", field{Label: "E-mail ou telefone", Type: "radio"}),
			typed("Sim", field{Label: "Tem cartão?", Type: "select"}),
		}, "E-mail ou telefone!uncatalogued_key; Tem cartão?!uncatalogued_key"},
		"a withheld value leaves a trace": {[]field{{Label: "Cartão", Withheld: true}}, "Cartão!secret_field"},
		"a user name that is an e-mail":   {[]field{labelled("Nome de usuário", "", email)}, "email=" + email},
		"a title beside a split name": {[]field{
			labelled("Nome do Lead", "", "Formulário Vestibular"),
			labelled("Primeiro nome", "", "Ana"), labelled("Sobrenome", "", "Lima"),
		}, "name=Ana Lima; Nome do Lead!personal_data"},
	})
}

func TestTheSplitPartsOfANameOrADateAreOneValue(t *testing.T) {
	t.Parallel()
	mapped := formfields.Rules{Map: map[string]string{"a": "name", "b": "name", "c": "last_name", "d": "first_name"}}
	requireScenarios(t, mapped, map[string]scenario{
		"in brackets": {parse("q3_nome[last]=Lima; q3_nome[first]=Ana; name[middle]=Souza"), "name=Ana Souza Lima"},
		"under a legend": {
			[]field{
				typed(
					"Lima",
					field{Label: "Último", Group: "Nome *"},
				),
				typed("Ana", field{Label: "Primeiro", Group: "Nome *"}),
			},
			"name=Ana Lima",
		},
		"under one label": {[]field{
			labelled("Nome", "name[last]", "Lima"), labelled("Nome", "name[first]", "Ana"),
		}, "name=Ana Lima"},
		"both parts in one field": {parse("Primeiro e último nome=Ana Lima"), "name=Ana Lima"},
		"mapped to the name":      {parse("a=Ana Clara; b=Souza Lima"), "name=Ana Clara Souza Lima"},
		"mapped to its parts":     {parse("c=Lima; d=Ana"), "name=Ana Lima"},
		"a date": {
			parse("nascimento[month]=Março; nascimento[day]=14; nascimento[year]=2006"),
			"birth_date=14/3/2006",
		},
		"a year alone": {parse("Ano de nascimento=2006"), "Ano de nascimento!personal_data"},
	})
}

func TestAHiddenFieldIsTheVisitorsOnlyWhenItPlainlyIs(t *testing.T) {
	t.Parallel()
	name := labelled("Nome", "nome", "Ana")
	requireScenarios(t, rules, map[string]scenario{
		"a widget's whole number": {[]field{
			labelled("WhatsApp", "phone", "(213) 373-4290"), hidden("full_phone", "+12133734290"),
		}, "phone=+12133734290"},
		"under any name, and without a trunk prefix": {[]field{
			hidden("x", "+447400123456"), labelled("Phone", "phone", "07400 123456"),
		}, "phone=+447400123456"},
		"the school's contacts": {
			[]field{
				hidden(
					"email_to",
					"secretaria@example.edu.br",
				),
				hidden("whatsapp", "5541991232900"),
				name,
				{Label: "Telefone"},
			},
			"name=Ana; email_to!hidden_field; whatsapp!hidden_field",
		},
		"the number behind a WhatsApp button": {
			[]field{name, hidden("whatsapp", "5541991232900")},
			"name=Ana; whatsapp!hidden_field",
		},
		"an address under another name": {
			[]field{name, hidden("recipient2", email), hidden("x", email)},
			"name=Ana; recipient2!uncatalogued_key; x!uncatalogued_key",
		},
		"the student's": {
			[]field{name, hidden("email_aluno", email)},
			"name=Ana; email=" + email,
		},
		"carried from the page before": {
			[]field{hidden("nome", "Ana"), hidden("celular", phone)},
			"name=Ana; phone=" + phone,
		},
		"mapped": {[]field{name, hidden("campo_7", phone)}, "name=Ana; phone=" + phone},
		"a course": {
			[]field{hidden("curso", "EngenhariaDeProducaoNoturno")},
			"curso:EngenhariaDeProducaoNoturno",
		},
		"the builder's own": {
			[]field{
				hidden(
					"post_id",
					"7",
				),
				hidden("is_submit_1", "1"),
				hidden("formID", "25"),
				hidden("token_rdstation", "0123"),
				hidden("gform_submit", "1"),
				hidden("_wpcf7", "3"),
				hidden("wpforms[id]", "3"),
				hidden("polo", "Sul"),
			},
			"polo!uncatalogued_key",
		},
	})
}

func TestASocialNameAndAGuardianAreKeptApart(t *testing.T) {
	t.Parallel()
	guardian := "Dados do responsável"
	requireScenarios(t, rules, map[string]scenario{
		"a social name": {
			parse("Nome=Roberto Alves; Nome social (se houver)=Roberta Alves"),
			"name=Roberto Alves; social_name=Roberta Alves",
		},
		"none": {
			parse("Nome=Ana; Nome social=não tenho; nome_social=-; Possui nome social?=Sim"),
			"name=Ana",
		},
		"a guardian by labels": {
			parse(
				"Nome do responsável financeiro=Rosa Lima; E-mail da mãe=" + email +
					"; DDD do pai=41; Celular do pai=98888-0000",
			),
			"guardian_name=Rosa Lima; guardian_email=" + email + "; guardian_phone=41 98888-0000",
		},
		"by a legend": {
			[]field{
				labelled("Nome", "a", "Ana Lima"),
				typed("Rosa", field{Label: "Nome", Group: guardian}),
				typed(
					"Lima",
					field{Label: "Sobrenome", Group: guardian},
				),
				typed(phone, field{Label: "Celular", Group: guardian}),
				typed(
					cpf,
					field{Label: "CPF", Group: guardian},
				),
				typed(email, field{Label: "E-mail do aluno", Group: guardian}),
			},
			"name=Ana Lima; guardian_name=Rosa Lima; guardian_phone=" + phone + "; email=" + email + "; " + guardian +
				": CPF!personal_data",
		},
		"however it is spelled": {
			parse("responsavel[email]=a@mail.test; emailresponsavel=b@mail.test; Mother's email=c@mail.test"),
			"guardian_email=a@mail.test; guardian_email=b@mail.test; guardian_email=c@mail.test",
		},
		"by an id": {[]field{labelled("E-mail", "email_responsavel", email)}, "guardian_email=" + email},
		"by the bare word": {
			parse("Responsável=Rosa Lima; Contato da mãe=" + phone),
			"guardian_name=Rosa Lima; guardian_phone=" + phone,
		},
		"a CRM's salesperson": {
			parse("Responsável=Vera Vendas; Celular=" + phone),
			"phone=" + phone + "; Responsável!uncatalogued_key",
		},
		"a company's, no less": {
			parse("E-mail do responsável da empresa=" + email),
			"E-mail do responsável da empresa!personal_data",
		},
	})
}

func TestAnIDThatIsMappedOrCataloguedNeverPutsPersonalDataInClear(t *testing.T) {
	t.Parallel()
	reused := formfields.Rules{
		Map:          map[string]string{"input_2": "curso"},
		BusinessKeys: map[string]bool{"curso": true, "input_1": true},
	}
	requireScenarios(t, reused, map[string]scenario{
		"a name": {
			[]field{labelled("Nome", "input_1", "Ana"), labelled("Sobrenome", "input_2", "Lima")},
			"name=Ana Lima",
		},
		"an address": {
			[]field{labelled("Endereço", "input_1", "Rua A"), labelled("Endereço", "input_2", "Rua B")},
			"Endereço!personal_data",
		},
		"a course": {[]field{labelled("O que quer?", "input_2", "Direito")}, "curso:Direito"},
	})
}

func TestConsentComesOnlyFromAMappedField(t *testing.T) {
	t.Parallel()
	mapped := formfields.Rules{Map: map[string]string{"lgpd": "consent:both", "ofertas": "consent:ads"}}
	box := func(name, values string) field { return typed(values, field{Name: name, Type: "checkbox"}) }
	granted, denied := formfields.Granted, formfields.Denied
	for name, s := range map[string]struct {
		fields []field
		want   formfields.Consent
	}{
		"never guessed": {[]field{box("aceito_receber_anuncios", "on")}, formfields.Consent{}},
		"ticked": {
			[]field{box("lgpd", "Li a política e não tenho dúvidas")},
			formfields.Consent{Analytics: granted, Ads: granted},
		},
		"unticked":            {[]field{box("ofertas", "")}, formfields.Consent{Ads: denied}},
		"after a hidden zero": {[]field{box("ofertas", "0|1")}, formfields.Consent{Ads: granted}},
		"a hidden zero alone": {[]field{box("ofertas", "0")}, formfields.Consent{Ads: denied}},
		"a refusal stands": {
			parse("ofertas=Não aceito; lgpd=Li e concordo"),
			formfields.Consent{Analytics: granted, Ads: denied},
		},
		"blank, and not a box": {parse("ofertas="), formfields.Consent{}},
		"unclear":              {parse("ofertas=talvez"), formfields.Consent{}},
	} {
		require.Equal(t, s.want, formfields.Sort(s.fields, mapped).Consent, name)
	}
	require.Equal(t, "ofertas!unclear_consent", describe(formfields.Sort(parse("ofertas=talvez"), mapped)))
}

func TestACampaignInFieldsIsNoRefusal(t *testing.T) {
	t.Parallel()
	sorted := formfields.Sort([]field{
		hidden(
			"utm_source",
			"google",
		),
		hidden("form_fields[utm_campaign]", "vest"),
		labelled("GCLID", "input_9", "abc"),
	}, rules)
	require.Equal(t, "gclid=abc&utm_campaign=vest&utm_source=google", sorted.Params.Encode())
	require.Empty(t, sorted.Refused)
}

func TestClassifySaysWhereEachFieldGoes(t *testing.T) {
	t.Parallel()
	require.Equal(t, []formfields.Place{
		{
			Kind: pii.Name,
			Part: pii.Surname,
		},
		{Key: "curso"},
		{Param: "utm_source"},
		{Refusal: formfields.UncataloguedKey},
		{},
	}, formfields.Classify(parse("Sobrenome=Lima; Curso=; UTM Source=google; Polo=Sul; E-mail do consultor=x"), rules))
}

func TestALabelThatGreetsItsVisitorLosesTheirName(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Ana de Lima", "JOÃO POLO"} {
		fields := []field{
			labelled(
				"Nome",
				"a",
				name,
			),
			labelled("Obrigado, "+name+"! Qual o turno?", "b", "Noite"),
			labelled("Polo", "c", "Sul"),
		}
		refused := formfields.Sort(fields, rules).Refused
		require.NotContains(t, strings.ToLower(refused[0].Field+refused[0].Key), strings.ToLower(name[:3]))
		require.Equal(t, "Polo", refused[1].Field)

		mapped := formfields.Rules{Map: map[string]string{refused[0].Key: "curso"}, BusinessKeys: rules.BusinessKeys}
		require.Equal(t, "Noite", formfields.Sort(fields, mapped).Business["curso"])
	}
}

func TestALongLabelWhoseKeyHidesThatItIsPersonalCannotBeCatalogued(t *testing.T) {
	t.Parallel()
	fields := []field{
		labelled("Para que possamos enviar o kit de boas-vindas pelo correio, informe o endereço", "a", "Rua A, 1"),
	}
	refusal := formfields.Sort(fields, rules).Refused[0]
	require.False(t, pii.IsPersonalKey(refusal.Key))
	require.True(t, refusal.IsPersonal())
	require.Empty(t,
		formfields.Sort(fields, formfields.Rules{BusinessKeys: map[string]bool{refusal.Key: true}}).Business,
	)
}
