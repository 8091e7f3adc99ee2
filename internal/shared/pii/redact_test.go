package pii_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

func TestPersonalValuesAreFoundHoweverSpelledAndPlaced(t *testing.T) {
	t.Parallel()
	for kind, values := range map[pii.Kind][]string{
		pii.Email: {
			"ana@example.com", "Ana.Lima+curso@mail.example.com.br", "ana%40example.com", "ana%2540example%2Ecom",
			"joão@example.com", "jo%C3%A3o%40example.com", "41988880000@example.com", "ana@example.com.pdf",
		},
		pii.CPF: {
			"529.982.247-25", "52998224725", "529982247-25", "529 982 247 25", "529.982.247-26",
			"529%2E982%2E247%2D25",
		},
		pii.Phone: {
			"(41) 98888-0000", "41988880000", "041 98888 0000", "+55 41 988880000", "5541988880000", "554188880000",
			"+55 (41) 9 8888-0000", "%2B5541988880000", "(41)%2098888-0000", "%2841%29+98888-0000", "41.98888.0000",
			"(41)\u00a098888\u20110000", "4133330000", "(41) 3333-0000", "98888-0000", "11987654321",
			"+351 912 345 678", "+1 (202) 555-0143", "+447911123456", "(202) 555-0143",
		},
	} {
		for _, value := range values {
			require.Equal(t, kind, pii.KindOf(value), value)
			for _, frame := range []string{
				"*", "/obrigado/*/fim", "Olá, *. Até já", "contato=*&a=1", "100% *",
				"oi%20*",
			} {
				got, n := pii.Redact(strings.Replace(frame, "*", value, 1))
				require.Equal(t, strings.Replace(frame, "*", pii.Redacted, 1), got, value)
				require.Equal(t, 1, n, value)
			}
		}
	}
}

func TestRedactCountsEachValue(t *testing.T) {
	t.Parallel()
	got, n := pii.Redact("ana@example.com,bia@example.com 41988880000,41977770000 cpf52998224725 liga+41988880000")
	require.Equal(t, "[redacted],[redacted] [redacted],[redacted] cpf[redacted] liga+[redacted]", got)
	require.Equal(t, 6, n)
}

func TestRedactLeavesLookalikesAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "14/03/2006", "2026-03-14T10:30:00+03:00", "14-03-2026 10:30", "20260314103000", "1767225600",
		"1767225600000",
		"R$ 1.299,90", "12x de 1.234.567,89", "+10.000.000 de alunos", "Turma 12 2025-2026", "vestibular+2026+2027",
		"0198c0de-4198-7888-8000-041988880000", "9f41988880000c2e", "ab41988880000", "-25.41988880000",
		"pedido 4133330000", "#4133330000", "/order/1234567890", "2026001234", "52998224726", "120210987654321098",
		"logo@2x.png", "/img/hero@3x.min.webp", "react@18.2.0", "/@faculdade.exemplo", "80010-000",
		"00.000.000/0001-91",
		"50% off", "%zz%4",
	} {
		got, n := pii.Redact(text)
		require.Equal(t, text, got)
		require.Zero(t, n, text)
	}
}

func TestKindOfWantsTheWholeValue(t *testing.T) {
	t.Parallel()
	require.Empty(t, pii.KindOf("fale com ana@example.com"))
	require.Empty(t, pii.KindOf("41988880000 à tarde"))
}

func TestRedactEmailsKeepsNumbers(t *testing.T) {
	t.Parallel()
	got, n := pii.RedactEmails("21987654321 ana@example.com")
	require.Equal(t, "21987654321 [redacted]", got)
	require.Equal(t, 1, n)
}
