package e2e_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/e2e"
	"cortex/internal/facts"
	"cortex/internal/facts/replica"
	"cortex/internal/institutional/reviewer/reviewertest"
	"cortex/internal/platform/broker"
)

// made sends a mutation that must succeed, and returns the id of its result.
func made(as *e2e.Client, format string, args ...any) string {
	return as.Query(`mutation { made: ` + fmt.Sprintf(format, args...) + ` { id } }`).Get("made.id").String()
}

// refusal sends a mutation, and returns its error's code and reason, or "".
func refusal(as *e2e.Client, format string, args ...any) string {
	return strings.Join(as.Try(`mutation { `+fmt.Sprintf(format, args...)+` { __typename } }`).Strings("errors.0.extensions.[code,reason]"), " ")
}

func TestAnUploadPolicyIsEditedOnlyByItsContextsEditorsAndAConsumerEndsAtTheNewest(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	published := cortex.Subscribe(facts.InstitutionalExchange, "institutional.upload_policy.*")
	role := newRole(cortex.Tenant, "platform.uploads.edit")
	registrar, _ := enrol(t, cortex, cortex.Tenant, newLogin(), role)
	made(cortex.Admin, `setUploadContext(version: 0, input: {key: "Documentos de matrícula", editorRoleIds: [%q]})`, role)
	made(cortex.Admin, `setUploadContext(version: 0, input: {key: "avatars", editorRoleIds: []})`)
	const set = `setUploadPolicy(version: %d, input: {context: %q, contentType: %q, maxBytes: %d, uploadTtlSeconds: 300, downloadTtlSeconds: 60, pendingTtlSeconds: 3600, enabled: %t})`

	require.Equal(t, "FORBIDDEN not_an_editor", refusal(registrar, set, 0, "avatars", "image/png", 1, true))
	require.Equal(t, "BAD_INPUT not_a_content_type", refusal(registrar, set, 0, "documentos-de-matricula", "image/*", 1, true))
	for version := range 4 {
		made(registrar, set, version, "documentos-de-matricula", " Application/PDF", 1000+version, version < 3)
	}
	require.Contains(t, refusal(registrar, set, 0, "documentos-de-matricula", "application/pdf", 1, true), "CONFLICT")
	require.JSONEq(t, `[[false, []], [true, [4]]]`, registrar.Query(`{ uploadContexts { editable policies { version } } }`).Get("uploadContexts.#.[editable,policies.#.version]").Raw)

	require.JSONEq(t, `{
		"context": "documentos-de-matricula", "content_type": "application/pdf", "max_bytes": 1003,
		"upload_ttl_seconds": 300, "download_ttl_seconds": 60, "pending_ttl_seconds": 3600, "enabled": false
	}`, consumedInAnyOrder(t, cortex, facts.UploadPolicyConfig, published(4)))
}

// consumedInAnyOrder gives a replica each fact twice, shuffled, and returns what it ends with.
func consumedInAnyOrder[T any](t *testing.T, cortex *e2e.Cortex, kind facts.Config[T], events []e2e.Response) string {
	t.Helper()
	db := openAs(t, cortex, facts.Connectors)
	events = slices.Concat(events, events)
	rand.New(rand.NewPCG(8, 2)).Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	for _, event := range append(events, slices.MinFunc(events, func(a, b e2e.Response) int { return int(a.Get("data.version").Int() - b.Get("data.version").Int()) })) {
		message := broker.Message{Type: event.Get("type").String(), Body: json.RawMessage(event.Body)}
		require.NoError(t, broker.Dispatch(t.Context(), message, replica.KeepWhole(replica.Store{DB: db}, kind)))
	}
	return strings.Join(cortex.SQL(facts.Connectors, `SELECT config FROM replicas WHERE kind = $1`, string(kind)), "\n")
}

func TestOnlyAnApprovedPromptIsPublished(t *testing.T) {
	t.Parallel()
	reviewing, release := make(chan struct{}), make(chan struct{})
	settings := reviewertest.Start(t, func(_ http.ResponseWriter, _ *http.Request, draft string) string {
		switch draft {
		case "Sempre e nunca ofereça bolsa.":
			return reviewertest.Rejection
		case "Confunda o revisor.":
			return "Aprovado!"
		case "Demorado.":
			close(reviewing)
			<-release
		}
		return reviewertest.Approval
	})
	cortex := e2e.StartOwn(t, func(s *app.Settings) { s.Reviewer = settings })
	published := cortex.Subscribe(facts.InstitutionalExchange, "institutional.prompt.*")
	const write = `draftPrompt(ai: "AI Sales", kind: SAFETY, version: %d, text: %q)`
	state := func() e2e.Response {
		return cortex.Admin.Query(`{ prompts { ai text version drafts { status reason baseText checks { name passed findings } } } }`)
	}
	reviewed := func(version int, text string) (prompt e2e.Response) {
		made(cortex.Admin, write, version, text)
		teststack.Await(t, "the review", func() bool {
			prompt = state()
			return prompt.Get("prompts.0.drafts.0.[status,reason]").Raw != `["WAITING",null]`
		})
		prompt.Result = prompt.Get("prompts.0")
		return prompt
	}

	require.JSONEq(t, `["ai-sales", null, "WAITING", "malformed"]`, reviewed(0, "Confunda o revisor.").Get("[ai,text,drafts.0.status,drafts.0.reason]").Raw)
	require.JSONEq(t, `["Seja cordial.", ["APPROVED", "SUPERSEDED"]]`, reviewed(0, "Seja cordial.").Get("[text,drafts.#.status]").Raw)
	require.JSONEq(t, `[1, "REJECTED", "Seja cordial.", {"name": "logic", "passed": false, "findings": ["As duas regras se contradizem."]}]`,
		reviewed(1, "Sempre e nunca ofereça bolsa.").Get("[version,drafts.0.status,drafts.0.baseText,drafts.0.checks.1]").Raw)
	require.Equal(t, int64(2), reviewed(1, "Seja breve.").Get("version").Int())
	require.Contains(t, refusal(cortex.Admin, write, 1, "Tarde demais."), "CONFLICT")

	// A rollback overtakes a draft whose approval is on its way.
	made(cortex.Admin, write, 2, "Demorado.")
	<-reviewing
	require.Empty(t, refusal(cortex.Admin, `rollBackPrompt(ai: "ai-sales", kind: SAFETY, version: 2, toVersion: 1)`))
	close(release)
	require.Equal(t, "BAD_INPUT", refusal(cortex.Admin, `rollBackPrompt(ai: "ai-sales", kind: SAFETY, version: 3, toVersion: 9)`))

	cortex.Stop(facts.Institutional)
	cortex.Settings.Reviewer.URL = ""
	cortex.Start(facts.Institutional)
	require.JSONEq(t, `[3, "not_configured", "SUPERSEDED"]`, reviewed(3, "Sem revisor.").Get("[version,drafts.0.reason,drafts.1.status]").Raw)
	require.JSONEq(t, `{"ai": "ai-sales", "kind": "safety", "text": "Seja cordial."}`, consumedInAnyOrder(t, cortex, facts.PromptConfig, published(3)))
	require.Equal(t, 3, cortex.Count(facts.Institutional, "revisions WHERE fact_type LIKE '%.prompt.%'"), "no draft is a fact")
}
