package reports

import (
	"fmt"
	"slices"
	"strconv"

	"cortex/internal/platform/sheet"
)

// The names and notes of the rows that are not one group. A visitor could type such a name, but never a note.
const (
	otherName   = "(outros)"
	leftOutName = "(não listados)"

	otherNote       = "Outros: nomes novos além do limite diário, ou removidos com os dados de uma pessoa"
	otherFieldsNote = "Outros campos deste formulário, somados"
	leftOutNote     = "Lista cortada. Linhas não listadas: %d"
	valueNote       = "Parte dos valores deste campo foi contada como outros, e não está neste relatório"
)

// table is a report's file. It has a last column of notes only if some row has one.
type table struct {
	header []string
	rows   [][]string
	// hasNotes is true once a row has one cell more than the header.
	hasNotes bool
}

func (t *table) add(cells ...[]string) { t.rows = append(t.rows, slices.Concat(cells...)) }

func (t *table) addNoted(note string, cells ...[]string) {
	row := make([]string, len(t.header))
	copy(row, slices.Concat(cells...))
	t.add(row, []string{note})
	t.hasNotes = true
}

func (t *table) csv() string {
	if !t.hasNotes {
		return sheet.Header(t.header) + sheet.Rows(t.rows)
	}
	header := slices.Concat(t.header, []string{"Observação"})
	rows := make([][]string, len(t.rows))
	for i, row := range t.rows {
		rows[i] = make([]string, len(header))
		copy(rows[i], row)
	}
	return sheet.Header(header) + sheet.Rows(rows)
}

// CSV is the funnel for a Brazilian spreadsheet. Its rows add up to the total.
func (f *Funnel) CSV() string {
	header := map[Grouping][]string{ByDay: {"Dia"}, ByProperty: {"Propriedade"}, ByCampaign: {"utm_source", "utm_medium", "utm_campaign"}, ByField: {f.Field}}[f.By]
	steps, skipped := []string{"Visitas", "Viram um formulário", "Envios", "Pessoas novas", "Matrículas"}, 0
	if f.Field != "" {
		skipped = 2
	}
	counts := func(c Counts) []string {
		return figures(c.Visits, c.FormViews, c.Submissions, c.People, c.Enrolments)[skipped:]
	}
	file := table{header: slices.Concat(header, steps[skipped:])}
	for _, r := range f.Rows {
		group := map[Grouping][]string{
			ByDay: {r.Day.Format(sheet.DateLayout)}, ByProperty: {r.PropertyName}, ByCampaign: {r.Source, r.Medium, r.Campaign}, ByField: {r.Value},
		}[f.By]
		file.add(group, counts(r.Counts))
	}
	if f.GroupsLeftOut > 0 {
		names := slices.Repeat([]string{leftOutName}, len(header))
		file.addNoted(fmt.Sprintf(leftOutNote, f.GroupsLeftOut), names, counts(f.LeftOut))
	}
	if f.Other != nil {
		file.addNoted(otherNote, slices.Repeat([]string{otherName}, len(header)), counts(*f.Other))
	}
	if f.ValueMayBeInOther {
		file.addNoted(valueNote)
	}
	return file.csv()
}

// CSV has a row for each form, and one for each of its fields.
func (h *Health) CSV() string {
	file := table{header: []string{
		"Propriedade",
		"Formulário",
		"Campo",
		"Viram",
		"Começaram",
		"Enviaram",
		"Erros",
		"Preencheram",
		"Inválido",
		"Desistiram depois dele",
	}}
	for _, form := range h.Forms {
		names := []string{form.PropertyName, form.Name}
		file.add(names, form.cells())
		for _, field := range form.Fields {
			file.add(names, field.cells(field.Key))
		}
		if form.OtherFields != nil {
			file.addNoted(otherFieldsNote, names, form.OtherFields.cells(otherName))
		}
	}
	if h.FormsLeftOut > 0 {
		file.addNoted(fmt.Sprintf(leftOutNote, h.FormsLeftOut), []string{"", leftOutName})
	}
	if h.Other != nil {
		file.addNoted(otherNote, []string{"", otherName}, h.Other.cells())
		if fields := h.Other.OtherFields; fields != nil {
			file.addNoted(otherNote, []string{"", otherName}, fields.cells(otherName))
		}
	}
	return file.csv()
}

// cells are a form's row, from the column of fields on.
func (f *Form) cells() []string {
	errors := 0
	for _, e := range f.Errors {
		errors += e.Count
	}
	return slices.Concat([]string{""}, figures(f.Seen, f.Started, f.Sent, errors), make([]string, 3))
}

// cells are a field's row, from the column of fields on.
func (f *Field) cells(name string) []string {
	return slices.Concat([]string{name}, make([]string, 4), figures(f.Filled, f.Invalid, f.LeftAfter))
}

func figures(numbers ...int) []string {
	cells := make([]string, len(numbers))
	for i, n := range numbers {
		cells[i] = strconv.Itoa(n)
	}
	return cells
}
