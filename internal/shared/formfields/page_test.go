package formfields_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
)

func TestAFieldIsReadInThePlaceThatItHasOnItsPage(t *testing.T) {
	t.Parallel()
	under := func(heading, label, value string) field { return typed(value, field{Heading: heading, Label: label}) }
	requireScenarios(t, rules, map[string]scenario{
		"a part after its question": {[]field{
			labelled("Name", "f[0][first]", "Ana"), labelled("Last", "f[0][last]", "Lima"),
		}, "name=Ana Lima"},
		"a guardian's heading": {
			[]field{
				under(
					"",
					"Nome",
					"Ana",
				),
				under("Dados do responsável", "Nome", "Rosa"),
				under("Dados do responsável", "E-mail", email),
			},
			"name=Ana; guardian_name=Rosa; guardian_email=" + email,
		},
		"a heading over the only name": {[]field{
			under("Dados do responsável", "Nome", "Rosa"), under("Dados do responsável", "E-mail", email),
		}, "name=Rosa; email=" + email},
		"a legend around the whole form": {[]field{
			typed("Ana", field{Label: "Primeiro", Group: "Nome", Heading: "Fale com o consultor"}),
			typed(email, field{Label: "E-mail", Group: "Fale com o consultor"}),
		}, "name=Ana; email=" + email},
		"a legend around a part of it": {[]field{
			under("", "Nome", "Ana"), typed(email, field{Label: "E-mail", Group: "Indique um amigo"}),
		}, "name=Ana; Indique um amigo: E-mail!personal_data"},
		"an invitation": {
			[]field{under("", "Nome", "Ana"), under("Fale com o consultor", "E-mail", email)},
			"name=Ana; email=" + email,
		},
	})
}

func TestAChoiceIsKeptAsAPersonWouldNameIt(t *testing.T) {
	t.Parallel()
	course := func(input, value, shown string) []field {
		return []field{typed(value, field{Label: "Curso", Type: input, Shown: []string{shown}})}
	}
	requireScenarios(t, rules, map[string]scenario{
		"an id":                {course("select", "12", "Direito"), "curso:Direito"},
		"a value of its own":   {course("radio", "direito", "Direito (noturno)"), "curso:direito"},
		"a checkbox by itself": {course("checkbox", "1", "Curso"), "curso:1"},
		"nothing picked":       {course("select", "0", "Selecione um curso"), ""},
		"a dialling code": {
			[]field{
				typed(
					"351",
					field{Label: "DDI", Type: "select", Shown: []string{"Portugal"}},
				),
				labelled("Celular", "", "912345678"),
			},
			"phone=+351 912345678",
		},
		"a button": {[]field{
			typed("Direito", field{Name: "curso", Type: "submit"}), typed("Sul", field{Name: "polo", Type: "submit"}),
			typed("Enviar", field{Name: "submit", Type: "submit"}),
		}, "curso:Direito; polo!uncatalogued_key"},
		"a withheld captcha": {[]field{{Name: "g-recaptcha-response", Withheld: true}}, ""},
	})
}

func TestARefusalNeverRepeatsANameFromItsForm(t *testing.T) {
	t.Parallel()
	name := labelled("Nome", "a", "ana clara Nascimento")
	requireScenarios(t, rules, map[string]scenario{
		"a question that is known without it": {
			[]field{name, labelled("Ana, qual é o seu curso?", "b", "Direito")},
			"name=ana clara Nascimento; curso:Direito",
		},
		"a surname that is an ordinary word": {
			[]field{name, labelled("Signo de nascimento", "b", "Leão")},
			"name=ana clara Nascimento; Signo de nascimento!personal_data",
		},
	})

	sorted := formfields.Sort([]field{name, labelled("Ana Clara, qual polo?", "b", "Sul")}, rules)
	require.Equal(t,
		[]formfields.Refusal{{Field: "qual polo?", Code: formfields.UncataloguedKey, Key: "qual_polo"}},
		sorted.Refused,
	)
}

func TestALabelIsCataloguedWhetherOrNotItSaysThatItIsRequired(t *testing.T) {
	t.Parallel()
	requireScenarios(t, rules, map[string]scenario{
		"required": {
			[]field{labelled("Nome (obrigatório)", "a", "Ana"), labelled("Curso (obrigatório)", "b", "Direito")},
			"name=Ana; curso:Direito",
		},
		"optional": {[]field{labelled("Curso (opcional)", "b", "Direito")}, "curso:Direito"},
	})
}
