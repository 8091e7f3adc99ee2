package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"time"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
	"cortex/internal/tracking/config"
)

const replicationTimeout = time.Minute

// AwaitEdge returns once the tenant's keys and origin, which were announced last, have reached the
// edge. It reads the edge's own copy of them, since requests would count against a rate limit.
func (t *Tenant) AwaitEdge(ctx context.Context, settings app.Settings) error {
	ctx, cancel := context.WithTimeout(ctx, replicationTimeout)
	defer cancel()
	db, err := postgres.Open(ctx, settings.Tracking.DatabaseURL, facts.Tracking)
	if err != nil {
		return err
	}
	defer db.Close()

	for {
		sources := config.NewSources(db)
		_, hookErr := sources.Find(ctx, facts.FormHook, path.Base(t.FormHook))
		source, keyErr := sources.Find(ctx, facts.WriteKey, t.WriteKey)
		hasKeys := hookErr == nil && keyErr == nil
		if hasKeys && slices.Contains(source.Origins, t.Origin) {
			return nil
		}
		if !worker.Sleep(ctx, 25*time.Millisecond) {
			cause := errors.Join(ctx.Err(), keyErr, hookErr)
			return fmt.Errorf("%s's keys have not reached the edge: %w", t.Name, cause)
		}
	}
}

// object is a JSON object.
type object = map[string]any

// post sends a body to the edge as the tenant's landing page would.
func (t *Tenant) post(ctx context.Context, url string, body object) (status int, answer []byte, err error) {
	body["write_key"] = t.WriteKey
	encoded, err := json.Marshal(body)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Origin", t.Origin)
	request.Header.Set("User-Agent", BrowserAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// BrowserAgent is an ordinary browser's User-Agent.
const BrowserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) " +
	"Chrome/140.0.0.0 Safari/537.36"
