package services

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/schema/composition"
)

// Compose returns Cortex's graph with the subgraphs of some services, or nil if none of them adds to it.
func Compose(ctx context.Context, all []Service) (*composition.Graph, error) {
	var subgraphs []composition.Subgraph
	for _, service := range all {
		if service.IsInGraph() {
			subgraph := composition.Subgraph{Name: service.Name, URL: service.SubgraphURL, SDL: service.SubgraphSDL}
			subgraphs = append(subgraphs, subgraph)
		}
	}
	if len(subgraphs) == 0 {
		return nil, nil
	}
	graph, err := composition.Compose(ctx, subgraphs)
	if err != nil {
		return nil, err
	}
	return &graph, nil
}

// IsInGraph reports whether the service has a subgraph that has not been left out.
func (s Service) IsInGraph() bool { return s.SubgraphURL != "" && s.SubgraphProblem == "" }

// ComposeWhatFits is [Compose] after an upgrade, when a subgraph may no longer fit. Such a one must not keep the others
// out of the graph, so it gets a problem in place of an error. One that was left out before is tried again.
func ComposeWhatFits(ctx context.Context, all []Service) (*composition.Graph, []Service, error) {
	all = slices.Clone(all)
	for i := range all {
		all[i].SubgraphProblem = ""
	}
	graph, err := Compose(ctx, all)
	if fault.KindOf(err) != fault.BadInput {
		return graph, all, err
	}

	for i, service := range all {
		if !service.IsInGraph() {
			continue
		}
		larger, err := Compose(ctx, all[:i+1])
		switch {
		case fault.KindOf(err) == fault.BadInput:
			all[i].SubgraphProblem = err.Error()
		case err != nil:
			return nil, nil, err
		default:
			graph = larger
		}
	}
	return graph, all, nil
}

// LoadGraph returns the graph that this release's gateways serve, or nil if none has been stored for it.
func LoadGraph(ctx context.Context, db *postgres.DB) (*composition.Graph, error) {
	stored, err := loadStored(ctx, db, composition.Digest(), "")
	if err != nil || stored.ID == uuid.Nil {
		return nil, err
	}
	var graph composition.Graph
	if err := json.Unmarshal([]byte(stored.Graph), &graph); err != nil {
		return nil, fmt.Errorf("read the composed graph: %w", err)
	}
	return &graph, nil
}

// ReplaceGraph makes a graph the only one, in a transaction across tenants. With nil, the gateways serve Cortex's own.
func ReplaceGraph(ctx context.Context, tx *postgres.Tx, graph *composition.Graph) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM composed_graphs`); err != nil {
		return fmt.Errorf("delete the composed graph: %w", err)
	}
	if graph == nil {
		return nil
	}
	return AddGraph(ctx, tx, *graph)
}

// AddGraph stores this release's graph beside an earlier release's, whose gateways may still be running.
func AddGraph(ctx context.Context, tx *postgres.Tx, graph composition.Graph) error {
	encoded, err := json.Marshal(graph)
	if err != nil {
		return fmt.Errorf("encode the composed graph: %w", err)
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO composed_graphs (digest, id, graph) VALUES (?, ?, ?)`,
		composition.Digest(), ids.New(), string(encoded))
	if err != nil {
		return fmt.Errorf("store the composed graph: %w", err)
	}
	return nil
}

type storedGraph struct {
	// HasAny says whether any release has a graph. ID is zero if the one that was asked for has none.
	HasAny bool
	ID     uuid.UUID
	// Graph is empty if the caller already has it.
	Graph string
}

const selectGraph = `
	SELECT EXISTS (SELECT FROM composed_graphs) AS has_any,
		(SELECT id FROM composed_graphs WHERE digest = ?digest) AS id,
		(SELECT graph FROM composed_graphs WHERE digest = ?digest AND id::text <> ?known_id) AS graph`

func loadStored(ctx context.Context, db *postgres.DB, digest, knownID string) (storedGraph, error) {
	var stored storedGraph
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewRaw(selectGraph, postgres.Args{"digest": digest, "known_id": knownID}).Scan(ctx, &stored)
	})
	if err != nil {
		return storedGraph{}, fmt.Errorf("load the composed graph: %w", err)
	}
	return stored, nil
}

// GraphRoute is where each gateway asks, every second, whether the graph has changed.
type GraphRoute struct {
	DB  *postgres.DB
	Log *slog.Logger
}

// Mount adds the route.
func (g GraphRoute) Mount(router chi.Router) { router.Get("/graph", httpserver.Handle(g.Log, g.serve)) }

func (g GraphRoute) serve(w http.ResponseWriter, r *http.Request) error {
	knownID, _ := strconv.Unquote(r.Header.Get("If-None-Match")) // Without one, it is empty.
	stored, err := loadStored(r.Context(), g.DB, r.URL.Query().Get("digest"), knownID)
	switch {
	case err != nil:
		return err
	case !stored.HasAny:
		w.WriteHeader(http.StatusNoContent)
	case stored.ID == uuid.Nil:
		httpserver.WriteProblem(w, http.StatusNotFound, "that release has no graph: run cortex migrate")
	case stored.Graph == "":
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("ETag", strconv.Quote(stored.ID.String()))
		httpserver.WriteJSON(w, http.StatusOK, json.RawMessage(stored.Graph))
	}
	return nil
}
