package ids_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/platform/ids"
)

func TestASeriesKeepsItsPlaceWheneverItIsUsed(t *testing.T) {
	t.Parallel()
	before := ids.New()
	first := ids.NewSeries()
	second := ids.NewSeries()
	after := ids.New()

	ofSecond := []uuid.UUID{second.Next(), second.Next()}
	inOrder := []uuid.UUID{before}
	for range 300 {
		inOrder = append(inOrder, first.Next())
	}
	inOrder = append(inOrder, ofSecond[0], ofSecond[1], after)

	require.Equal(t, inOrder, ids.Distinct(inOrder))
}
