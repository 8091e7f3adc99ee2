package totals

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// eventAbout takes the fields' states as "name=state".
func eventAbout(form, eventType string, states ...string) formEvent {
	event := formEvent{Type: eventType, Form: form}
	if len(states) > 0 {
		event.Metadata.Fields = map[string]fieldShape{}
	}
	for _, pair := range states {
		field, state, _ := strings.Cut(pair, "=")
		event.Metadata.Fields[field] = fieldShape{State: state}
	}
	return event
}

func TestWhatHappenedToTheFormsOfASession(t *testing.T) {
	t.Parallel()
	failed := eventAbout("a", "form_error")
	failed.Metadata.ErrorCode = "network"

	for name, test := range map[string]struct {
		events []formEvent
		want   []string
	}{
		"seen twice": {
			events: []formEvent{eventAbout("a", "form_view"), eventAbout("a", "form_view")},
			want:   []string{"a: seen"},
		},
		"abandoned": {
			events: []formEvent{
				eventAbout("a", "form_progress", "name=filled", "email=empty"),
				eventAbout("a", "form_progress", "name=filled", "email=invalid"),
			},
			want: []string{"a: seen", "a: started", "a:name filled", "a:email invalid", "a:email left_after"},
		},
		"sent after an error": {
			events: []formEvent{failed, eventAbout("a", "form_submit", "name=filled")},
			want:   []string{"a: seen", "a: started", "a: error network", "a: sent", "a:name filled"},
		},
		"sent by a webhook under the builder's name": {
			events: []formEvent{eventAbout("a", "form_progress", "name=filled"), eventAbout("Form 1", "form_submit")},
			want:   []string{"a: seen", "a: started", "a: sent", "a:name filled"},
		},
		"a webhook with no form in progress": {
			events: []formEvent{eventAbout("a", "form_view"), eventAbout("b", "form_submit")},
			want:   []string{"a: seen", "b: seen", "b: started", "b: sent"},
		},
	} {
		var got []string
		for _, outcome := range outcomesOf(test.events) {
			got = append(got, fmt.Sprintf("%s:%s %s", outcome.Form, outcome.Field, outcome.Metric))
		}
		require.ElementsMatch(t, test.want, got, name)
	}
}

func TestAStoredVisitIsReadAndWrittenInTheSameShape(t *testing.T) {
	t.Parallel()
	const stored = `{"day": "2027-03-01", "campaign": {"s": "meta", "n": "mba"}, "marks": [["a", "name", "filled"]]}`

	var read visit
	require.NoError(t, json.Unmarshal([]byte(stored), &read))
	require.Equal(t, []formOutcome{{Form: "a", Field: "name", Metric: Filled}}, read.Outcomes)

	written, err := json.Marshal(read)
	require.NoError(t, err)
	require.JSONEq(t, stored, string(written))
}
