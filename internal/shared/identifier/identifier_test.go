package identifier

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

var today = time.Date(2026, time.October, 14, 12, 0, 0, 0, time.UTC)

func parseOne(t *testing.T, kind pii.Kind, typed string) Identifier {
	t.Helper()
	ids := parseOn(today, []pii.Field{{Kind: kind, Value: pii.Text(typed)}})
	require.Len(t, ids, 1, typed)
	return ids[0]
}

func TestEverySpellingGivesOneValue(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		kind            pii.Kind
		want, spellings string
	}{
		{pii.Name, "José da SILVA", " José \t da\u00a0SILVA |Jose\u0301 da SILVA"},
		{pii.Email, "ana.lima+x@gmail.com", " Ana.Lima+x@Gmail.com |\u200bana.lima+x@gmail.com"},
		{
			pii.Phone, "+5541988880000",
			"(41) 98888-0000|041 98888 0000|+55 41 988880000|5541988880000|(+55) 41 9 8888.0000|" +
				"0 15 41 98888-0000|0055 41 98888-0000|+55 (041) 98888-0000|\u202a+55 41 98888\u20110000\u202c|" +
				"tel:+5541988880000|41 98888-0000 (WhatsApp)",
		},
		{pii.Phone, "+554188880000", "554188880000|(41) 8888-0000|+55 41 8888-0000"},
		{pii.Phone, "+554133330000", "554133330000|41 3333-0000"},
		{pii.Phone, "+5555988880000", "(55) 98888-0000|5555988880000"},
		{pii.Phone, "+555588880000", "55 8888-0000|555588880000"},
		{pii.Phone, "+351912345670", "+351 912 345 670|00351912345670"},
		{pii.CPF, "52998224725", "529.982.247-25|529 982 247 25"},
		{pii.CPF, "04512378626", "045.123.786-26|4512378626"},
		{pii.CNPJ, "12ABC34501DE35", "12.ABC.345/01DE-35|12.abc.345/01de-35"},
		{pii.RG, "12345987X", "12.345.987-x"},
		{pii.RG, "MG12345987", "MG-12.345.987"},
		{pii.SSN, "536904399", "536-90-4399"},
		{pii.Passport, "C01X00T47", "c01x 00t47"},
		{
			pii.BirthDate, "2006-03-14",
			"2006-03-14|14/03/2006|14-3-2006|14.03.2006|14032006|20060314|2006/3/14|14/03/06|140306|" +
				"14 de março de 2006|14 MAR 2006|March 14, 2006|2006-03-14T23:30:00-03:00|2006-03-14T00:00:00.000Z|" +
				"14/03/2006 00:00",
		},
		{pii.BirthDate, "1998-02-01", "01/02/1998|1/2/98|1º de fevereiro de 1998|1/fev/98"},
		{pii.BirthDate, "2004-02-29", "29/02/2004"},
	} {
		for typed := range strings.SplitSeq(tc.spellings, "|") {
			id := parseOne(t, tc.kind, typed)
			require.True(t, id.Valid, typed)
			require.False(t, id.Placeholder, typed)
			require.Equal(t, tc.want, id.Value.Expose(), typed)
		}
	}
}

func TestAnInvalidValueIsKeptAsTyped(t *testing.T) {
	t.Parallel()
	for kind, values := range map[pii.Kind]string{
		pii.Name: "123|?",
		pii.Email: "Ana|Ana@gmail|ana lima@gmail.com|ana@gmail,com|ana@@gmail.com|ana@gmail..com|" +
			"a@example.com, b@example.com",
		pii.Phone: "98888-0000|(20) 98888-0000|41 9888|001 6197-3121|tel:;phone-context=|41 98888-0000 / 41 " +
			"3333-0000|41 3333-0000 r 2|41 9FLOWERS1",
		pii.CPF:      "529.982.247-26|111.111.111-11|4512378664|191|CPF",
		pii.CNPJ:     "12.ABC.345/01DE-36",
		pii.RG:       "12|não sei",
		pii.SSN:      "000-12-3456|666-12-3456|900-12-3456|536-00-4399|536-90-0000|536-90-439",
		pii.Passport: "A1|AB12345678|NENHUM",
		pii.BirthDate: "31/02/2006|29/02/2005|03/14/2006|00/03/2006|14/03/2031|14/03/1850|14/03/20|14/03|2006|14 " +
			"de xyz de 2006",
	} {
		for typed := range strings.SplitSeq(values, "|") {
			id := parseOne(t, kind, " "+typed+" ")
			require.False(t, id.Valid, typed)
			require.Equal(t, typed, id.Value.Expose())
		}
	}
}

func TestPlaceholdersAreMarkedAndRealValuesAreNot(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		kind                  pii.Kind
		placeholders, genuine string
	}{
		{
			pii.Email, "naotem@naotem.com|Teste@Teste.com|nao.tenho@gmail.com|x@x.com|aaa@aaa.com.br|null|não tenho|-",
			"ana@ana.com|maria@example.com|jj@qq.com|a@gmail.com|celeste@gmail.com|testa@gmail.com|na@uol.com.br",
		},
		{pii.Phone, "(11) 99999-9999|(41) 99999-9999|(41) 90000-0000|41 3333-3333|00000000000|(11) 91234-5678|" +
			"null|Não tenho", "(41) 99999-0000"},
		{pii.CPF, "000.000.000-00|123.456.789-09|0|N/A", "529.982.247-25"},
		{pii.Passport, "XX000000", "FZ482913"},
		{pii.Name, "Teste|null|xxx|Fulano de Tal", "Ana|Celeste|丽丽"},
		{pii.BirthDate, "01/01/1900|00/00/0000", "01/01/2000|11/11/2011"},
	} {
		for typed := range strings.SplitSeq(tc.placeholders, "|") {
			require.True(t, parseOne(t, tc.kind, typed).Placeholder, typed)
		}
		for typed := range strings.SplitSeq(tc.genuine, "|") {
			require.False(t, parseOne(t, tc.kind, typed).Placeholder, typed)
		}
	}
}

func TestAPassportTakesItsCountry(t *testing.T) {
	t.Parallel()
	for typed, want := range map[pii.Text]string{
		"BR": "BR", "bra": "BR", "Brasil": "BR", "BRAZIL": "BR", "Portugal": "PT", "Alemanha": "DE", "Japao": "JP",
		"Estados Unidos": "US", "EUA": "US", "UK": "GB", "Reino Unido": "GB", "França": "FR", "Atlântida": "", "ZZ": "",
		"": "",
	} {
		ids := Parse([]pii.Field{{Kind: pii.PassportCountry, Value: typed}, {Kind: pii.Passport, Value: "fz 482913"}})
		require.Equal(t,
			[]Identifier{{Kind: pii.Passport, Value: "FZ482913", Country: want, Valid: true}},
			ids,
			typed.Expose(),
		)
	}
	ids := Parse([]pii.Field{{Kind: pii.Passport, Value: "C01X00T47"}, {Kind: pii.PassportCountry, Value: "BR"}})
	require.False(t, ids[0].Valid, "a Brazilian passport is two letters and six digits")
}

func TestParseKeepsOrderAndDropsBlanksAndDuplicates(t *testing.T) {
	t.Parallel()
	require.Equal(t, []Identifier{
		{Kind: pii.Email, Value: "ana.lima@gmail.com", Valid: true},
		{Kind: pii.CPF, Value: "52998224725", Country: "BR", Valid: true},
		{Kind: pii.Email, Value: "analima@gmail.com", Valid: true},
	}, Parse([]pii.Field{
		{Kind: pii.Email, Value: "ana.lima@gmail.com"},
		{Kind: pii.Name, Value: " "},
		{Kind: pii.CPF, Value: "529.982.247-25"},
		{Kind: pii.Email, Value: "ANA.LIMA@gmail.com"},
		{Kind: pii.Email, Value: "analima@gmail.com"},
	}))
}
