package e2e_test

import (
	"cmp"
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
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/reviewer/reviewertest"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/graph"
)

// made sends a mutation that must succeed, and returns the id of its result.
func made(as *e2e.Client, format string, args ...any) string {
	return as.Query(`mutation { made: ` + fmt.Sprintf(format, args...) + ` { id } }`).Get("made.id").String()
}

// refusal sends a mutation, and returns its error's code and reason, or "".
func refusal(as *e2e.Client, format string, args ...any) string {
	return strings.Join(as.Try(`mutation { `+fmt.Sprintf(format, args...)+` { __typename } }`).Strings("errors.0.extensions.[code,reason]"), " ")
}

func TestAQuoteIsItemisedWithItsRulesVersionsOrRefused(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	admin := cortex.Admin
	law := made(admin, `createProduct(input: {name: "Direito", externalIds: [{system: "Jacad", code: "17"}]})`)
	quote := func(as *e2e.Client, day string, discounts ...string) e2e.Response {
		return as.Try(`query($id: ID!, $day: Date, $discounts: [ID!]) {
			quote(productId: $id, date: $day, discountIds: $discounts) { total externalIds { system code } lines { name amount ruleVersion } }
		}`, "id", law, "day", day, "discounts", discounts)
	}
	require.Equal(t, []string{"NO_RULE"}, quote(admin, "2027-01-31").Codes())

	early := made(admin, `createLot(input: {productId: %q, name: "1º lote", price: 900, firstDay: "2027-01-01", lastDay: "2027-01-31"})`, law)
	made(admin, `updateLot(id: %q, version: 1, input: {productId: %q, name: "1º lote", price: "R$ 1.000,05", firstDay: "2027-01-01", lastDay: "2027-01-31"})`, early, law)
	overlapping := e2e.Together(4, func(i int) string {
		return refusal(admin, `createLot(input: {productId: %q, name: "2º lote", price: 1200.5, firstDay: "2027-02-0%d"})`, law, i+1)
	})
	require.ElementsMatch(t, []string{"", "CONFLICT lots_overlap", "CONFLICT lots_overlap", "CONFLICT lots_overlap"}, overlapping)
	require.Equal(t, "CONFLICT lots_overlap", refusal(admin, `createLot(input: {productId: %q, name: "x", price: 1, firstDay: "2027-01-31", lastDay: "2027-01-31"})`, law))
	require.Equal(t, "BAD_INPUT not_a_decimal", refusal(admin, `createLot(input: {productId: %q, name: "x", price: "1.500", firstDay: "2020-01-01"})`, law))
	require.Equal(t, "CONFLICT external_id_taken", refusal(admin, `createProduct(input: {name: "Medicina", externalIds: [{system: "jacad", code: "17"}]})`))

	voucher := made(admin, `createDiscount(input: {name: "Vale", amount: 50, stacks: true})`)
	sibling := made(admin, `createDiscount(input: {name: "Irmãos", percent: 10, stacks: true, lastDay: "2027-01-31", productId: %q})`, law)
	alone := made(admin, `createDiscount(input: {name: "Bolsa", percent: 100})`)
	require.JSONEq(t, `{"total": "850.04", "externalIds": [{"system": "jacad", "code": "17"}], "lines": [
		{"name": "1º lote", "amount": "1000.05", "ruleVersion": 2}, {"name": "Irmãos", "amount": "-100.01", "ruleVersion": 1}, {"name": "Vale", "amount": "-50.00", "ruleVersion": 1}
	]}`, quote(admin, "2027-01-31", voucher, sibling, voucher).Get("data.quote").Raw)
	require.Equal(t, "1200.50", quote(admin, "2031-01-01").Get("data.quote.total").String())
	require.Equal(t, "0.00", quote(admin, "2027-01-01", alone).Get("data.quote.total").String())
	for code, refused := range map[string][]e2e.Response{
		"NO_RULE":   {quote(admin, "2026-12-31"), quote(admin, "2027-03-01", sibling), quote(admin, "2027-01-01", law), quote(cortex.Other.Admin, "2027-01-01")},
		"BAD_INPUT": {quote(admin, "2027-01-01", alone, voucher), quote(admin, "2027-02-30")},
	} {
		for _, answer := range refused {
			require.Equal(t, []string{code}, answer.Codes(), answer.Body)
		}
	}

	made(admin, `deleteProduct(id: %q, version: 1)`, law)
	require.Equal(t, []string{"Bolsa", "Vale"}, admin.Query(`{ discounts { name } }`).Strings("discounts.#.name"))
	require.Equal(t, []string{"NO_RULE"}, quote(admin, "2027-01-31").Codes())
}

func TestADiscountAboveAnApproversLimitClimbsTheirChain(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	role := newRole(cortex.Tenant, "commercial.discounts.request", "commercial.discounts.approve")
	var (
		staff []*e2e.Client
		users []string
	)
	for range 3 {
		member, _ := enrol(t, cortex, cortex.Tenant, newLogin(), role)
		staff, users = append(staff, member), append(users, member.Query(`{ viewer { id } }`).Get("viewer.id").String())
	}
	seller, manager, director := staff[0], staff[1], staff[2]
	law := made(cortex.Admin, `createProduct(input: {name: "Direito"})`)
	lot := made(cortex.Admin, `createLot(input: {productId: %q, name: "Único", price: 1000, firstDay: "2020-01-01"})`, law)
	ask := func(as *e2e.Client, size string) string {
		return made(as, `requestDiscount(input: {productId: %q, %s, note: "veio de outra escola"})`, law, size)
	}
	approve := func(as *e2e.Client, id string, version int) string {
		return refusal(as, `decideApproval(id: %q, version: %d, decision: APPROVED)`, id, version)
	}
	total := func(requests ...string) string {
		discounts := graph.Map(requests, func(id string) string {
			return cmp.Or(seller.Query(`query($id: ID!) { approval(id: $id) { discountId } }`, "id", id).Get("approval.discountId").String(), id)
		})
		answer := seller.Try(`query($id: ID!, $discounts: [ID!]) { quote(productId: $id, discountIds: $discounts) { total } }`, "id", law, "discounts", discounts)
		return answer.Get("data.quote.total").String() + answer.Get("errors.0.extensions.reason").String()
	}
	inbox := func(as *e2e.Client) []string {
		return as.Query(`{ approvals(view: INBOX, first: 1) { nodes { id } } }`).Strings("approvals.nodes.#.id")
	}

	large := ask(cortex.Admin, `amount: "100,01"`)
	require.Equal(t, "NO_RULE no_limit", approve(manager, large, 1), "the permission alone decides nothing")
	const setLimit = `setApprovalLimit(version: %d, input: {userId: %q, %s})`
	made(cortex.Admin, setLimit, 0, users[2], `maxPercent: 50, maxAmount: 400`)
	made(cortex.Admin, setLimit, 0, users[1], `maxPercent: 10, nextUserId: "`+users[2]+`"`)
	made(cortex.Admin, setLimit, 0, users[0], `maxPercent: 5, nextUserId: "`+users[1]+`"`)
	require.Equal(t, "BAD_INPUT chain_loops", refusal(cortex.Admin, setLimit, 1, users[2], `maxPercent: 50, nextUserId: "`+users[0]+`"`))

	keeper, _ := enrol(t, cortex, cortex.Tenant, newLogin(), newRole(cortex.Tenant, "commercial.limits.manage", "commercial.discounts.approve"))
	for as, refused := range map[*e2e.Client]string{keeper: "FORBIDDEN own_limit", cortex.Admin: ""} {
		require.Equal(t, refused, refusal(as, setLimit, 0, as.Query(`{ viewer { id } }`).Get("viewer.id").String(), `maxPercent: 100`), "setting their own limit")
	}

	require.Empty(t, approve(seller, large, 1))
	require.Equal(t, "FORBIDDEN waits_for_another", approve(seller, large, 2))
	require.Empty(t, approve(manager, large, 2))
	require.Equal(t, "no_discount", total(large), "two approvals, each above its limit, are not one")
	require.Equal(t, [][]string{{}, {large}}, [][]string{inbox(manager), inbox(director)})
	require.Equal(t, "CONFLICT stale", approve(director, large, 2))
	require.Empty(t, approve(director, large, 3))
	require.Equal(t, "899.99", total(large))
	require.Equal(t, []string{"REQUEST", "ESCALATE", "ESCALATE", "APPROVE"},
		seller.Query(`query($id: ID!) { approval(id: $id) { steps { action } } }`, "id", large).Strings("approval.steps.#.action"))

	own := ask(manager, `percent: 10`)
	require.Equal(t, "FORBIDDEN own_request", approve(manager, own, 1))
	require.Empty(t, approve(seller, own, 1))
	require.Equal(t, users[2], seller.Query(`query($id: ID!) { approval(id: $id) { waitingFor } }`, "id", own).Get("approval.waitingFor").String(), "the chain passes over the requester")
	require.Empty(t, approve(director, own, 2))
	require.Equal(t, "does_not_stack", total(own, large))

	huge := ask(seller, `percent: 45`)
	require.Equal(t, "LIMIT_EXCEEDED above_every_limit", approve(director, huge, 1), "within the percentage, but not the amount")
	made(director, `decideApproval(id: %q, version: 1, decision: REJECTED, note: "alto demais")`, huge)
	require.Equal(t, "CONFLICT already_decided", refusal(seller, `withdrawApproval(id: %q, version: 2)`, huge))
	require.Equal(t, "BAD_INPUT note_is_personal", refusal(seller, `requestDiscount(input: {productId: %q, percent: 1, note: "para ana@example.com"})`, law))

	late := ask(seller, `percent: 1`)
	cortex.SQL(facts.Institutional, `UPDATE approvals SET last_day = '2020-01-01' WHERE id = $1`, late)
	require.Equal(t, "CONFLICT day_is_past", approve(director, late, 1), "it would grant nothing")
	made(director, `decideApproval(id: %q, version: 1, decision: REJECTED, note: "venceu")`, late)

	made(cortex.Admin, `updateLot(id: %q, version: 1, input: {productId: %q, name: "Único", price: 200, firstDay: "2020-01-01"})`, lot, law)
	require.Equal(t, "price_changed", total(large))
}

func TestNobodyApprovesWhatTheyAskedForThroughAProgram(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	role := newRole(cortex.Tenant, "commercial.discounts.request", "commercial.discounts.approve", "platform.service_accounts.manage")
	manager, _ := enrol(t, cortex, cortex.Tenant, newLogin(), role)
	for _, approver := range []*e2e.Client{manager, cortex.Admin} {
		made(cortex.Admin, `setApprovalLimit(version: 0, input: {userId: %q, maxPercent: 50})`, approver.Query(`{ viewer { id } }`).Get("viewer.id"))
	}
	law := made(cortex.Admin, `createProduct(input: {name: "Direito"})`)
	made(cortex.Admin, `createLot(input: {productId: %q, name: "Único", price: 1000, firstDay: "2020-01-01"})`, law)
	programOf := func(maker *e2e.Client) *e2e.Client {
		account := maker.Query(`mutation($name: String!, $role: ID!) { a: createServiceAccount(name: $name, roleId: $role) { id secret } }`,
			"name", teststack.Unique(), "role", role)
		return cortex.Program(access.Client{ID: account.Get("a.id").String(), Secret: account.Get("a.secret").String()})
	}
	approve := func(as, requester *e2e.Client) string {
		request := made(requester, `requestDiscount(input: {productId: %q, percent: 10, note: "x"})`, law)
		return refusal(as, `decideApproval(id: %q, version: 1, decision: APPROVED)`, request)
	}

	theirs := programOf(manager)
	require.Equal(t, "FORBIDDEN own_request", approve(manager, theirs))
	require.Equal(t, "FORBIDDEN own_request", approve(manager, programOf(theirs)), "nor through a program's program")
	require.Empty(t, approve(cortex.Admin, theirs))
	require.Empty(t, approve(manager, programOf(cortex.Admin)))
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

func TestPricesReachAConsumerAtTheirNewestVersion(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	published := cortex.Subscribe(facts.InstitutionalExchange, "institutional.lot.*")
	law := made(cortex.Admin, `createProduct(input: {name: "Direito"})`)
	const input = `input: {productId: %q, name: "Único", price: "%d,90", firstDay: "2027-01-01"})`
	lot := made(cortex.Admin, `createLot(`+input, law, 100)
	for version := 1; version < 4; version++ {
		made(cortex.Admin, `updateLot(id: %q, version: %d, `+input, lot, version, law, 100+version)
	}
	require.JSONEq(t, `{"product_id": "`+law+`", "name": "Único", "price": "103.90", "first_day": "2027-01-01", "last_day": null}`,
		consumedInAnyOrder(t, cortex, facts.LotConfig, published(4)))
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
