package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"cortex/internal/platform/worker"
	"cortex/tests/bench/rig"
)

// costlyCrowd is how many costly requests are sent at once, in each of costlyRounds.
const costlyCrowd, costlyRounds = 20, 3

//go:embed costly.sql
var costlySQL string

// costly watches the resident memory of cortex serve all under each shape of costly query,
// while another tenant asks for an ordinary page.
func (b *bench) costly(ctx context.Context) ([]row, error) {
	var idle, peak float64
	err := b.withEmpty(ctx, func(s *system) error {
		setting := fmt.Sprintf(`SET search_path = tracking; SET cortex.tenant_id = '%s';`, s.tenant.ID)
		if _, err := s.tracking.Exec(ctx, setting+costlySQL); err != nil {
			return fmt.Errorf("write the browsers: %w", err)
		}
		used, err := s.server.usage()
		if err != nil {
			return err
		}
		idle = used.residentMB

		for _, shape := range costlyShapes() {
			trial := &costlyTrial{system: s, outcomes: map[string]int{}}
			if err := trial.run(ctx, shape); err != nil {
				return fmt.Errorf("%s: %w", shape.name, err)
			}
			b.note("  %s: %.0f MB, %v; the other tenant's page: p95 %.0f ms, at most %.0f", shape.name,
				trial.peakMB, trial.outcomes, percentile(trial.pageMillis, 95), slices.Max(trial.pageMillis))
			peak = max(peak, trial.peakMB)
		}
		return nil
	})
	return []row{{
		what:     "Memory under twenty costly queries at once",
		measured: text("%.0f MB at most", peak), beside: text("%.0f before them", idle),
		ratio: peak / idle, target: "Under 512 MB", holds: peak < 512,
	}}, err
}

// costlyTrial is the rounds of one shape, and what was seen during them.
type costlyTrial struct {
	*system

	peakMB     float64
	pageMillis []float64

	mu       sync.Mutex
	outcomes map[string]int
}

func (t *costlyTrial) run(ctx context.Context, shape costlyShape) error {
	group, ctx := errgroup.WithContext(ctx)
	watching, stopWatching := context.WithCancel(ctx)
	group.Go(func() error {
		defer stopWatching()
		for round := range costlyRounds {
			if err := t.sendCrowd(ctx, shape.requests, round*costlyCrowd); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		for worker.Sleep(watching, 5*time.Millisecond) {
			used, err := t.server.usage()
			if err != nil {
				return err
			}
			t.peakMB = max(t.peakMB, used.residentMB)
		}
		return nil
	})
	group.Go(func() error {
		for more := true; more; more = worker.Sleep(watching, 100*time.Millisecond) {
			if err := t.timePage(ctx); err != nil {
				return fmt.Errorf("the other tenant's page: %w", err)
			}
		}
		return nil
	})
	return group.Wait()
}

func (t *costlyTrial) sendCrowd(ctx context.Context, requests []costlyRequest, first int) error {
	bearer, err := t.token(ctx, t.tenant)
	if err != nil {
		return err
	}
	var crowd errgroup.Group
	for i := range costlyCrowd {
		crowd.Go(func() error {
			outcome, err := t.send(ctx, bearer, requests[(first+i)%len(requests)])
			t.mu.Lock()
			defer t.mu.Unlock()
			t.outcomes[outcome]++
			return err
		})
	}
	return crowd.Wait()
}

func (t *costlyTrial) timePage(ctx context.Context) error {
	bearer, err := t.token(ctx, t.Tenants[1])
	if err != nil {
		return err
	}
	began := time.Now()
	outcome, err := t.send(ctx, bearer, costlyRequest{
		query: `{ leads(first: 25) { nodes { id person { displayName } events(first: 1) { nodes { type url } } } } }`,
	})
	t.pageMillis = append(t.pageMillis, float64(time.Since(began).Milliseconds()))
	if err == nil && outcome != answered {
		return fmt.Errorf("it got %s", outcome)
	}
	return err
}

const answered = "answered"

// send returns [answered], or the reason or code of the answer's first error.
func (t *costlyTrial) send(ctx context.Context, bearer string, costly costlyRequest) (string, error) {
	address := t.Gateway + "/graphql"
	if costly.subgraph != "" {
		address = t.Subgraphs[costly.subgraph]
	}
	body, err := json.Marshal(rig.Object{"query": costly.query, "variables": costly.variables})
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + bearer}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()

	// The errors come first, so the rest need not be kept.
	start, err := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	if err != nil {
		return "", err
	}
	if _, err := io.Copy(io.Discard, response.Body); err != nil {
		return "", err
	}
	for _, path := range []string{"errors.0.extensions.reason", "errors.0.extensions.code"} {
		if outcome := gjson.GetBytes(start, path); outcome.Exists() {
			return outcome.String(), nil
		}
	}
	return answered, nil
}
