package pii_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/shared/pii"
)

func TestTextNeverShowsUnlessExposed(t *testing.T) {
	t.Parallel()
	text := pii.Text("ana@example.com")
	require.Equal(t, "ana@example.com", text.Expose())

	field := pii.Field{Kind: pii.Email, Value: text}
	for _, holder := range []any{text, &text, field, &field, []pii.Field{field}, map[string]pii.Text{"email": text}} {
		var logged, loggedAsJSON bytes.Buffer
		slog.New(slog.NewTextHandler(&logged, nil)).Info("seen", "value", holder)
		slog.New(slog.NewJSONHandler(&loggedAsJSON, nil)).Info("seen", "value", holder)
		marshalled, err := json.Marshal(holder)
		require.NoError(t, err)

		outputs := []string{logged.String(), loggedAsJSON.String(), string(marshalled)}
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			outputs = append(outputs, fmt.Sprintf(verb, holder))
		}
		for _, output := range outputs {
			require.Contains(t, output, pii.Redacted)
			require.NotContains(t, output, "ana@")
		}
	}
}
