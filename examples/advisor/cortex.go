package main

import (
	"context"
	"fmt"
	"time"

	"github.com/Khan/genqlient/graphql"
	"golang.org/x/oauth2/clientcredentials"
)

// reader reads Cortex's graph as a service account, whose role has leads.list.read and commercial.prices.read.
type reader struct {
	client    graphql.Client
	productID string
}

func (a *advisor) newReader(ctx context.Context) reader {
	account := clientcredentials.Config{
		ClientID:     a.ClientID,
		ClientSecret: a.ClientSecret,
		TokenURL:     a.Gateway + "/auth/token",
	}
	signedIn := account.Client(ctx) // It gets a new token when the last one is about to expire.
	signedIn.Timeout = 30 * time.Second
	return reader{client: graphql.NewClient(a.Gateway+"/graphql", signedIn), productID: a.ProductID}
}

const offerQuery = `
	query Offer($person: ID!, $product: ID!) {
		person(id: $person) { id status events(first: 200, types: ["page_view"]) { nodes { id } } }
		quote(productId: $product) { total }
	}`

// makeOffer reads a journey and a quote. It returns the id that the person has now, and no offer if they were erased.
func (r reader) makeOffer(ctx context.Context, personID string) (survivorID string, made *offer, err error) {
	var answer struct {
		Person *struct {
			ID, Status string
			Events     struct{ Nodes []struct{} }
		}
		Quote struct{ Total string }
	}
	request := &graphql.Request{
		OpName:    "Offer",
		Query:     offerQuery,
		Variables: map[string]string{"person": personID, "product": r.productID},
	}
	if err := r.client.MakeRequest(ctx, request, &graphql.Response{Data: &answer}); err != nil {
		return "", nil, fmt.Errorf("read the journey and the quote: %w", err)
	}
	person := answer.Person
	if person == nil || person.Status == "ERASED" {
		return "", nil, nil
	}
	pageViews := int32(len(person.Events.Nodes)) //nolint:gosec // There are at most 200.
	return person.ID, &offer{PageViews: pageViews, Total: answer.Quote.Total}, nil
}
