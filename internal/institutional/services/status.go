package services

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"cortex/internal/platform/broker"
)

// statusTimeout is how long the broker and each subgraph get to answer.
const statusTimeout = 5 * time.Second

// SubgraphState says whether a service's fields can be read.
type SubgraphState string

// The states. A service that has no subgraph has none.
const (
	Up      SubgraphState = "up"
	Down    SubgraphState = "down"
	LeftOut SubgraphState = "left_out"
)

// Status is how a service is doing now.
type Status struct {
	Service

	// Queue is nil if the broker could not say.
	Queue    *broker.Depth
	Subgraph SubgraphState
}

// Statuses looks at each service's queue and subgraph, all at once.
func Statuses(ctx context.Context, brokerURL string, all []Service) []Status {
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()

	statuses := make([]Status, len(all))
	var looking sync.WaitGroup
	for i, service := range all {
		statuses[i].Service = service
		looking.Go(func() { statuses[i].Subgraph = service.subgraphState(ctx) })
		looking.Go(func() {
			if depths, err := broker.Depths(ctx, brokerURL, service.Routes().Queue()); err == nil {
				statuses[i].Queue = &depths[0]
			}
		})
	}
	looking.Wait()
	return statuses
}

func (s Service) subgraphState(ctx context.Context) SubgraphState {
	switch {
	case s.SubgraphURL == "":
		return ""
	case s.SubgraphProblem != "":
		return LeftOut
	case answers(ctx, s.SubgraphURL):
		return Up
	default:
		return Down
	}
}

// probes follows no redirect and uses no proxy, like the gateway.
var probes = &http.Transport{DisableKeepAlives: true}

// answers sends no token, so a refusal of the caller counts as an answer.
func answers(ctx context.Context, address string) bool {
	query := strings.NewReader(`{"query": "{ __typename }"}`)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, query)
	if err != nil {
		return false
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := probes.RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		return true
	default:
		return false
	}
}
