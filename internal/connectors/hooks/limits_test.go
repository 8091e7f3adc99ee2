package hooks

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/platform/fault"
)

func TestFewLargeBodiesAreHeldAtOnceAndTheyKeepNoUsualOneOut(t *testing.T) {
	t.Parallel()
	l := newLimits(0)
	hold := func(size int, meanwhile func() error) error {
		request := httptest.NewRequestWithContext(
			t.Context(),
			http.MethodPost,
			"/",
			strings.NewReader(strings.Repeat("x", size)),
		)
		return l.withBody(httptest.NewRecorder(), request, func(body []byte) error {
			require.Len(t, body, size)
			return meanwhile()
		})
	}
	nothing := func() error { return nil }

	held := 0
	var another func() error
	another = func() error {
		require.NoError(t, hold(usualBody-1, nothing))
		require.LessOrEqual(t, held, maxLargeBodies)
		return hold(2*usualBody, func() error { held++; return another() })
	}
	require.Equal(t, fault.LimitExceeded, fault.KindOf(another()))
	require.Equal(t, maxLargeBodies, held)

	require.NoError(t, hold(maxBody, nothing))
	require.ErrorAs(t, hold(maxBody+1, nothing), new(*http.MaxBytesError))
}
