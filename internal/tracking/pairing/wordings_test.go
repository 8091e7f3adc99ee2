package pairing_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/facts"
	"cortex/internal/shared/formfields"
)

func TestAnOptionIsTheSameByItsValueOrItsText(t *testing.T) {
	t.Parallel()
	// picked reads options that are spelled "value=text", or as a value alone.
	picked := func(options string) []formfields.Field {
		course := formfields.Field{Name: "curso", Label: "Curso"}
		for option := range strings.SplitSeq(options, ";") {
			value, text, hasText := strings.Cut(option, "=")
			course.Values = append(course.Values, value)
			if hasText {
				course.Shown = append(course.Shown, text)
			}
		}
		return []formfields.Field{{Name: "email", Values: []string{"ana@example.com"}}, course}
	}
	for _, c := range []struct {
		page, webhook string
		same          bool
	}{
		{"ead=A distância", "A distância", true},
		{"ead=A distância", "ead", true},
		{"option-3=Direito", "option-3", true},
		{"12=Direito", "12", true},
		{"0=Direito", "7=Direito", true},
		{"ads=Análise de Sistemas;rh=Gestão de Pessoas", "Análise de Sistemas, Gestão de Pessoas", true},
		{"interesse=Curso", "Curso", true},
		{"on=Curso", "Marcado pelo visitante", true},

		{"ead=A distância", "Presencial", false},
		{"12=Direito", "13", false},
		{"12=Direito", "Letras", false},
		{"1=Direito", "1=Letras", false},
		{"ads=Análise de Sistemas;rh=Gestão de Pessoas", "Análise de Sistemas", false},
	} {
		page := fingerprintOfFields(picked(c.page), "", facts.Web).Traits
		webhook := fingerprintOfFields(picked(c.webhook), "", facts.Webhook).Traits
		assert.Equal(t, c.same, page.Agreement(webhook) > 0, c)
		assert.Equal(t, page.Agreement(webhook), webhook.Agreement(page), c)
	}
}
