package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"cortex/internal/demo"
	"cortex/internal/platform/worker"
)

const (
	// thinkTime keeps forms to about the rate at which identity matches them.
	thinkTime = 100 * time.Millisecond
	// sdkTimeout and sdkBackoff are those of sdk/src/edge.ts.
	sdkTimeout = 20 * time.Second
	// haste shortens the waits between tries, so that more of them meet the fault.
	haste = 10
)

var sdkBackoff = worker.Backoff{Min: time.Second, Max: time.Minute}

// visitors send requests as the SDK does, each try to either edge, and note what is acknowledged.
type visitors struct {
	client *http.Client
	edges  []string
	ledger *ledger
}

func newVisitors(c *cluster, l *ledger) *visitors {
	v := &visitors{client: &http.Client{Timeout: sdkTimeout, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}, ledger: l}
	for _, s := range c.sides {
		v.edges = append(v.edges, s.settings.EdgeAddress())
	}
	return v
}

func (v *visitors) play(ctx context.Context, visit []request) error {
	for _, sent := range visit {
		var copies errgroup.Group
		for range sent.copies {
			copies.Go(func() error { return v.deliver(ctx, sent) })
		}
		if err := copies.Wait(); err != nil {
			return err
		}
		worker.Sleep(ctx, thinkTime)
	}
	return nil
}

// deliver tries until it is acknowledged. It fails on an answer after which the SDK would give up.
//
//nolint:gosec // chance only spreads the tries
func (v *visitors) deliver(ctx context.Context, sent request) error {
	body, err := json.Marshal(sent.body)
	if err != nil {
		return err
	}
	for failures := 1; ; failures++ {
		got := v.post(ctx, v.edges[rand.IntN(len(v.edges))], sent, body)
		switch {
		case got.status == http.StatusOK:
			v.ledger.acknowledge(sent, got)
			return nil
		case got.status != noAnswer && got.status != http.StatusTooManyRequests && got.status < http.StatusInternalServerError:
			return fmt.Errorf("%s answered %d, so the SDK would drop %v: %s", sent.route, got.status, sent.labels, got.body.Raw)
		}
		v.ledger.retry(got.status)
		wait := sdkBackoff.Delay(failures) / 2
		if !worker.Sleep(ctx, max(wait+rand.N(wait), got.retryAfter)/haste) {
			return ctx.Err()
		}
	}
}

// noAnswer is the status of a request that was refused a connection, cut short or timed out.
const noAnswer = 0

type answer struct {
	status     int
	retryAfter time.Duration
	body       gjson.Result
}

func (v *visitors) post(ctx context.Context, edge string, sent request, body []byte) answer {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, edge+sent.route, bytes.NewReader(body))
	if err != nil {
		return answer{}
	}
	request.Header = http.Header{"Origin": {sent.tenant.Origin}, "User-Agent": {demo.BrowserAgent}, "Content-Type": {"text/plain"}}
	response, err := v.client.Do(request)
	if err != nil {
		return answer{}
	}
	defer response.Body.Close()
	return readAnswer(response)
}

func readAnswer(response *http.Response) answer {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // most answers have none
	return answer{status: response.StatusCode, retryAfter: time.Duration(seconds) * time.Second, body: gjson.ParseBytes(body)}
}
