package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"cortex/internal/platform/admission"
	"cortex/internal/platform/fault"
)

// fetcher sends a request to one subgraph, once, and turns a failure into a
// GraphQL error with a code. The resolver would report it with none.
type fetcher struct {
	subgraph string
	next     http.RoundTripper
	timeout  time.Duration
	log      *slog.Logger
}

func (f fetcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := f.fetch(request)
	if err == nil {
		return response, nil
	}
	if request.Context().Err() != nil {
		return nil, err // the whole operation has been stopped, and the subgraph is not to blame
	}
	if fault.KindOf(err) == "" {
		f.log.WarnContext(request.Context(), "a subgraph is unavailable", "subgraph", f.subgraph, "error", err)
		err = fault.Unavailable.Errorf("%s is unavailable", f.subgraph)
	}
	body, err := json.Marshal(Refusal(err))
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body)), Request: request}, nil
}

// fetch reads the whole body, so that a subgraph that stops halfway counts as unavailable too.
func (f fetcher) fetch(request *http.Request) (*http.Response, error) {
	fetches := fetchesIn(request.Context())
	select {
	case fetches.slots <- struct{}{}:
		defer func() { <-fetches.slots }()
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}

	ctx, cancel := context.WithTimeoutCause(request.Context(), f.timeout, fmt.Errorf("no answer within %s", f.timeout))
	defer cancel()
	response, err := f.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusOK, http.StatusBadRequest, http.StatusUnprocessableEntity: // these come with GraphQL errors
	case http.StatusUnauthorized:
		return nil, fault.Unauthenticated.Errorf("%s did not accept the token", f.subgraph)
	case http.StatusRequestEntityTooLarge:
		return nil, fault.LimitExceeded.Errorf("the request is over the body limit of %s", f.subgraph)
	default:
		return nil, fmt.Errorf("status %d", response.StatusCode)
	}
	body, err := readCounted(ctx, response.Body)
	if err != nil {
		return nil, err
	}
	fetches.bytes.Add(int64(len(body)))
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// readCounted reads an answer, and counts the memory that the resolver will need for it.
func readCounted(ctx context.Context, body io.Reader) ([]byte, error) {
	text, err := io.ReadAll(countedReader{ctx: ctx, body: body})
	if err != nil {
		return nil, err
	}
	return text, admission.Use(ctx, countValues(text)*bytesPerValue)
}
