package leadfile

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestADateThatWouldBeInTheFutureSettlesTheOrder(t *testing.T) {
	t.Parallel()
	var evidence dateEvidence
	evidence.observe("01/12/2024", time.Date(2024, time.June, 1, 0, 0, 0, 0, time.UTC))
	require.Equal(t, MonthFirst, evidence.provenOrder())
}
