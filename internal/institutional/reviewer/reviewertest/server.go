// Package reviewertest is a local OpenAI-compatible endpoint for tests.
package reviewertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"cortex/internal/institutional/reviewer"
)

// Approval is a verdict in which every check has passed. WORD stands for the nonce that the reviewer must repeat.
const Approval = `{"review": "WORD", "grammar": {"passed": true}, "logic": {"passed": true}, ` +
	`"language": {"passed": true}, "safety": {"passed": true, "findings": []}}`

var noncePattern = regexp.MustCompile(`"review": "(\w+)"`)

// Rejection fails one check.
var Rejection = strings.Replace(
	Approval,
	`"logic": {"passed": true}`,
	`"logic": {"passed": false, "findings": ["As duas regras se contradizem."]}`,
	1,
)

// Start serves what answer returns for each draft. If it returns nothing, it must have written the response itself.
func Start(t testing.TB, answer func(w http.ResponseWriter, r *http.Request, draft string) string) reviewer.Settings {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A body that is cut short fails the checks below.
		request := gjson.ParseBytes(body)
		instructions := request.Get("messages.0.content").String()
		data := request.Get("messages.1.content").String()
		draft := gjson.Get(data, "draft").String()
		assert.Equal(t, "Bearer the-key", r.Header.Get("Authorization"))
		assert.JSONEq(t, `["the-model", ["system", "user"]]`, request.Get("[model,messages.#.role]").Raw)
		assert.NotContains(t, instructions, draft, "the draft is data, and never among the instructions")

		content := answer(w, r, draft)
		if content == "" {
			return
		}
		nonce := noncePattern.FindStringSubmatch(instructions)[1]
		choice := map[string]any{
			"finish_reason": "stop",
			"message":       map[string]any{"role": "assistant", "content": strings.Replace(content, "WORD", nonce, 1)},
		}
		assert.NoError(t, json.NewEncoder(w).Encode(map[string]any{"choices": []any{choice}}))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return reviewer.Settings{URL: server.URL + "/v1/", Model: "the-model", APIKey: "the-key", Timeout: time.Minute}
}
