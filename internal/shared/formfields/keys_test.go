package formfields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
)

func TestAKnownNameHasAKeyThatCarriesNothingTyped(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"Seu WhatsApp": "phone", "WHATSAPP": "phone", "form_fields[email]": "email", "email 41988880000": "email",
		"your-CURSO": "curso", "Nome do curso": "nome_do_curso", "Graduação": "curso", "campo_7": "phone",
		"form_fields[Sobrenome]": "sobrenome", "Nome da mãe": "guardian_name", "CEP 80010-000": "cep",
		"CPF do pai " + cpf: "cpf_do_pai",

		"": "", "polo": "", "Senha": "", "E-mail do consultor": "", "nome Ana Lima": "", email: "", phone: "",
		"seu": "",
	} {
		key, ok := formfields.Known(formfields.Field{Name: name}, rules)
		require.Equal(t, want, key, name)
		require.Equal(t, want != "", ok, name)
	}
}

func TestCataloguingOrMappingARefusalsKeyPlacesTheField(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{
		"Polo": "polo", "form_fields[turnoPreferido]": "turno_preferido", "your-your-polo": "your_polo",
		"fields[7]": "7",
		"field_":    "field", "Área de interesse[]": "area_de_interesse", "vaga[polo]": "vaga_polo",
		strings.Repeat("longa ", 100): strings.Repeat("longa_", 9) + "longa",
	} {
		form := parse(name + "=Sul")
		require.Equal(t, key, formfields.Sort(form, formfields.Rules{}).Refused[0].Key, name)

		catalogued := formfields.Rules{BusinessKeys: map[string]bool{key: true}}
		require.Equal(t, key+":Sul", describe(formfields.Sort(form, catalogued)), name)
		mapped := formfields.Rules{Map: map[string]string{key: "name"}}
		require.Equal(t, "name=Sul", describe(formfields.Sort(form, mapped)), name)
	}
}

func TestAFieldMappedToAMissingKeyAsksForThatKey(t *testing.T) {
	t.Parallel()
	require.Equal(t, "polo", formfields.Sort(parse("Unidade=Sul"), rules).Refused[0].Key)
}

func TestANameThatHoldsAContactHasNoKey(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"bia@mail.test", "x " + cpf, "x " + phone, "x_41_98888_0000", "???",
		strings.Repeat("-", 400) + " bia@mail.test",
	} {
		sorted := formfields.Sort(parse(name+"=x"), rules)
		require.Len(t, sorted.Refused, 1, name)
		require.Empty(t, sorted.Refused[0].Key, name)
	}
}
