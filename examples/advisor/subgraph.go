package main

import (
	"context"
	_ "embed"
	"errors"
	"net/http"
	"slices"

	"github.com/graph-gophers/graphql-go"
	"github.com/graph-gophers/graphql-go/relay"
)

//go:embed schema.graphql
var schema string

// federationSchema is what Apollo Federation adds to every subgraph. A library for subgraphs would write it.
const federationSchema = `
	directive @key(fields: String!) on OBJECT
	scalar _Any
	union _Entity = Person
	type _Service { sdl: String! }
	type Query {
		_service: _Service!
		_entities(representations: [_Any!]!): [_Entity]!
	}`

// readOffers is declared with cortex service add --permission. Cortex puts it in the token, and the service checks it.
const readOffers = "advisor.offers.read"

func (a *advisor) subgraph() http.Handler {
	executable := graphql.MustParseSchema(schema+federationSchema, &root{advisor: a}, graphql.UseFieldResolvers())
	tokens := &verifier{keysURL: a.Gateway + "/.well-known/jwks.json"}
	return tokens.identifyCaller(&relay.Handler{Schema: executable})
}

type root struct{ advisor *advisor }

type serviceInfo struct{ SDL string }

// Service needs no token: cortex service add asks for the schema without one.
func (*root) Service() serviceInfo { return serviceInfo{SDL: schema} }

func (r *root) Entities(ctx context.Context, args struct{ Representations []personRef }) ([]*person, error) {
	from, isKnown := callerIn(ctx)
	if !isKnown {
		return nil, codedError{error: errors.New("the token is not valid"), code: "UNAUTHENTICATED"}
	}
	people := make([]*person, len(args.Representations))
	for i, ref := range args.Representations {
		people[i] = &person{ID: graphql.ID(ref.id), advisor: r.advisor, caller: from}
	}
	return people, nil
}

// personRef is how the gateway names a person: {"__typename": "Person", "id": "…"}.
type personRef struct{ id string }

func (personRef) ImplementsGraphQLType(name string) bool { return name == "_Any" }

func (p *personRef) UnmarshalGraphQL(input any) error {
	members, _ := input.(map[string]any)
	id, isText := members["id"].(string)
	if !isText {
		return errors.New("a person's representation needs an id")
	}
	p.id = id
	return nil
}

type person struct {
	ID graphql.ID

	advisor *advisor
	caller  caller
}

func (p *person) ToPerson() (*person, bool) { return p, true }

// Offer looks only in the caller's tenant.
func (p *person) Offer() (*offer, error) {
	if !slices.Contains(p.caller.Permissions, readOffers) {
		return nil, codedError{error: errors.New("this needs the permission " + readOffers), code: "FORBIDDEN"}
	}
	stored, _ := p.advisor.offers.Load(personKey{tenantID: p.caller.TenantID, personID: string(p.ID)})
	found, _ := stored.(*offer)
	return found, nil
}

// codedError has one of Cortex's codes, which the gateway passes on to the caller.
type codedError struct {
	error

	code string
}

func (e codedError) Extensions() map[string]any { return map[string]any{"code": e.code} }
