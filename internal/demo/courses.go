package demo

import (
	"context"

	"cortex/internal/platform/money"
	"cortex/internal/platform/words"
)

// course is a product. Its price is the first month's fee.
type course struct {
	name  string
	price money.Decimal
}

var courses = []course{
	{"Administração", 649_00},
	{"Direito", 1190_00},
	{"Enfermagem", 979_90},
	{"Engenharia de Software", 1090_00},
	{"Medicina", 2890_00},
	{"Psicologia", 1049_90},
}

// createProducts gives each course a price from before the oldest lead, and a higher one from next month.
func (s *sample) createProducts(ctx context.Context) error {
	const (
		createProduct = `mutation($input: ProductInput!) { createProduct(input: $input) { id } }`
		createLots    = `mutation($first: LotInput!, $second: LotInput!) {
			first: createLot(input: $first) { id }
			second: createLot(input: $second) { id }
		}`
		createDiscounts = `mutation {
			a: createDiscount(input: {name: "Ex-aluno", percent: "15"}) { id }
			b: createDiscount(input: {name: "Pagamento em dia", percent: "5", stacks: true}) { id }
			c: createDiscount(input: {name: "Indicação", amount: "100.00", stacks: true}) { id }
		}`
	)
	today := s.dayOf(s.now)
	for _, c := range courses {
		var made struct{ CreateProduct struct{ ID string } }
		input := object{"name": c.name, "externalIds": []object{{"system": "academic", "code": words.Key(c.name)}}}
		if err := s.operator.query(ctx, createProduct, object{"input": input}, &made); err != nil {
			return err
		}
		id := made.CreateProduct.ID
		lots := object{
			"first": object{
				"productId": id, "name": "1º lote", "price": c.price,
				"firstDay": today.Add(-400), "lastDay": today.Add(30),
			},
			"second": object{"productId": id, "name": "2º lote", "price": c.price + 100_00, "firstDay": today.Add(31)},
		}
		if err := s.operator.query(ctx, createLots, lots, nil); err != nil {
			return err
		}
	}
	return s.operator.query(ctx, createDiscounts, nil, nil)
}
