package leadfile

import (
	"slices"
	"strings"
)

// sampleSize is how many rows are kept for each column.
const sampleSize = 5

// sample holds, for each column, the fullest rows that fill it. Those show best what it is beside the others.
type sample [][]sampledRow

type sampledRow struct {
	record

	filled int
}

// add offers a row to the sample of each column that it fills. It skips a test lead, and a row with more cells than
// the header, whose values may have moved to other columns.
func (s sample) add(rec record) {
	if len(rec.cells) > len(s) || rec.isTestLead() {
		return
	}
	row := sampledRow{record: rec}
	for _, cell := range rec.cells {
		if strings.TrimSpace(cell) != "" {
			row.filled++
		}
	}
	for i := range rec.cells {
		rank := len(s[i])
		for rank > 0 && s[i][rank-1].filled < row.filled {
			rank--
		}
		if rank < sampleSize && rec.cell(i) != "" {
			rows := slices.Insert(s[i], rank, row)
			s[i] = rows[:min(len(rows), sampleSize)]
		}
	}
}

// mostly reports whether more than half of a column's sampled values pass a test.
func (s sample) mostly(column int, test func(value string) bool) bool {
	passed := 0
	for _, row := range s[column] {
		if test(row.cell(column)) {
			passed++
		}
	}
	return 2*passed > len(s[column])
}
