package formfields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
)

// requireHinted reads each name as "label#alias:kind".
func requireHinted(t *testing.T, forms map[string]string) {
	t.Helper()
	for form, want := range forms {
		fields := parse(form)
		for i := range fields {
			name, kind, _ := strings.Cut(fields[i].Name, ":")
			fields[i].Label, fields[i].Name, _ = strings.Cut(name, "#")
			fields[i].Type = map[string]string{"phone": "tel", "email": "email"}[kind]
		}
		require.Equal(t, want, describe(formfields.Sort(fields, rules)), form)
	}
}

func TestADeclaredTypePlacesOnlyWhatItsLabelLeavesOpen(t *testing.T) {
	t.Parallel()
	requireHinted(t, map[string]string{
		"email=" + email + "; xyz:phone=" + phone:       "email=" + email + "; phone=" + phone,
		"Contato:phone=98888-0000":                      "phone=98888-0000",
		"Contato da mãe:phone=" + phone:                 "guardian_phone=" + phone,
		"E-mail do responsável:email=" + email:          "guardian_email=" + email,
		"CPF:phone=" + cpf:                              "cpf=" + cpf,
		"CEP:phone=80010-000":                           "CEP!personal_data",
		"Idade:phone=19":                                "Idade!uncatalogued_key",
		"x:email=" + email + "; y:email=b@example.com":  "x!uncatalogued_key; y!uncatalogued_key",
		"email=" + email + "; Theirs:email=b@mail.test": "email=" + email + "; Theirs!uncatalogued_key",
	})
}

func TestAnAliasHelpsALabelButNeverOverridesIt(t *testing.T) {
	t.Parallel()
	requireHinted(t, map[string]string{
		"O que quer estudar?#curso=Direito":                          "curso:Direito",
		"Ligamos?#campo_7=123":                                       "phone=123",
		"Diga um nome#name=Ana":                                      "name=Ana",
		"Cidade#name=Lapa":                                           "Cidade!uncatalogued_key",
		"Nome da mãe#curso=Rosa":                                     "guardian_name=Rosa",
		"E-mail#email_curso=" + email:                                "email=" + email,
		"E-mail#email=" + email + "; E-mail#email_amigo=b@mail.test": "email=" + email + "; E-mail!personal_data",
	})
}

func TestAConversationalLabelIsReadByItsQuestion(t *testing.T) {
	t.Parallel()
	requireSorted(t, map[string]string{
		"Olá! Qual é o seu nome?=Ana":                                "name=Ana",
		"Conte pra gente seu nome=Ana":                               "name=Ana",
		"Para receber a grade do curso, qual o seu e-mail?=" + email: "email=" + email,
		"Quase lá. Qual a sua data de nascimento?=14/03/2006":        "birth_date=14/03/2006",
		"Agora o responsável. Qual o seu e-mail?=" + email:           "guardian_email=" + email,
		"Onde estudou? Qual o nome?=Colégio Sul":                     "Onde estudou? Qual o nome?!uncatalogued_key",
	})
}
