package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
)

// row is one benchmark's result.
type row struct {
	what, measured, beside string
	ratio                  float64 // zero if there is no baseline
	target                 string
	holds                  bool
}

// String separates the cells with tabs.
func (r row) String() string {
	ratio, holds := "", "NO"
	if r.ratio != 0 {
		ratio = fmt.Sprintf("%.2f×", r.ratio)
	}
	if r.holds {
		holds = "yes"
	}
	return strings.Join([]string{r.what, r.measured, r.beside, ratio, r.target, holds}, "\t")
}

type table []row

func (t table) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, "What\tMeasured\tBeside\tRatio\tTarget\tHolds") // Flush reports a failure
	for _, r := range t {
		_, _ = fmt.Fprintln(w, r)
	}
	return w.Flush()
}

// percentile returns the least sample that p percent of them do not exceed.
func percentile(samples []float64, p int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)*p+99)/100-1]
}
