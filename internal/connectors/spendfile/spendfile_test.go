package spendfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spendfile"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
)

// read returns the source and period, and then each daily row; or else the reason for the refusal.
func read(t *testing.T, content []byte, options spendfile.Options) []string {
	t.Helper()
	options.Today = "2026-12-20"
	lines, err := describe(content, options)
	if refusal, isRefusal := errors.AsType[*fault.Error](err); isRefusal {
		return []string{refusal.Reason}
	}
	require.NoError(t, err)
	return lines
}

func describe(content []byte, options spendfile.Options) ([]string, error) {
	file, err := spendfile.Read(bytes.NewReader(content), int64(len(content)), options)
	if err != nil {
		return nil, err
	}
	daily, err := file.ByDay()
	lines := []string{fmt.Sprint(daily.Source, " ", daily.From, " ", daily.To)}
	for _, row := range daily.Rows {
		item := row.Item
		names := fmt.Sprintln(item.Account.ID, item.Account.Name, item.Campaign.ID, item.Campaign.Name, item.Ad.Name)
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprint(row.Day, " ", names, row.Amount)), " "))
	}
	return lines, err
}

func TestEachPlatformsReportIsReadAsItIsDownloaded(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]string{
		"meta-pt.csv": {
			"meta 2026-09-14 2026-09-15",
			"2026-09-14 120212345678901234 Vestibular de Verão Vídeo A 1234.50",
			"2026-09-15 120212345678901234 Vestibular de Verão Vídeo A 100.00",
			"2026-09-15 120212345678905678 Total Bolsas Carrossel, 3 fotos 41.35",
		},
		"meta-en.csv": {
			"meta 2026-09-13 2026-09-15",
			"2026-09-13 vestibular 333.34", "2026-09-14 vestibular 333.34", "2026-09-15 vestibular 333.33",
			"2026-09-13 bolsas 33.34", "2026-09-14 bolsas 33.33", "2026-09-15 bolsas 33.33",
		},
		"google-pt.csv": {
			"google 2026-09-13 2026-09-15",
			"2026-09-14 21456789012 Graduação | Pesquisa 1234.56",
			"2026-09-15 21456789012 Graduação | Pesquisa 65.44",
		},
		"google-en.csv": {
			"google 2026-09-14 2026-09-15",
			"2026-09-14 1234567890 Aurora Brand 500.01", "2026-09-15 1234567890 Aurora Brand 500.00",
			"2026-09-14 9876543210 Aurora EAD Brand 300.00", "2026-09-15 9876543210 Aurora EAD Brand 300.00",
		},
	} {
		content, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		assert.Equal(t, want, read(t, content, spendfile.Options{}), name)
	}
}

func TestAFileIsReadExactlyOrRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	const (
		meta   = "Dia;Nome da campanha;Valor usado (BRL)\n"
		google = "Day,Campaign,Cost\n"
		oneDay = "meta 2026-09-14 2026-09-14|2026-09-14 "
	)
	for _, c := range []struct {
		name, file string
		options    spendfile.Options
		want       string
	}{
		{name: "saved by Excel", file: meta + "14/09/2026;a;R$ 1.234,50\nTotal;;1234,5", want: oneDay + "a 1234.50"},
		{name: "a breakdown", file: meta + "14/09/2026;a;1,10\n14/09/2026;a;2,20", want: oneDay + "a 3.30"},
		{name: "thousands", file: meta + "14/09/2026;a;1.234\n14/09/2026;a;0,50", want: oneDay + "a 1234.50"},
		{name: "three decimals", file: meta + "14/09/2026;a;1.236\n14/09/2026;a;0.5", want: oneDay + "a 1.74"},
		{name: "either of those", file: meta + "14/09/2026;a;1.234", want: "spend_bad_amount"},
		{name: "a stored float", file: meta + "14/09/2026;a;7.0000000000000007E-2", want: oneDay + "a 0.07"},
		{name: "rows of nothing", file: "Amount spent (BRL)\n10\n4\n6", want: "spend_no_names"},
		{name: "a credit", file: meta + "14/09/2026;a;-5,00", want: "spend_bad_amount"},
		{name: "a footer", file: meta + "14/09/2026;a;5\n\nExportado pela agência", want: oneDay + "a 5.00"},
		{name: "a weekday", file: meta + "seg., 14 de set. de 2026;a;5", want: oneDay + "a 5.00"},
		{name: "the future", file: meta + "14/09/2027;a;5", want: "spend_bad_day"},
		{name: "subtotals", file: meta + "All;a;5\n14/09/2026;a;5", want: "spend_bad_day"},
		{name: "merged cells", file: meta + "14/09/2026;a;9\n15/09/2026;;5", want: "spend_nameless_row"},
		{name: "a stray separator", file: google + "2026-09-14,a,1,234.50", want: "spend_extra_cells"},
		{
			name: "an ad that is called a total",
			file: "Dia;Campanha;Nome do anúncio;Valor usado\n14/09/2026;a;Total: 50% off;5",
			want: oneDay + "a Total: 50% off 5.00",
		},
		{
			name: "only its campaigns, with none named", file: "Dia;Nome do anúncio;Valor usado\n14/09/2026;vídeo;4",
			options: spendfile.Options{OnlyItsCampaigns: true}, want: "spend_no_campaigns",
		},
		{name: "no rows", file: meta, want: "spend_no_rows"},
		{name: "leads", file: "Nome;E-mail\nAna;ana@example.com", want: "spend_no_header"},
		{name: "empty", want: "spend_no_header"},
		{
			name: "an id that Excel rounded",
			file: "Dia;Nome da campanha;ID da campanha;Valor usado\n14/09/2026;a;1,20212E+17;5",
			want: oneDay + "a 5.00",
		},
		{name: "Portuguese days", file: meta + "02/09/2026;a;5", want: "meta 2026-09-02 2026-09-02|2026-09-02 a 5.00"},
		{name: "English days", file: google + "09/02/2026,a,5", want: "spend_date_order"},
		{name: "scattered days", file: meta + "09/02/2026;a;5\n09/03/2026;a;5", want: "spend_date_order"},
		{
			name: "days in a chosen order", file: google + "09/02/2026,a,5",
			options: spendfile.Options{DateOrder: leadfile.MonthFirst},
			want:    "google 2026-09-02 2026-09-02|2026-09-02 a 5.00",
		},
		{
			name: "days that the title settles", file: "\"Sep 1, 2026 - Sep 3, 2026\"\n" + google + "09/02/2026,a,5",
			want: "google 2026-09-01 2026-09-03|2026-09-02 a 5.00",
		},
		{
			name: "a week cut by the period", file: "2026-09-19 - 2026-09-20\nWeek,Campaign,Cost\n2026-09-14,a,4",
			want: "google 2026-09-19 2026-09-20|2026-09-19 a 2.00|2026-09-20 a 2.00",
		},
		{
			name: "a month cut by the period",
			file: "30/09/2026 a 01/10/2026\nMês;Campanha;Custo\nsetembro de 2026;a;4\noutubro de 2026;a;3",
			want: "google 2026-09-30 2026-10-01|2026-09-30 a 4.00|2026-10-01 a 3.00",
		},
		{
			name: "a period that has not ended", file: "2026-12-20 - 2026-12-31\nCampaign,Cost\na,4",
			want: "google 2026-12-20 2026-12-31|2026-12-20 a 4.00",
		},
		{name: "no period", file: "All time\nCampaign,Cost\na,4", want: "spend_no_period"},
		{
			name: "a period and an account that are given", file: "Nome do anúncio;Valor usado (BRL)\nvídeo;4",
			options: spendfile.Options{From: "2026-09-14", To: "2026-09-14", Account: facts.Named{Name: "EAD"}},
			want:    oneDay + "EAD vídeo 4.00",
		},
		{name: "another platform", file: "Date,Campaign name,Cost\n2026-09-14,a,4", want: "spend_no_source"},
		{name: "dollars", file: "Day,Campaign name,Amount spent (USD)\n2026-09-14,a,10.01", want: "spend_needs_rate"},
		{
			name:    "dollars beside reais, with a rate",
			file:    "Day,Campaign name,Currency,Amount spent\n2026-09-14,a,USD,10.01\n2026-09-14,b,BRL,1",
			options: spendfile.Options{Rate: 5_4321}, want: oneDay + "a 54.38|2026-09-14 b 1.00",
		},
		{name: "two currencies", file: google + "2026-09-14,a,$1\n2026-09-14,b,€1", want: "spend_two_currencies"},
	} {
		assert.Equal(t, c.want, strings.Join(read(t, []byte(c.file), c.options), "|"), c.name)
	}
}

func TestAWorkbooksRawDataIsReadAndNotItsFormattedCopy(t *testing.T) {
	t.Parallel()
	day := time.Date(2026, 9, 2, 0, 0, 0, 0, time.UTC)
	header := []any{"Campaign name", "Day", "Campaign ID", "Amount spent (BRL)"}
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetName("Sheet1", "Formatted Report"))
	_, err := book.NewSheet("Raw Data Report")
	require.NoError(t, err)
	for sheet, rows := range map[string][][]any{
		"Formatted Report": {{"Untitled report"}, header, {"a", "All", nil, 12.3}, {nil, day, nil, 12.3}},
		"Raw Data Report":  {header, {"a", day, 1.20212345678901e17, 12.299999999999999}},
	} {
		for i, row := range rows {
			require.NoError(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	content, err := book.WriteToBuffer()
	require.NoError(t, err)

	got := read(t, content.Bytes(), spendfile.Options{})

	assert.Equal(t, []string{"meta 2026-09-02 2026-09-02", "2026-09-02 a 12.30"}, got)
}
