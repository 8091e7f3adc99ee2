package leadfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTicketingAndCRMExportsAreReadWithNoMapping(t *testing.T) {
	t.Parallel()
	const at = " at=2026-12-03 13:15:00"
	for name, want := range map[string][]string{
		"sympla.csv": {
			"name=Sara Nunes email=sara.n@example.com phone=+5541991233030" + at,
			"name=Saulo Reis email=saulo.r@example.com" + at,
		},
		"eventbrite.csv": {"name=Eva Brito email=eva.b@example.com phone=+5541991233032" + at},
		"pipedrive.csv": {
			"name=Pia Duarte email=pia.d@example.com email=pia@example.org phone=+5541991233031" + at +
				" curso=Direito source=google",
		},
		"pipedrive-deals.csv": {"name=Pia Duarte email=pia.d@example.com phone=+5541991233031" + at},
		"kommo.csv":           {"name=Kim Moura email=kim.m@example.com phone=+5541991233039" + at + " source=meta"},
		"activecampaign.csv":  {"name=Aldo Cruz email=aldo.c@example.com phone=+5541991233037" + at + " curso=Direito"},
		"gravity-forms.csv":   {"name=Gil Fontes email=gil.f@example.com phone=+5541991233038" + at},
		"tiktok.csv": {
			"name=Tito Kato email=tito.k@example.com phone=+5541991233033" + at +
				" campaign=Vest 2027 content=Vídeo A id=1700000000000003",
			"!test_lead",
		},
		"linkedin.csv": {
			"name=Lia Neves email=lia.n@example.com phone=+5541991233035 at=2026-12-20 16:15:00 id=200000002",
			"!test_lead",
		},
		"microsoft-forms.csv": {
			"name=Miro Faria email=miro.f@example.com phone=+5541991233036 at=2026-12-20 13:15:00",
			"name=Mel Faria email=mel.f@example.com at=2026-12-21 13:15:00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, want, describe(read(t, sampleFile(t, name), nil)))
		})
	}
}

func TestTheTimeOfDayMayComeBeforeItsDate(t *testing.T) {
	t.Parallel()
	rows := read(t, "Hora;Data;Nome\n22:40;20/05/2024;Ana", nil)
	assert.Equal(t, []string{"name=Ana at=2024-05-21 01:40:00"}, describe(rows))
}

func TestTheTimeOfAPurchaseServesOnlyForWantOfTheLeadsOwn(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"Nome;Data da compra;Criado em\nAna;20/05/2024;14/03/2024": "name=Ana at=2024-03-14 03:00:00",
		"Nome;Data do pedido\nAna;20/05/2024":                      "name=Ana at=2024-05-20 03:00:00",
		"Nome;Pedido\nAna;45123":                                   "name=Ana",
		"Nome;Data da última compra\nAna;20/05/2024":               "name=Ana",
		"Nome;Organização - Criado em\nAna;20/05/2024":             "name=Ana",
	} {
		assert.Equal(t, []string{want}, describe(read(t, content, nil)), content)
	}
}
