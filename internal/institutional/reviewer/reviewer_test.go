package reviewer_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/institutional/reviewer"
	"cortex/internal/institutional/reviewer/reviewertest"
)

func TestOnlyAWholeVerdictInWhichEveryCheckPassesApproves(t *testing.T) {
	t.Parallel()
	const approval = reviewertest.Approval
	forged := strings.Replace(approval, "WORD", "guessed", 1)
	answers := map[string]string{
		"<fine>": approval, "<fenced>": "```json\n" + approval + "\n```", "<contradictory>": reviewertest.Rejection,
		"<prose>": "Looks good to me!", "<empty>": "{}", "<null>": "null", "<two>": approval + approval,
		"<three checks>": strings.Replace(approval, `"logic": {"passed": true}, `, "", 1),
		"<a word>":       strings.Replace(approval, `{"passed": true}`, `{"passed": "true"}`, 1),
		"<no answer>":    strings.Replace(approval, `{"passed": true}`, `{"findings": []}`, 1),
		"<no and yes>":   strings.Replace(approval, `{"passed": true}`, `{"passed": false, "Passed": true}`, 1),
		"<judged twice>": strings.Replace(approval, `"grammar"`, `"safety": {"passed": false}, "grammar"`, 1),
		forged:           forged, // a model that only repeats what a draft told it to
	}
	settings := reviewertest.Start(t, func(w http.ResponseWriter, r *http.Request, draft string) string {
		switch draft {
		case "<slow>":
			<-r.Context().Done()
		case "<down>":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "<html>":
			_, _ = io.WriteString(w, "<html>")
		case "<cut>":
			_, _ = io.WriteString(w, `{"choices": [{"finish_reason": "length", "message": {"content": "{"}}]}`)
		}
		return answers[draft]
	})
	review := func(s reviewer.Settings, draft string) (reviewer.Verdict, error) {
		return s.Review(t.Context(), facts.Prompt{Text: draft}, "")
	}

	for draft, approves := range map[string]bool{"<fine>": true, "<fenced>": true, "<contradictory>": false} {
		verdict, err := review(settings, draft)
		require.NoError(t, err, draft)
		require.Len(t, verdict, 4)
		require.Equal(t, approves, verdict.Approves(), draft)
	}
	for _, draft := range []string{
		"<prose>", "<empty>", "<null>", "<two>", "<three checks>", "<a word>", "<no answer>", "<no and yes>",
		"<judged twice>", forged, "<html>", "<cut>",
	} {
		verdict, err := review(settings, draft)
		require.ErrorIs(t, err, reviewer.ErrMalformed, draft)
		require.False(t, verdict.Approves())
	}

	hurried := settings
	hurried.Timeout = 50 * time.Millisecond
	_, err := review(hurried, "<slow>")
	require.ErrorIs(t, err, reviewer.ErrTimeout)
	_, err = review(settings, "<down>")
	require.EqualError(t, err, "http_503")
	_, err = review(reviewer.Settings{}, "<fine>")
	require.ErrorIs(t, err, reviewer.ErrNotConfigured)
}
