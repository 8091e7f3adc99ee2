package leadfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"cortex/internal/connectors/leadfile"
)

func openEnrolments(t *testing.T, text string) *leadfile.File {
	t.Helper()
	file, err := leadfile.Open(strings.NewReader(text), int64(len(text)), leadfile.Options{Enrolments: true})
	require.NoError(t, err)
	return file
}

func TestTheColumnsOfAnEnrolmentAreKnownByTheirHeadings(t *testing.T) {
	t.Parallel()
	for heading, want := range map[string]leadfile.Target{
		"Matrícula":              leadfile.EnrolmentID,
		"Nº da matrícula":        leadfile.EnrolmentID,
		"R.A.":                   leadfile.EnrolmentID,
		"Código do aluno":        leadfile.EnrolmentID,
		"Data da matrícula":      leadfile.EnrolmentDate,
		"Nome do curso":          leadfile.EnrolmentProduct,
		"Valor (R$)":             leadfile.EnrolmentAmount,
		"Situação da matrícula":  leadfile.EnrolmentStatus,
		"Data de cancelamento":   leadfile.EnrolmentCancelled,
		"Data de nascimento":     "birth_date",
		"ID":                     leadfile.Ignore,
		"Código do curso":        leadfile.Ignore,
		"Motivo do cancelamento": leadfile.Ignore,
		"utm_source":             leadfile.Ignore,
	} {
		file := openEnrolments(t, "Aluno;CPF;"+heading+"\nAna Lima;529.982.247-25;\n")
		require.Equal(t, leadfile.Target("name"), file.Columns[0].Target)
		require.Equal(t, want, file.Columns[2].Target, heading)
	}
}

func TestACellOfAnEnrolmentIsReadOrSkipsItsRow(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ heading, cell, want string }{
		{"Valor", "R$ 1.499,90", "1499.90"},
		{"Valor", "R$ 1.500", "1500.00"},
		{"Valor", "1 499,90", "1499.90"},
		{"Valor", "1499.9", "1499.90"},
		{"Valor", "833.3333333333", "833.33"},
		{"Valor", "1.500", leadfile.InvalidAmount},
		{"Valor", "-10", leadfile.InvalidAmount},
		{"Data", "03/02/2025", "2025-02-03T12:00:00-03:00"},
		{"Data", "2025-02-03 23:30", "2025-02-03T12:00:00-03:00"},
		{"Data", "31/02/2025", leadfile.InvalidDate},
		{"RA", "0012345", "0012345"},
		{"RA", "2,025E+11", leadfile.LostID},
		{"Curso", "ana@example.com", leadfile.PersonalProduct},
		{"Situação", "Matriculado(a)", ""},
		{"Situação", "MATRÍCULA CANCELADA", "cancelled"},
		{"Situação", "Não matriculado", leadfile.UnclearStatus},
		{"Situação", "Trancado", leadfile.UnclearStatus},
		{"Vínculo em 2025/1", "Desistente", "cancelled"},
		{"Cancelado", "Não", ""},
		{"Cancelado", "Sim", "cancelled"},
		{"Cancelado em", "03/02/2025", "cancelled"},
	} {
		file := openEnrolments(t, "Nome;CPF;"+test.heading+"\nAna Lima;529.982.247-25;"+test.cell+"\n")
		var got []string
		for row, err := range file.Rows() {
			require.NoError(t, err)
			got = append(got, describeEnrolment(row))
		}
		require.Equal(t, []string{test.want}, got, test)
	}
}

func TestAWorkbookOfEnrolmentsHasNumbersForItsDatesAmountsAndIDs(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetRow("Sheet1", "A1", &[]any{"Aluno", "CPF", "RA", "Data da matrícula", "Valor"}))
	day := time.Date(2025, 2, 3, 0, 0, 0, 0, time.UTC)
	require.NoError(t, book.SetSheetRow("Sheet1", "A2", &[]any{"Ana Lima", 52998224725, 202500000071, day, 1499.9}))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)

	var got []string
	for row, err := range openEnrolments(t, saved.String()).Rows() {
		require.NoError(t, err)
		require.Empty(t, row.Problems)
		got = append(got, row.Enrolment.ExternalID, row.Enrolment.Noon.Format(time.DateOnly), describeEnrolment(row))
	}
	require.Equal(t, []string{"202500000071", "2025-02-03", "1499.90"}, got)
}

func describeEnrolment(row leadfile.Row) string {
	switch enrolment := row.Enrolment; {
	case row.Skipped():
		return row.Problems[0].Code
	case enrolment.IsCancelled:
		return "cancelled"
	case enrolment.Amount != nil:
		return fmt.Sprint(*enrolment.Amount)
	case !enrolment.Noon.IsZero():
		return enrolment.Noon.Format(time.RFC3339)
	default:
		return enrolment.ExternalID
	}
}

func TestEachKindOfFileRefusesTheOthersTargets(t *testing.T) {
	t.Parallel()
	const text = "Nome;CPF;Turma\nAna Lima;529.982.247-25;A\n"
	leads, err := leadfile.Open(strings.NewReader(text), int64(len(text)), leadfile.Options{})
	require.NoError(t, err)

	require.ErrorContains(t, leads.Map(leadfile.Mapping{2: leadfile.EnrolmentProduct}), "enrolment:product")
	require.ErrorContains(t, openEnrolments(t, text).Map(leadfile.Mapping{2: leadfile.UTMSource}), "utm_source")
	require.ErrorContains(t, openEnrolments(t, text).Map(leadfile.Mapping{1: leadfile.EnrolmentID}), "in clear")
}
