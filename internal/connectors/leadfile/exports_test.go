package leadfile_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/leadfile"
	"cortex/internal/shared/formfields"
)

// sampleFile returns one of the invented files, which are shaped as other products export them.
func sampleFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(content)
}

// describe writes out all that was read of each row.
func describe(rows []leadfile.Row) []string {
	var lines []string
	for _, row := range rows {
		c := row.Campaign
		values := map[string]string{
			"source":   c.Source,
			"medium":   c.Medium,
			"campaign": c.Name,
			"term":     c.Term,
			"content":  c.Content,
			"id":       c.ID,
		}
		maps.Copy(values, row.ClickIDs)
		maps.Copy(values, row.Fields)
		if !row.SubmittedAt.IsZero() {
			values["at"] = row.SubmittedAt.Format(time.DateTime)
		}
		parts := []string{person(row)}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if values[name] != "" {
				parts = append(parts, name+"="+values[name])
			}
		}
		for _, problem := range row.Problems {
			parts = append(parts, "!"+problem.Code)
		}
		lines = append(lines, strings.TrimSpace(strings.Join(parts, " ")))
	}
	return lines
}

func TestOtherProductsExportsAreReadWithNoMapping(t *testing.T) {
	t.Parallel()
	const metaCampaign = "campaign=Vest 2027 content=Vídeo A"
	for name, want := range map[string][]string{
		"meta-en.csv": {
			"name=Marta Quintela email=marta.q@example.com phone=+5541991233001 at=2026-12-03 13:15:00 " +
				metaCampaign + " curso=direito id=120000000000000003 source=ig",
			"name=Murilo Sá email=murilo.s@example.com phone=+5541991233002 at=2026-12-05 02:15:00 " +
				metaCampaign + " curso=medicina id=120000000000000003 source=ig",
			"!test_lead",
		},
		"meta-leads-center.csv": {
			"name=Lara Peixoto email=lara.p@example.com phone=+5541991233003 at=2026-12-03 12:15:00",
			"name=Léo Valente email=leo.v@example.com phone=+5541991233004 at=2026-12-04 22:40:00",
		},
		"meta-leads-center-late.csv": {"name=Lara Peixoto email=lara.p@example.com at=2026-12-20 19:57:00"},
		"google-ads.csv": {
			"name=Gael Antunes email=gael.a@example.com phone=+5541991233005 at=2026-12-03 13:15:00 " +
				"campaign=Vest 2027 gclid=Cj0KCQinvented01 id=21000000001",
		},
		"google-forms.csv": {
			"name=Gina Torres email=gina.t@example.com phone=+5541991233012 birth_date=2006-03-14 " +
				"at=2026-12-04 00:15:07",
			"name=Gui Torres email=gui.t@example.com phone=+5541991233013 birth_date=2006-03-15 at=2026-12-05 00:15:07",
		},
		"bitrix24.csv": {
			"name=Breno Aguiar email=breno.a@example.com phone=+5541991233008 at=2026-12-03 13:15:00 source=google",
		},
		"rd-station.csv": {
			"name=Rita Dantas email=rita.d@example.com phone=+5541991233020 birth_date=2006-03-14 " +
				"at=2026-12-03 13:15:00 curso=Direito medium=cpc source=google",
			"name=Raul Dias email=raul.d@example.com at=2026-12-04 13:15:00",
		},
		"hubspot-en.csv": {
			"name=Hugo Serra email=hugo.s@example.com phone=+5541991233021 at=2026-12-03 13:15:00 " +
				"campaign=vest 2027 gclid=Cj0KCQinvented02 medium=cpc term=faculdade de direito",
			"name=Helena Serra email=helena.s@example.com at=2026-12-04 13:15:00 campaign=feira " +
				"medium=qr source=cartaz",
			"name=Heitor Sales email=heitor.s@example.com at=2026-12-05 13:15:00",
		},
		"hubspot-pt.csv": {
			"name=Hilda Prates email=hilda.p@example.com phone=+5541991233022 at=2026-12-03 13:15:00 " +
				"campaign=vest 2027 medium=paid_social source=Facebook",
		},
		"mailchimp.csv": {"name=Mila Campos email=mila.c@example.com phone=+5541991233023 at=2026-12-03 13:15:00"},
		"typeform.csv": {
			"name=Tiago Fontes email=tiago.f@example.com at=2026-12-03 13:15:00 " +
				"campaign=vest-2027 curso=Medicina source=instagram",
		},
		"two-dates.csv": {"name=Ana Lima email=al@example.com at=2026-12-04 01:40:00"},
		"nome-social.csv": {
			"name=Roberto Alves email=ra@example.com social_name=Roberta Alves",
			"name=Ana Lima email=al@example.com",
		},
		"aluno-responsavel.csv": {
			"name=Theo Maia guardian_name=Carla Maia guardian_email=carla.m@example.com guardian_phone=+5541991233014",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			require.Equal(t, want, describe(read(t, sampleFile(t, name), nil)))
		})
	}
}

func TestAColumnIsKnownByItsValuesAndItsNeighbours(t *testing.T) {
	t.Parallel()
	for content, want := range map[string][]string{
		"Nome;Contato\nAna;ana@example.com\nRui;41988880000": {
			"name=Ana email=ana@example.com", "name=Rui phone=+5541988880000",
		},
		"Nome;E-mail;Obs\nAna;ana@example.com;mae@example.com": {"name=Ana email=ana@example.com"},
		"Nome;Aceita e-mail?;WhatsApp?\nAna;Sim;Não":           {"name=Ana"},
		"Nome;Nome social\nAna;Não tenho\nRui;não\nJoão;Joana": {"name=Ana", "name=Rui", "name=João social_name=Joana"},
		"Celular da mãe;Nome da mãe\n41988880000;\n;Rita Lima": {
			"guardian_phone=+5541988880000", "guardian_name=Rita Lima !nobody",
		},
		"Nome do Lead;Primeiro nome;Sobrenome\nAna Reis;Ana;Reis\nRui Sá;Rui;Sá\nSite;Eva;Luz": {
			"name=Ana Reis", "name=Rui Sá", "name=Eva Luz",
		},
		"Nome do Lead;Nome;Sobrenome\nFormulário do site;Eva;Luz": {"name=Eva Luz"},
		"Nome;Dia de nascimento;Mês de nascimento;Ano de nascimento\nAna;14;março;2006": {
			"name=Ana birth_date=2006-03-14",
		},
		"Nome;Inscrição;Data da prova\nAna;45123;14/03/2024": {"name=Ana"},
		"Nome;Data;Hora\nAna;45432;0,4375\nRui;20/05/2024;9h": {
			"name=Ana at=2024-05-20 13:30:00", "name=Rui at=2024-05-20 12:00:00",
		},
		"Nome;Campaign ID\nAna;21000000001.0\nRui;1,2E+17\n???;": {
			"name=Ana id=21000000001", "name=Rui !lost_digits", "name=??? !invalid_value !nobody",
		},
		"Nome;Campanha;utm_campaign\nAna;Feira;vest":                 {"name=Ana campaign=vest"},
		"Nome;Origem da conversão\nAna;Referência | ana@example.com": {"name=Ana medium=referral !personal_data"},
	} {
		require.Equal(t, want, describe(read(t, content, nil)), content)
	}
}

func TestConsentIsReadOnlyFromAColumnThatIsMappedToIt(t *testing.T) {
	t.Parallel()
	const content = "Nome;Consentimento;Aceito anúncios\nAna;Sim;Não\nRui;;talvez\n"
	require.Zero(t, read(t, content, nil)[0].Consent)

	rows := read(t, content, mapping{1: leadfile.BothConsents, 2: leadfile.AdsConsent})
	require.Equal(t, formfields.Consent{Analytics: formfields.Granted, Ads: formfields.Denied}, rows[0].Consent)
	require.Zero(t, rows[1].Consent)
	require.Equal(t, []leadfile.Problem{{Column: "Aceito anúncios", Code: leadfile.UnclearConsent}}, rows[1].Problems)
}

func TestASpreadsheetInAnotherFormatIsRefusedByName(t *testing.T) {
	t.Parallel()
	for format, content := range map[string]string{
		"OpenDocument (.ods)": sampleFile(t, "leads.ods"),
		"HTML":                sampleFile(t, "bitrix-html.xls"),
		"XML":                 "\uFEFF<?xml version=\"1.0\"?>\n<Workbook></Workbook>",
	} {
		_, err := open(content, nil)
		require.ErrorContains(t, err, "format is "+format)
		require.ErrorContains(t, err, "save it as .xlsx or CSV")
	}
}
