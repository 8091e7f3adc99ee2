package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestAQuoteIsItemisedWithItsRulesVersionsOrRefused(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	admin := cortex.Admin
	law := made(admin, `createProduct(input: {name: "Direito", externalIds: [{system: "Jacad", code: "17"}]})`)
	quote := func(as *e2e.Client, day string, discounts ...string) e2e.Response {
		return as.Try(`query($id: ID!, $day: Date, $discounts: [ID!]) {
			quote(productId: $id, date: $day, discountIds: $discounts) {
			total externalIds { system code } lines { name amount ruleVersion } }
		}`, "id", law, "day", day, "discounts", discounts)
	}
	require.Equal(t, []string{"NO_RULE"}, quote(admin, "2027-01-31").Codes())

	early := made(
		admin,
		`createLot(input: {productId: %q, name: "1º lote", price: 900, firstDay: "2027-01-01", lastDay: "2027-01-31"})`,
		law,
	)
	made(
		admin,
		`updateLot(id: %q, version: 1, input: {productId: %q, name: "1º lote", price: "R$ 1.000,05", firstDay: `+
			`"2027-01-01", lastDay: "2027-01-31"})`,
		early,
		law,
	)
	overlapping := e2e.Together(4, func(i int) string {
		return refusal(
			admin,
			`createLot(input: {productId: %q, name: "2º lote", price: 1200.5, firstDay: "2027-02-0%d"})`,
			law,
			i+1,
		)
	})
	require.ElementsMatch(t,
		[]string{"", "CONFLICT lots_overlap", "CONFLICT lots_overlap", "CONFLICT lots_overlap"},
		overlapping,
	)
	require.Equal(t,
		"CONFLICT lots_overlap",
		refusal(
			admin,
			`createLot(input: {productId: %q, name: "x", price: 1, firstDay: "2027-01-31", lastDay: "2027-01-31"})`,
			law,
		),
	)
	require.Equal(t,
		"BAD_INPUT not_a_decimal",
		refusal(admin, `createLot(input: {productId: %q, name: "x", price: "1.500", firstDay: "2020-01-01"})`, law),
	)
	require.Equal(t,
		"CONFLICT external_id_taken",
		refusal(admin, `createProduct(input: {name: "Medicina", externalIds: [{system: "jacad", code: "17"}]})`),
	)

	voucher := made(admin, `createDiscount(input: {name: "Vale", amount: 50, stacks: true})`)
	sibling := made(
		admin,
		`createDiscount(input: {name: "Irmãos", percent: 10, stacks: true, lastDay: "2027-01-31", productId: %q})`,
		law,
	)
	alone := made(admin, `createDiscount(input: {name: "Bolsa", percent: 100})`)
	require.JSONEq(t, `{"total": "850.04", "externalIds": [{"system": "jacad", "code": "17"}], "lines": [
		{"name": "1º lote", "amount": "1000.05", "ruleVersion": 2}, {"name": "Irmãos", "amount": "-100.01",
		"ruleVersion": 1}, {"name": "Vale", "amount": "-50.00", "ruleVersion": 1}
	]}`, quote(admin, "2027-01-31", voucher, sibling, voucher).Get("data.quote").Raw)
	require.Equal(t, "1200.50", quote(admin, "2031-01-01").Get("data.quote.total").String())
	require.Equal(t, "0.00", quote(admin, "2027-01-01", alone).Get("data.quote.total").String())
	for code, refused := range map[string][]e2e.Response{
		"NO_RULE": {
			quote(admin, "2026-12-31"), quote(admin, "2027-03-01", sibling), quote(admin, "2027-01-01", law),
			quote(cortex.Other.Admin, "2027-01-01"),
		},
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
	require.JSONEq(t,
		`{"product_id": "`+law+`", "name": "Único", "price": "103.90", "first_day": "2027-01-01", "last_day": null}`,
		consumedInAnyOrder(t, cortex, facts.LotConfig, published(4)),
	)
}
