package e2e

import (
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/demo"
	"cortex/internal/institutional/access"
)

// Client calls a graph as one operator or program.
type Client struct {
	// Header returns its credentials.
	Header func() http.Header

	url string
	t   testing.TB
}

// SignIn returns an operator's client of the gateway. It signs in when it is first used.
func SignIn(t testing.TB, gateway string, login demo.Login) *Client {
	t.Helper()
	return &Client{t: t, url: gateway + "/graphql", Header: sync.OnceValue(func() http.Header {
		response := Post(t, gateway+"/auth/login", nil, login)
		require.Equal(t, http.StatusOK, response.Status, response.Body)
		return http.Header{"Cookie": cookiesOf(response)}
	})}
}

// Program returns a client of the gateway that gets a new token for each call.
func (c *Cortex) Program(client access.Client) *Client {
	return &Client{t: c.t, url: c.System.Gateway + "/graphql", Header: func() http.Header {
		response := c.RequestToken(
			url.Values{
				"grant_type":    {"client_credentials"},
				"client_id":     {client.ID},
				"client_secret": {client.Secret},
			},
		)
		require.Equal(c.t, http.StatusOK, response.Status, response.Body)
		return http.Header{"Authorization": {"Bearer " + response.Get("access_token").String()}}
	}}
}

// Bearer returns a client of the gateway that sends this token, or none if it is empty.
func (c *Cortex) Bearer(token string) *Client {
	header := http.Header{}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return &Client{t: c.t, url: c.System.Gateway + "/graphql", Header: func() http.Header { return header }}
}

// RequestToken posts a form to the token endpoint.
func (c *Cortex) RequestToken(form url.Values) Response {
	return Post(
		c.t,
		c.System.Gateway+"/auth/token",
		http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		form.Encode(),
	)
}

// At returns the same caller at another graph, such as a subgraph.
func (c *Client) At(url string) *Client { return &Client{t: c.t, url: url, Header: c.Header} }

// Try sends an operation. Its variables are given as name, value, name, value.
func (c *Client) Try(operation string, variables ...any) Response {
	c.t.Helper()
	named := Object{}
	for i := 0; i < len(variables); i += 2 {
		name, _ := variables[i].(string)
		named[name] = variables[i+1]
	}
	return Post(c.t, c.url, c.Header(), Object{"query": operation, "variables": named})
}

// Query is [Client.Try] for an operation that must succeed. Paths start inside data.
func (c *Client) Query(operation string, variables ...any) Response {
	c.t.Helper()
	response := c.Try(operation, variables...)
	require.Equal(c.t, http.StatusOK, response.Status, response.Body)
	require.False(c.t, response.Get("errors").Exists(), response.Body)
	response.Result = response.Get("data")
	return response
}
