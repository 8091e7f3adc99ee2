package formfields_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/shared/formfields"
)

func refusalOf(t *testing.T, label string) formfields.Refusal {
	t.Helper()
	refused := formfields.Sort([]field{labelled(label, "a", "Noite")}, rules).Refused
	require.Len(t, refused, 1, label)
	return refused[0]
}

func TestARefusedLabelLosesANameThatTheFormDidNotAskFor(t *testing.T) {
	t.Parallel()
	for wording, want := range map[string]string{
		"NAME, qual o seu turno?":                 "qual o seu turno?",
		"Qual o seu interesse, NAME?":             "Qual o seu interesse?",
		"Qual a escola (atual), NAME?":            "Qual a escola (atual)?",
		"Última pergunta: NAME, qual o turno?":    "Última pergunta:, qual o turno?",
		"Boa noite NAME, qual o turno?":           "Boa noite, qual o turno?",
		"*NAME*, qual o turno?":                   "qual o turno?",
		"NAME tem irmãos?":                        "tem irmãos?",
		"NAME qual o seu turno?":                  "qual o seu turno?",
		"NAME! Escolha o turno":                   "Escolha o turno",
		"Qual o seu turno, NAME?":                 "Qual o seu turno?",
		"Olá NAME, qual o seu turno?":             "Olá, qual o seu turno?",
		"Muito prazer, NAME! Qual o turno?":       "Muito prazer! Qual o turno?",
		"Legal, NAME, e qual o turno?":            "Legal, e qual o turno?",
		"E aí NAME 👋 qual o turno?":               "E aí 👋 qual o turno?",
		"Thanks, NAME. Which shift suits you?":    "Thanks. Which shift suits you?",
		"Eu, NAME, autorizo o uso da minha foto.": "Eu, autorizo o uso da minha foto.",
	} {
		for _, name := range []string{
			"Maria", "Jucilene", "jucilene", "WANDERLEIA", "Kauany da Silva Neto",
			"Ana-Lú D'Ávila",
		} {
			label := strings.Replace(wording, "NAME", name, 1)
			refusal := refusalOf(t, label)
			assert.Equal(t, want, refusal.Field, label)

			mapped := formfields.Rules{Map: map[string]string{refusal.Key: "curso"}, BusinessKeys: rules.BusinessKeys}
			sorted := formfields.Sort(
				[]field{labelled(strings.Replace(wording, "NAME", "Otoniel", 1), "a", "Noite")},
				mapped,
			)
			assert.Equal(t, "curso:Noite", describe(sorted), "one mapping serves every visitor: %s", label)
		}
	}
}

func TestANameInsideALabelIsRedacted(t *testing.T) {
	t.Parallel()
	for label, want := range map[string]string{
		"Qual a série de Jucilene Prado?":    "Qual a série de [redacted]?",
		"Em que turno o Wanderson estuda?":   "Em que turno o [redacted] estuda?",
		"Qual o seu turno Jucilene?":         "Qual o seu turno [redacted]?",
		"What grade is Tyrell going into?":   "What grade is [redacted] going into?",
		"Série do Pedro Albuquerque":         "Série do [redacted]",
		"IDADE DE JOÃO":                      "IDADE DE [redacted]",
		"qual_a_idade_de_maria?":             "qual_a_idade_de_[redacted]?",
		"Qual o CPF do Pedro?":               "Qual o CPF do [redacted]?",
		"Qual o número do RG de Wanderleia?": "Qual o número do RG de [redacted]?",
	} {
		assert.Equal(t, want, refusalOf(t, label).Field)
	}
}

func TestALabelThatNamesNobodyIsShownWhole(t *testing.T) {
	t.Parallel()
	for _, label := range []string{
		"Forma de Ingresso", "Estado Civil", "Bairro, complemento", "Qual a sua Forma de Ingresso?",
		"Você já fez o Enem?",
		"Tem interesse em Arquivologia?", "Você mora em São Paulo?", "Unidade Santa Maria",
		"Vai usar o FIES ou o ProUni?",
		"Qual turno: matutino, vespertino, integral?", "Renda mensal, qual a sua?", "Deficiência? Se sim, qual?",
		"Para terminar, qual o seu turno?", "Como conheceu a Faculdade Horizonte?", "Olá, tudo bem? Qual o turno?",
		"Li e aceito a Política de Privacidade", "How Did You Hear About Us?", "Bolsa (Integral, Parcial)?",
	} {
		assert.Equal(t, label, refusalOf(t, label).Field)
	}
}

func TestAPersonalisedQuestionIsPlacedWithoutItsName(t *testing.T) {
	t.Parallel()
	requireScenarios(t, rules, map[string]scenario{
		"a catalogued key": {[]field{labelled("Jucilene, qual o seu curso?", "a", "Direito")}, "curso:Direito"},
		"a value that is refused after its field was placed": {
			[]field{
				labelled("Jucilene, qual o seu e-mail?", "a", strings.Repeat("a", 300)),
			},
			"qual o seu e-mail?!too_long",
		},
		"a legend": {
			[]field{typed("Noite", field{Label: "Turno", Group: "Dados da mãe de Pedro"})},
			"Dados da mãe de [redacted]: Turno!uncatalogued_key",
		},
		"the document of a guardian whose name was typed": {
			[]field{labelled("Nome da mãe", "a", "Zuleide Reis"), labelled("CPF de Zuleide", "b", cpf)},
			"guardian_name=Zuleide Reis; CPF de [redacted]!personal_data",
		},
	})
}
