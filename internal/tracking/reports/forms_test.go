package reports

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/tracking/totals"
)

func TestAFormsLeastFilledFieldsAreAddedToItsOtherFields(t *testing.T) {
	t.Parallel()
	form := new("inscricao")
	var rows []formTotal
	for filled := 1; filled <= maxFields+2; filled++ {
		field := new(fmt.Sprintf("field%03d", filled))
		rows = append(rows, formTotal{Form: form, Field: field, Metric: totals.Filled, Count: filled})
	}
	rows = append(rows, formTotal{Form: form, Field: nil, Metric: totals.Filled, Count: 1000})

	listed := newHealth(rows, nil).Forms[0]
	require.Len(t, listed.Fields, maxFields)
	require.Equal(t, Field{Key: "field102", Filled: 102}, listed.Fields[0])
	require.Equal(t, &Field{Filled: 1000 + 1 + 2}, listed.OtherFields)
}
