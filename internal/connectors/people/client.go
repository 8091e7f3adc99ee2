// Package people reads what a delivery needs from tracking and identity, at the moment of sending, and keeps nothing.
// Each destination signs in as itself, so the access log says where a person's data went. Begin with [Services.SignIn].
//
// The queries are in trackingapi and identityapi, where go generate checks them against each service's schema.
package people

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/Khan/genqlient/graphql"
	"github.com/google/uuid"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

//go:generate go tool genqlient trackingapi/genqlient.yaml
//go:generate go tool genqlient identityapi/genqlient.yaml

// Services are the base URLs of the other services, and the client that reaches them.
type Services struct {
	Institutional string
	Tracking      string
	Identity      string
	HTTP          *http.Client
}

// Reader reads as one destination.
type Reader struct {
	tracking graphql.Client
	identity graphql.Client
}

// SignIn returns a reader that gets a token when it first needs one, and renews it until ctx ends.
func (s Services) SignIn(ctx context.Context, connectorID uuid.UUID, clientSecret string) *Reader {
	credentials := clientcredentials.Config{
		ClientID:     connectorID.String(),
		ClientSecret: clientSecret,
		TokenURL:     s.Institutional + "/auth/token",
		AuthStyle:    oauth2.AuthStyleInParams,
	}
	tokens := credentials.TokenSource(context.WithValue(ctx, oauth2.HTTPClient, s.HTTP))
	return &Reader{
		tracking: subgraph{url: s.Tracking + "/graphql", http: s.HTTP, tokens: tokens},
		identity: subgraph{url: s.Identity + "/graphql", http: s.HTTP, tokens: tokens},
	}
}

// subgraph is a [graphql.Client] whose errors never quote an answer, which may hold personal data.
type subgraph struct {
	url    string
	http   *http.Client
	tokens oauth2.TokenSource
}

// MakeRequest fails if any part of the answer did, so that a consent that could not be read is never taken for none.
func (s subgraph) MakeRequest(ctx context.Context, operation *graphql.Request, answer *graphql.Response) error {
	token, err := s.tokens.Token()
	if err != nil {
		return fmt.Errorf("sign in: %w", err)
	}
	body, err := json.Marshal(operation)
	if err != nil {
		return fmt.Errorf("encode the query: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	token.SetAuthHeader(request)

	response, err := s.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %d", s.url, response.StatusCode)
	}
	if err := json.NewDecoder(response.Body).Decode(answer); err != nil {
		return fmt.Errorf("the answer of %s cannot be read", s.url)
	}
	if len(answer.Errors) > 0 {
		return fmt.Errorf("%s answered %v", s.url, answer.Errors[0].Extensions["code"])
	}
	return nil
}
