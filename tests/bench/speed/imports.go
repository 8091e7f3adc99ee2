package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"cortex/internal/institutional/tenants"
	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
)

// importing compares how many rows a second find their person with the released version's. It also watches memory,
// and times another tenant's forms meanwhile.
func (b *bench) importing(ctx context.Context) (rows []row, err error) {
	err = b.withVersions(ctx, func(today, released *system) error {
		other, err := newNeighbour(ctx, today)
		if err != nil {
			return err
		}
		if err := b.warmUp(ctx, today, released); err != nil {
			return err
		}
		theirs := notMeasured
		if released != nil {
			if theirs, err = b.importRows(ctx, released, min(b.rows, b.releasedRows), nil); err != nil {
				return err
			}
		}
		ours, err := b.importRows(ctx, today, b.rows, other)
		if err != nil {
			return err
		}
		peak, err := peakMB(today.server.cmd.Process.Pid)
		rows = []row{{
			what:     text("Importing %d rows, until each has its person", b.rows),
			measured: text("%.0f rows/s", ours),
			beside:   text("%.0f, released", theirs),
			ratio:    ours / theirs,
			target:   "At least 8×",
			holds:    ours/theirs >= 8,
		}, {
			what:     "Memory during that import",
			measured: text("%.0f MB at most", peak),
			target:   "Under 256 MB",
			holds:    peak < 256,
		}, other.row("import")}
		return err
	})
	return rows, err
}

// importRows uploads a CSV file as the panel does, and returns how many rows a second got their person.
func (b *bench) importRows(ctx context.Context, s *system, rows int, other *neighbour) (float64, error) {
	senders, err := s.crowd(rows)
	if err != nil {
		return 0, err
	}
	cells, err := sheetOf(senders)
	if err != nil {
		return 0, err
	}
	file := cells.csv()
	return b.identify(ctx, s, senders, other, func() error { return s.Import(ctx, file) })
}

// files compares how fast cortex import --dry-run reads a file with the released version, in each format.
func (b *bench) files(ctx context.Context) ([]row, error) {
	senders := make([]int, b.rows)
	for i := range senders {
		senders[i] = i
	}
	cells, err := sheetOf(senders)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "cortex-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, "leads.csv"), []byte(cells.csv()), 0o600); err != nil {
		return nil, err
	}
	if err := cells.saveWorkbook(filepath.Join(dir, "leads.xlsx")); err != nil {
		return nil, fmt.Errorf("write the workbook: %w", err)
	}

	var rows []row
	for _, format := range []string{"csv", "xlsx"} {
		path := filepath.Join(dir, "leads."+format)
		released := b.reading(ctx, releasedProgram, path)
		if b.releasedRows == 0 {
			released = func() (float64, error) { return notMeasured, nil }
		}
		ours, theirs, err := b.compare(b.reading(ctx, todaysProgram, path), released)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{
			what:     text("Reading %d rows of `.%s`", b.rows, format),
			measured: text("%.1f s", ours/1000),
			beside:   text("%.1f, released", theirs/1000),
			ratio:    theirs / ours,
			target:   "At least 4× as fast",
			holds:    theirs/ours >= 4,
		})
	}
	return rows, nil
}

// reading measures a dry run's milliseconds, and fails unless it prints every row's e-mail, with no problem.
func (b *bench) reading(ctx context.Context, program, path string) side {
	return func() (float64, error) {
		cmd := exec.CommandContext(ctx, program, "import", "--dry-run", path)
		cmd.Stderr = b.log
		started := time.Now()
		printed, err := cmd.Output()
		took := time.Since(started)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", cmd, err)
		}
		b.note("  %s: %.1f s of CPU", program, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		summary := fmt.Appendf(nil, "rows: %d to import, 0 skipped, 0 with problems\n", b.rows)
		if !bytes.HasSuffix(printed, summary) || bytes.Count(printed, []byte(`@example.com"`)) != b.rows {
			return 0, fmt.Errorf("%s misread the file, and ended with: %s", cmd, printed[max(len(printed)-300, 0):])
		}
		return milliseconds(took), nil
	}
}

// sheet is a header and its rows. No cell has a semicolon or a quote.
type sheet [][]string

// sheetOf returns a row of eight columns for each sender, dated within the last hour.
func sheetOf(senders []int) (sheet, error) {
	zone, err := time.LoadLocation(tenants.DefaultTimeZone)
	if err != nil {
		return nil, err
	}
	now := time.Now().In(zone)
	cells := sheet{{"Nome completo", "E-mail", "Celular", "CPF", "Data de nascimento", "Curso", "utm_campaign", "Data"}}
	for i, sender := range senders {
		form := labelled.Stranger(sender)
		sentAt := now.Add(-time.Duration(1+i%1800) * time.Second)
		cells = append(cells, []string{
			form[pii.Name], form[pii.Email], form[pii.Phone], form[pii.CPF], form[pii.BirthDate],
			courseOf(sender), "feira-de-cursos", sentAt.Format("02/01/2006 15:04:05"),
		})
	}
	return cells, nil
}

func (s sheet) csv() string {
	var file strings.Builder
	for _, cells := range s {
		file.WriteString(strings.Join(cells, ";") + "\n")
	}
	return file.String()
}

// saveWorkbook keeps the texts in a shared table, as Excel does and a streaming writer does not.
func (s sheet) saveWorkbook(path string) error {
	workbook := excelize.NewFile()
	defer workbook.Close()
	for i, cells := range s {
		if err := workbook.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells); err != nil {
			return err
		}
	}
	return workbook.SaveAs(path)
}
