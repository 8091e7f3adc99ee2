package formfields_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

const (
	email = "ana@example.com"
	phone = "(41) 98888-0000"
	cpf   = "529.982.247-25"
)

var rules = formfields.Rules{
	Map: map[string]string{
		"campo_7": "phone", "graduacao": "curso", "unidade": "polo", "email_do_consultor": string(formfields.Ignore),
		"whats_app_do_pai": "phone",
	},
	BusinessKeys: map[string]bool{"curso": true, "nome_do_curso": true},
}

// parse reads "name=value|value; name=value".
func parse(form string) []formfields.Field {
	var fields []formfields.Field
	for field := range strings.SplitSeq(form, "; ") {
		name, values, _ := strings.Cut(field, "=")
		fields = append(fields, formfields.Field{Name: name, Values: strings.Split(values, "|")})
	}
	return fields
}

// describe writes personal values as "kind=value", business ones as
// "key:value" and refusals as "field!code".
func describe(sorted formfields.Sorted) string {
	var parts []string
	for _, field := range sorted.Personal {
		parts = append(parts, string(field.Kind)+"="+field.Value.Expose())
	}
	for key, value := range sorted.Business {
		parts = append(parts, key+":"+value)
	}
	for _, refusal := range sorted.Refused {
		parts = append(parts, refusal.Field+"!"+refusal.Code)
	}
	return strings.Join(parts, "; ")
}

func requireSorted(t *testing.T, forms map[string]string) {
	t.Helper()
	for form, want := range forms {
		require.Equal(t, want, describe(formfields.Sort(parse(form), rules)), form)
	}
}

func TestLabelsAreReadByTheirWords(t *testing.T) {
	t.Parallel()
	for kind, labels := range map[pii.Kind]string{
		pii.Name: `name|Nome|NOME COMPLETO|nomeCompleto|your-name|form_fields[name]|Qual é o seu nome?|What's ` +
			`your name?|` +
			`Nome e sobrenome|Nome do(a) aluno(a)|Como podemos te chamar?|Nome completo (como no RG)|Por ` +
			`gentileza, nome completo`,
		pii.Email: `email|E-mail|E_mail|EMAIL|email2|your-email|form_fields[email]|Qual é o seu melhor e-mail?|` +
			`Endereço de e-mail|Email Address *|E-mail para contato|Business email`,
		pii.Phone: `phone|Seu WhatsApp|WHATSAPP|Whats|Telefone (com DDD)|DDD + Celular|mobile_phone|` +
			`personal_phone|your-tel|` +
			`Telefone/WhatsApp|Nº de telefone|Telefone de contato|phoneNumber`,
		pii.CPF:             `cpf|C.P.F.|CPF do candidato|cpf_aluno|CPF (somente números)`,
		pii.BirthDate:       `birth_date|Data de Nascimento|dt_nasc|Date of birth|Nascimento (dd/mm/aaaa)`,
		pii.CNPJ:            `cnpj`,
		pii.RG:              `rg|Identidade`,
		pii.SSN:             `ssn|Social Security Number`,
		pii.Passport:        `passport|Número do passaporte`,
		pii.PassportCountry: `passport_country|País do passaporte`,
	} {
		for label := range strings.SplitSeq(labels, "|") {
			requireSorted(t, map[string]string{label + "= As\x00 typed ": string(kind) + "=As typed"})
		}
	}
}

func TestWhatIsSomebodyElsesIsNeverTaken(t *testing.T) {
	t.Parallel()
	for label, value := range map[string]string{
		"Nome da tia": "Rosa", "form_name": "Vestibular", "form[name]": "Vestibular", "Nome da empresa": "Acme",
		"Nome completo do padrinho": "Rui Lima", "curso[nome]": "Direito", "Cidade de nascimento": "Lapa",
		"E-mail do amigo": email, "amigo[email]": email, "emailamigo": email, "Friend's email": email,
		"E-mail do seu padrinho": email, "E-mail para o amigo": email, "Quem indicou?": email, "owner": email,
		"Contato do padrinho": phone, "Telefone dos avós": phone, "Telefone para recado": phone, "company_phone": phone,
		"CPF do pai": cpf, "Responsável": cpf, "senha": email,
	} {
		sorted := formfields.Sort(parse(label+"="+value), formfields.Rules{})
		require.Empty(t, sorted.Personal, label)
		require.Len(t, sorted.Refused, 1, label)
		require.Equal(t, label, sorted.Refused[0].Field)
	}
}

func TestPartsAreJoinedAndSeveralContactsKept(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"Sobrenome=Lima; Nome=Ana":                                  "name=Ana Lima",
		"first_name=Ana; middle_name=Souza; last_name=Lima":         "name=Ana Souza Lima",
		"first_name=Ana; last_name=Lima; middle_name=Souza":         "name=Ana Souza Lima",
		"Sobrenome=Lima; Nome do meio=Souza; Nome=Ana":              "name=Ana Souza Lima",
		"Nome=Ana Lima; Sobrenome=LIMA":                             "name=Ana Lima",
		"name=Ana Lima; first_name=Ana; last_name=Lima":             "name=Ana Lima",
		"Nome=; Sobrenome=Lima":                                     "name=Lima",
		"Celular=98888-0000; DDD=(41)":                              "phone=41 98888-0000",
		"ddd=41; celular=41988880000":                               "phone=41988880000",
		"ddd_cel=41; cel=988880000; ddd_fixo=11; tel_fixo=33330000": "phone=41 988880000; phone=11 33330000",
		"DDI=+351; Telefone=912345678":                              "phone=+351 912345678",
		"DDI=55; DDD=41; Telefone=988880000":                        "phone=41 988880000",
		"email=a@example.com|b@example.com; Confirme o e-mail=A@example.com": "email=a@example.com; " +
			"email=b@example.com",
	})
}

func TestTheValueDecidesWhereALabelCannot(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"CPF/CNPJ=" + cpf:                                   "cpf=" + cpf,
		"CPF/CNPJ=12.abc.345/01de-35":                       "cnpj=12.abc.345/01de-35",
		"CNPJ da empresa=00.000.000/0001-91":                "cnpj=00.000.000/0001-91",
		"E-mail ou telefone=" + phone:                       "phone=" + phone,
		"Telefone (com código do país)=+351 912 345 678":    "phone=+351 912 345 678",
		"email=" + email + "; WhatsApp para dicas=" + phone: "email=" + email + "; phone=" + phone,
		"Aceito receber e-mails=on":                         "Aceito receber e-mails!personal_data",
	})
}

func TestALoneContactIsTakenFromAnUnknownField(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"f1=" + email:                         "email=" + email,
		"f1=" + email + "; f2=" + email:       "email=" + email,
		"phone=" + phone + "; f1=" + email:    "phone=" + phone + "; email=" + email,
		"nome=Ana; f1=" + phone:               "name=Ana; phone=" + phone,
		"Documento=" + cpf:                    "cpf=" + cpf,
		"f1=" + email + "; f2=b@example.com":  "f1!uncatalogued_key; f2!uncatalogued_key",
		"email=" + email + "; f1=b@mail.test": "email=" + email + "; f1!uncatalogued_key",
		"f1=" + email + "; f2=" + phone:       "email=" + email + "; f2!uncatalogued_key",
		"f1=fale com " + email:                "f1!uncatalogued_key",
		"curso=" + email:                      "curso!personal_data",
		"E-mail do consultor=" + email:        "",
	})
}

func TestTheFieldMapComesFirstAndTheCatalogueLast(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"form_fields[campo_7]=123":       "phone=123",
		"WHATSAPP DO PAI=" + phone:       "phone=" + phone,
		"Graduação=Direito":              "curso:Direito",
		"Unidade=Sul":                    "Unidade!uncatalogued_key",
		"CURSO[]=Direito| |Letras":       "curso:Direito, Letras",
		"your-curso=Letras; curso=Artes": "curso:Letras, Artes",
		"Nome do curso=Direito":          "nome_do_curso:Direito",
		"polo=Sul; polo=Norte":           "polo!uncatalogued_key",
		"polo=; email= ; senha=":         "",
	})
}

func TestABadFieldCostsOnlyItself(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("ã", 256)
	for bad, want := range map[string]string{
		"curso=" + long:         "curso!too_long",
		"nome=" + long:          "nome!too_long",
		"curso=ligue " + phone:  "curso!personal_data",
		"Senha=abc":             "Senha!secret_field",
		"Nome da tia=Rosa":      "Nome da tia!personal_data",
		long + "=x":             strings.Repeat("ã", formfields.MaxNameLength) + "!uncatalogued_key",
		"bia@example.com\x00=x": "[redacted]!uncatalogued_key",
	} {
		requireSorted(t, map[string]string{bad + "; email=" + email: "email=" + email + "; " + want})
	}
	requireSorted(t, map[string]string{
		"rg=1|2|3|4|5|6|7":            "rg=1; rg=2; rg=3; rg=4; rg=5; rg!too_many_fields",
		"nome=Ana; sobrenome=" + long: "name=Ana; sobrenome!too_long",
	})
}

func TestAThousandJunkFieldsNeverCostTheContact(t *testing.T) {
	t.Parallel()
	var fields []formfields.Field
	catalogue := map[string]bool{}
	for i := range 1000 {
		name := fmt.Sprint("junk", i)
		fields, catalogue[name] = append(fields, formfields.Field{Name: name, Values: []string{"x"}}), i%2 == 0
	}
	sorted := formfields.Sort(append(fields, parse("email="+email)...), formfields.Rules{BusinessKeys: catalogue})

	require.Equal(t, []pii.Field{{Kind: pii.Email, Value: email}}, sorted.Personal)
	require.Len(t, sorted.Business, formfields.MaxBusinessFields)
	require.Len(t, sorted.Refused, formfields.MaxRefusals+1)
	require.Equal(t, formfields.Refusal{Code: formfields.TooManyFields}, sorted.Refused[formfields.MaxRefusals])
}

func TestSortLeavesItsInputAlone(t *testing.T) {
	t.Parallel()
	const form = "nome=Ana; sobrenome=Lima; ddd=41; celular=988880000"
	fields := parse(form)
	formfields.Sort(fields, rules)
	require.Equal(t, parse(form), fields)
}
