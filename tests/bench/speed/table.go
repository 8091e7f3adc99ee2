package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// row is one result.
type row struct {
	what, measured, beside string
	ratio                  float64 // zero if there is no baseline
	target                 string
	holds                  bool
	// isOperation puts the row in the table of operations, which all have the same target.
	isOperation bool
}

const (
	targetsHeader = "| What | Measured | Baseline | Ratio | Target | Is the target met? |\n" +
		"|---|---|---|---|---|---|\n"
	operationsHeader = "| Operation | Median and p95 in ms | With a tenth of the data | Ratio of p95 |\n" +
		"|---|---|---|---|\n"
)

// String returns a line of a Markdown table. What misses its target is in bold.
func (r row) String() string {
	ratio := ""
	if r.ratio != 0 {
		ratio = fmt.Sprintf("%.2f×", r.ratio)
	}
	cells := []string{r.what, r.measured, r.beside}
	switch {
	case r.isOperation && r.holds:
		cells = append(cells, ratio)
	case r.isOperation:
		cells = append(cells, "**"+ratio+"**")
	case r.holds:
		cells = append(cells, ratio, r.target, "Yes")
	default:
		cells = append(cells, ratio, r.target, "**No**")
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// printTables prints the table of targets and that of operations, if they have rows.
func printTables(out io.Writer, rows []row) error {
	var targets, operations string
	for _, r := range rows {
		if r.isOperation {
			operations += r.String() + "\n"
		} else {
			targets += r.String() + "\n"
		}
	}
	var page string
	if targets != "" {
		page += "\n" + targetsHeader + targets
	}
	if operations != "" {
		page += "\n" + operationsHeader + operations
	}
	_, err := io.WriteString(out, page)
	return err
}

// text is [fmt.Sprintf], with commas between thousands.
var text = message.NewPrinter(language.English).Sprintf

// notMeasured is the figure of a side that was left out. It meets no target.
var notMeasured = math.NaN()

// percentile returns the least sample that p percent of them do not exceed.
func percentile(samples []float64, p int) float64 {
	if len(samples) == 0 {
		return notMeasured
	}
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
