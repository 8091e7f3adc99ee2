package lists_test

import (
	"errors"
	"iter"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/lists"
)

var errBrokeOff = errors.New("broke off")

// countThenFail yields the numbers below count, and then an error.
func countThenFail(count int) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range count {
			if !yield(i, nil) {
				return
			}
		}
		yield(0, errBrokeOff)
	}
}

func TestMapInParallelKeepsTheOrderAndEndsWithTheError(t *testing.T) {
	t.Parallel()
	for _, count := range []int{0, 1, 128, 129, 20_000} {
		seen := 0
		var failure error
		for text, err := range lists.MapInParallel(countThenFail(count), strconv.Itoa) {
			require.NoError(t, failure)
			failure = err
			if err == nil {
				require.Equal(t, strconv.Itoa(seen), text)
				seen++
			}
		}
		require.Equal(t, count, seen)
		require.ErrorIs(t, failure, errBrokeOff)
	}
}

func TestMapInParallelStopsWithItsReader(t *testing.T) {
	t.Parallel()
	const endless = 1 << 62
	next, stop := iter.Pull2(lists.MapInParallel(countThenFail(endless), strconv.Itoa))
	defer stop()
	first, err, _ := next()
	require.NoError(t, err)
	require.Equal(t, "0", first)
}

func TestAPanicInMapInParallelReachesItsReader(t *testing.T) {
	t.Parallel()
	converted := lists.MapInParallel(countThenFail(1), func(int) string { panic("broken") })
	require.PanicsWithValue(t, "broken", func() { converted(func(string, error) bool { return true }) })
}

func TestTryMapInParallelKeepsTheOrderAndReportsTheEarliestFailure(t *testing.T) {
	t.Parallel()
	var texts []string
	var numbers []int
	for number := range 20 {
		converted, err := lists.TryMapInParallel(texts, strconv.Atoi)
		require.NoError(t, err)
		require.Equal(t, numbers, converted)
		texts = append(texts, strconv.Itoa(number))
		numbers = append(numbers, number)
	}

	texts[3] = "three"
	texts[19] = "nineteen"
	_, err := lists.TryMapInParallel(texts, strconv.Atoi)
	require.ErrorContains(t, err, "three")
}
