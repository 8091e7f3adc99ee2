// Command advisor is an example of an outside service. For each person who applies, it counts their page views and
// quotes a course, and adds the two to the graph as Person.offer. README.md says how to run it.
//
//	facts.go      consumes and publishes facts
//	cortex.go     reads the graph with a service account
//	subgraph.go   serves Person.offer
//	token.go      verifies the gateway's tokens
package main

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/caarlos0/env/v11"
)

// name is the one that the service was added under.
const name = "advisor"

type settings struct {
	Listen string `env:"LISTEN" envDefault:"127.0.0.1:4000"`
	// AMQPURL is printed by cortex service add, which needs the subgraph to be running already.
	AMQPURL string `env:"AMQP_URL"`
	Gateway string `env:"GATEWAY,required"`
	// A service account belongs to one tenant, so this example serves one.
	TenantID     string `env:"TENANT_ID,required"`
	ClientID     string `env:"CLIENT_ID,required"`
	ClientSecret string `env:"CLIENT_SECRET,required"`
	ProductID    string `env:"PRODUCT_ID,required"`
}

// offer is what the service knows of one person.
type offer struct {
	PageViews int32
	Total     string
}

// personKey includes the tenant, because a service gets the facts and the callers of every tenant.
type personKey struct{ tenantID, personID string }

// advisor keeps its offers in memory. A real service would commit each to a database before it acknowledges the fact.
type advisor struct {
	settings

	offers sync.Map // from personKey to *offer
}

func main() {
	slog.Error("the advisor has stopped", "error", run(context.Background()))
	os.Exit(1)
}

func run(ctx context.Context) error {
	given, err := env.ParseAsWithOptions[settings](env.Options{Prefix: "ADVISOR_"})
	if err != nil {
		return err
	}
	service := &advisor{settings: given}
	if service.AMQPURL != "" {
		go service.consumeForever(ctx)
	}
	server := &http.Server{Addr: service.Listen, Handler: service.subgraph(), ReadHeaderTimeout: 5 * time.Second}
	return server.ListenAndServe()
}
