package admin

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/app"
	"cortex/internal/connectors/intake"
	"cortex/internal/facts"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/postgres"
)

// InboxServices are those that acknowledge leads, and so have an inbox.
var InboxServices = []string{facts.Tracking, facts.Connectors}

// InboxEntry is an unanswered row, and the service that holds it.
type InboxEntry struct {
	inbox.Entry
	Service string
}

// ListInboxes counts the unanswered rows of every inbox, and lists up to limit of each.
func ListInboxes(ctx context.Context, settings app.Settings, limit int64) (inbox.Backlog, []InboxEntry, error) {
	var (
		total  inbox.Backlog
		listed []InboxEntry
	)
	err := withEachInbox(ctx, settings, func(service string, db *postgres.DB) error {
		backlog, err := inbox.Measure(ctx, db)
		if err != nil {
			return err
		}
		total.Live += backlog.Live
		total.Imported += backlog.Imported
		total.Retained += backlog.Retained
		total.OldestLive = max(total.OldestLive, backlog.OldestLive)

		entries, err := inbox.List(ctx, db, limit)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			listed = append(listed, InboxEntry{Entry: entry, Service: service})
		}
		return nil
	})
	return total, listed, err
}

// RetryInboxes is [inbox.Retry] for every inbox.
func RetryInboxes(ctx context.Context, settings app.Settings, references []uuid.UUID) (found []uuid.UUID, err error) {
	err = withEachInbox(ctx, settings, func(_ string, db *postgres.DB) error {
		retried, err := inbox.Retry(ctx, db, references...)
		if err != nil {
			return err
		}
		found = append(found, retried...)
		return nil
	})
	return found, err
}

// DiscardFromInbox is [intake.Discard]. Tracking's inbox holds only leads, so nothing is ever discarded from it.
func DiscardFromInbox(
	ctx context.Context,
	settings app.Settings,
	references []uuid.UUID,
) (found []uuid.UUID, err error) {
	err = WithDatabase(ctx, settings, facts.Connectors, func(db *postgres.DB) error {
		found, err = intake.Discard(ctx, db, references)
		return err
	})
	if err != nil {
		return found, fmt.Errorf("the inbox of %s: %w", facts.Connectors, err)
	}
	return found, nil
}

// withEachInbox leaves out a service whose database URL is not set here, since it may run on another machine.
func withEachInbox(ctx context.Context, settings app.Settings, fn func(service string, db *postgres.DB) error) error {
	opened := false
	for _, service := range InboxServices {
		if settings.Services()[service].DatabaseURL == "" {
			continue
		}
		opened = true
		err := WithDatabase(ctx, settings, service, func(db *postgres.DB) error { return fn(service, db) })
		if err != nil {
			return fmt.Errorf("the inbox of %s: %w", service, err)
		}
	}
	if !opened {
		return fmt.Errorf("set %s, %s or both",
			app.Variable(facts.Tracking, "DATABASE_URL"), app.Variable(facts.Connectors, "DATABASE_URL"))
	}
	return nil
}
