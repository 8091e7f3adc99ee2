package reviewer

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyWhatAModelFinishedSayingAfterItsNotesIsItsAnswer(t *testing.T) {
	t.Parallel()
	const approval = `{"review": "n", "grammar": {"passed": true}, "logic": {"passed": true}, ` +
		`"language": {"passed": true}, "safety": {"passed": true}}`
	for _, c := range []struct {
		name, finish, content string
		approves              bool
	}{
		{"ended by eos", "eos", approval, true},
		{"cut off", "length", approval, false},
		{"filtered", "content_filter", approval, false},
		{"after notes", "stop", "\n<think>\nSeems {fine}.\n</think>\n\n" + approval, true},
		{"fenced, after notes", "eos", "<think></think>\n```json\n" + approval + "\n```", true},
		{"only in the notes", "stop", "<think>" + approval + "</think>", false},
		{"in notes that never end", "stop", "<think>" + approval, false},
		{"in notes that quote their own end", "stop", "<think></think>" + approval + "</think>{}", false},
	} {
		choice := map[string]any{"finish_reason": c.finish, "message": map[string]string{"content": c.content}}
		response, err := json.Marshal(map[string]any{"choices": []any{choice}})
		require.NoError(t, err)

		verdict, err := parseVerdict(response, "n")

		assert.Equal(t, c.approves, verdict.Approves(), c.name)
		assert.Equal(t, c.approves, err == nil, c.name)
	}
}
