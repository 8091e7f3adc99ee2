package services

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"cortex/internal/facts"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
)

// A service may ask for the configuration once a second, after a burst that lets it ask for each tenant in turn. All
// services' requests wait in one queue, so one that keeps asking must be refused quickly.
const (
	requestsPerSecond = 1
	requestBurst      = 200
)

// Configurer sends the current configuration to one service, and to no other subscriber.
type Configurer struct {
	DB        *postgres.DB
	BrokerURL string
}

// Requests returns the handler of [facts.OutsideRequestsQueue].
func (c Configurer) Requests() broker.Handler {
	limits := map[string]*rate.Limiter{} // A consumer handles one fact at a time.
	answer := func(ctx context.Context, sender string, event broker.Event[facts.ConfigurationRequest]) error {
		if limits[sender] == nil {
			limits[sender] = rate.NewLimiter(requestsPerSecond, requestBurst)
		}
		if !limits[sender].Allow() {
			return fault.LimitExceeded.Errorf("the service asks for the configuration more than once a second")
		}
		all, err := All(ctx, c.DB)
		if err != nil {
			return err
		}
		service, _, err := Split(all, sender)
		if err != nil {
			return nil //nolint:nilerr // It has been removed since it asked.
		}
		return c.Send(ctx, service, event.Tenant)
	}
	return broker.HandleOutside(answer, facts.ConfigurationRequested)
}

// Send gives a service the latest version of each entity that it subscribes to: of one tenant or, with zero, of all.
func (c Configurer) Send(ctx context.Context, service Service, only uuid.UUID) error {
	all, err := tenants.All(ctx, c.DB)
	if err != nil {
		return err
	}
	if only != uuid.Nil {
		all = slices.DeleteFunc(all, func(tenant tenants.Tenant) bool { return tenant.ID != only })
		if len(all) == 0 {
			return fault.BadInput.Errorf("there is no tenant with the id %s", only)
		}
	}

	routes := service.Routes()
	publisher := broker.NewAddressedPublisher(c.BrokerURL, facts.ServicesExchange, routes)
	defer publisher.Close()
	for _, tenant := range all {
		messages, err := c.currentOf(ctx, tenant.ID, routes)
		if err != nil {
			return err
		}
		for batch := range slices.Chunk(messages, broker.MaxBatch) {
			if err := publisher.Publish(ctx, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c Configurer) currentOf(ctx context.Context, tenant uuid.UUID, routes broker.Outside) ([]broker.Message, error) {
	current, err := postgres.Get(ctx, c.DB, tenant, func(tx *postgres.Tx) ([]broker.Fact, error) {
		return versioned.Current(ctx, tx)
	})
	if err != nil {
		return nil, err
	}
	var messages []broker.Message
	for _, fact := range current {
		if !slices.ContainsFunc(routes.Subscriptions, func(s broker.Subscription) bool { return s.Type == fact.Type }) {
			continue
		}
		message, err := fact.Encode(facts.Institutional, tenant)
		if err != nil {
			return nil, err
		}
		messages = append(messages, message)
	}
	return messages, nil
}
