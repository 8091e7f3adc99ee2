package engine

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
)

// ownSubgraph calls one of Cortex's own subgraphs. Only these are sent the caller's token.
type ownSubgraph struct {
	name    string
	next    http.RoundTripper
	timeout time.Duration
}

// fetch reads the whole body, so that a subgraph that stops halfway counts as unavailable too.
func (s ownSubgraph) fetch(request *http.Request) ([]byte, error) {
	shared := fetchesIn(request.Context())
	release, err := takeSlot(request.Context(), shared.slots)
	if err != nil {
		return nil, err
	}
	defer release()

	ctx, cancel := context.WithTimeoutCause(request.Context(), s.timeout, fmt.Errorf("no answer within %s", s.timeout))
	defer cancel()
	request.Header.Set("Authorization", shared.authorization)
	request.Header.Del("Accept-Encoding") // Without the resolver's own, the transport undoes any compression.
	setTraceParent(ctx, request.Header)
	response, err := s.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	switch {
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fault.Unauthenticated.Errorf("%s did not accept the token", s.name)
	case response.StatusCode == http.StatusRequestEntityTooLarge:
		return nil, fault.LimitExceeded.Errorf("the request is over the body limit of %s", s.name)
	case !hasGraphQLBody(response.StatusCode):
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	body, err := io.ReadAll(countedReader{ctx: ctx, body: response.Body})
	if err != nil {
		return nil, err
	}
	return body, admission.Use(ctx, countValues(body)*bytesPerValue)
}
