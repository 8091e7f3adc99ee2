package words_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"cortex/internal/platform/words"
)

func TestSplitIgnoresCaseAccentsAndSeparators(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Qual é o seu E-MAIL?":  "qual e o seu e mail",
		"CONCEIÇÃO\u00a0Araújo": "conceicao araujo",
		"Jose\u0301 Weiß":       "jose weiss",
		"Ma\u200bria":           "maria",
		"nº_2":                  "no 2",
		"nomeCompleto":          "nomecompleto",
		"a\x00b\xffc":           "a b c",
		" -- ":                  "",
	} {
		require.Equal(t, want, strings.Join(words.Split(text), " "), text)
	}
}

func TestKeyIsTheCatalogueSpelling(t *testing.T) {
	t.Parallel()
	for label, want := range map[string]string{
		"Curso de Interesse":           "curso_de_interesse",
		"cursoDeInteresse":             "curso_de_interesse",
		"CPFAluno":                     "cpf_aluno",
		"ÁreaDeAtuação":                "area_de_atuacao",
		"FORMAÇÃO":                     "formacao",
		"form_fields[polo2]":           "form_fields_polo2",
		"курс 2":                       "2",
		"???":                          "",
		strings.Repeat("a", 70):        strings.Repeat("a", 60),
		strings.Repeat("a", 59) + " b": strings.Repeat("a", 59),
	} {
		require.Equal(t, want, words.Key(label), label)
		require.Equal(t, want, words.Key(want), "a key is its own key")
	}
}

func TestTruncateCountsCharacters(t *testing.T) {
	t.Parallel()
	require.Equal(t, "aç", words.Truncate("ação", 2))
	require.Equal(t, "ação", words.Truncate("ação", 4))
	require.Empty(t, words.Truncate("ação", 0))
}

func TestRepeatsWantsOneCharacter(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{"0000": true, "ã": true, "0100": false, "": false} {
		require.Equal(t, want, words.Repeats(text), text)
	}
}

func TestAnAccentedLetterFoldsAlikeHoweverItIsComposed(t *testing.T) {
	t.Parallel()
	const zeroWidthSpace = "\u200b" // It keeps a text from the shortcut for Latin letters.
	for letter := 'À'; letter <= 'ÿ'; letter++ {
		composed := string(letter)
		require.True(t, words.IsLatin(composed))
		require.Equal(t, words.Fold(norm.NFD.String(composed)+zeroWidthSpace), words.Fold(composed), composed)
	}
}
