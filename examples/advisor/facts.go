package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"
	amqp "github.com/rabbitmq/amqp091-go"
)

// Cortex has declared both. The service may not declare anything.
const (
	queue    = "service." + name
	exchange = "service." + name
)

// fact has the members that the service reads, of each type that it subscribes to.
type fact struct {
	Type     string `json:"type"`
	TenantID string `json:"tenantid"`
	Data     struct {
		PersonID  string   `json:"person_id"`
		OtherID   string   `json:"other_id"`
		PersonIDs []string `json:"person_ids"`
		ErasureID string   `json:"erasure_id"`
		BatchID   string   `json:"batch_id"`
	} `json:"data"`
}

// consumeForever starts again after any failure. The broker then delivers the fact that was in hand once more.
func (a *advisor) consumeForever(ctx context.Context) {
	for ctx.Err() == nil {
		slog.WarnContext(ctx, "will connect again", "error", a.consume(ctx))
		time.Sleep(5 * time.Second)
	}
}

func (a *advisor) consume(ctx context.Context) error {
	connection, err := amqp.Dial(a.AMQPURL)
	if err != nil {
		return fmt.Errorf("connect to the broker: %w", err)
	}
	defer connection.Close()
	channel, err := connection.Channel()
	if err != nil {
		return fmt.Errorf("open a channel: %w", err)
	}
	if err := errors.Join(channel.Confirm(false), channel.Qos(16, 0, false)); err != nil {
		return fmt.Errorf("set up the channel: %w", err)
	}
	deliveries, err := channel.Consume(queue, "", false, false, false, false, nil)
	if err != nil {
		return fmt.Errorf("subscribe: %w", err)
	}

	reader := a.newReader(ctx)
	for delivery := range deliveries {
		var received fact
		if err := json.Unmarshal(delivery.Body, &received); err != nil {
			return fmt.Errorf("read a fact: %w", err)
		}
		if err := a.apply(ctx, channel, reader, received); err != nil {
			return fmt.Errorf("apply %s: %w", received.Type, err)
		}
		if err := delivery.Ack(false); err != nil {
			return fmt.Errorf("acknowledge a fact: %w", err)
		}
	}
	return errors.New("the broker closed the connection")
}

func (a *advisor) apply(ctx context.Context, channel *amqp.Channel, reader reader, received fact) error {
	data := received.Data
	switch {
	case received.Type == "identity.person.erased": // Every tenant's erasures wait for a report.
		return publish(ctx, channel, received.TenantID, "service.erasure.reported", map[string]any{
			"erasure_id": data.ErasureID,
			"batch_id":   data.BatchID,
			"rows":       map[string]int{"offers": a.erase(received.TenantID, data.PersonIDs)},
		})
	case received.TenantID != a.TenantID:
		return nil
	case received.Type == "tracking.submission.identified":
		if err := a.refresh(ctx, reader, data.PersonID); err != nil {
			return err
		}
		presence := map[string]any{"person_id": data.PersonID}
		return publish(ctx, channel, a.TenantID, "service.presence.recorded", presence)
	case received.Type == "identity.person.merged" || received.Type == "identity.person.unmerged":
		return errors.Join(a.refresh(ctx, reader, data.OtherID), a.refresh(ctx, reader, data.PersonID))
	default:
		return nil
	}
}

// refresh makes the offer of whomever an id stands for now. So a fact may come twice, or after the person's erasure.
func (a *advisor) refresh(ctx context.Context, reader reader, personID string) error {
	survivorID, made, err := reader.makeOffer(ctx, personID)
	if err != nil {
		return err
	}
	a.offers.Delete(personKey{tenantID: a.TenantID, personID: personID})
	if made != nil {
		a.offers.Store(personKey{tenantID: a.TenantID, personID: survivorID}, made)
	}
	return nil
}

func (a *advisor) erase(tenantID string, personIDs []string) (deleted int) {
	for _, personID := range personIDs {
		if _, had := a.offers.LoadAndDelete(personKey{tenantID: tenantID, personID: personID}); had {
			deleted++
		}
	}
	return deleted
}

// publish returns once the broker has the fact on disk.
func publish(ctx context.Context, channel *amqp.Channel, tenantID, factType string, data map[string]any) error {
	body, err := json.Marshal(map[string]any{
		"specversion": "1.0",
		"id":          uuid.New(),
		"source":      "/" + name,
		"type":        factType,
		"time":        time.Now(),
		"tenantid":    tenantID,
		"data":        data,
	})
	if err != nil {
		return fmt.Errorf("encode %s: %w", factType, err)
	}
	message := amqp.Publishing{ContentType: "application/cloudevents+json", DeliveryMode: amqp.Persistent, Body: body}
	confirmation, err := channel.PublishWithDeferredConfirmWithContext(ctx, exchange, factType, false, false, message)
	if err != nil {
		return fmt.Errorf("publish %s: %w", factType, err)
	}
	if !confirmation.Wait() {
		return fmt.Errorf("the broker refused %s", factType)
	}
	return nil
}
