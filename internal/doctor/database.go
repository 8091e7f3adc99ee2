package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"cortex/internal/admin"
	"cortex/internal/facts"
	"cortex/internal/platform/inbox"
	"cortex/internal/platform/outbox"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/partitions"
)

// Longer waits than these are reported, as they are by the alert rules.
const (
	outboxPatience = time.Minute
	inboxPatience  = 5 * time.Minute
)

func (e exam) database(ctx context.Context, service string) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	subject := service + " database"
	err := admin.WithDatabase(ctx, e.settings, service, func(db *postgres.DB) error {
		e.say(OK, subject, "connected, with every migration")
		if err := checkDurability(ctx, db); err != nil {
			e.say(Warning, subject, "%v", err)
		}
		e.verdict(Failure, service+" outbox", checkOutbox(ctx, db), "keeping up")
		if service == facts.Tracking {
			e.verdict(Failure, "tracking partitions", checkPartitions(ctx, db), "all there")
		}
		if slices.Contains(admin.InboxServices, service) {
			e.verdict(Failure, service+" inbox", checkInbox(ctx, db), "keeping up")
		}
		return nil
	})
	if err != nil {
		e.say(Failure, subject, "%v", err)
	}
}

func checkDurability(ctx context.Context, db *postgres.DB) error {
	return db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		var off []string
		err := tx.NewRaw(`SELECT name FROM pg_settings WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off' ORDER BY name`).
			Scan(ctx, &off)
		if len(off) > 0 {
			return fmt.Errorf(
				"a power cut can lose acknowledged leads: turn on %s in postgresql.conf",
				strings.Join(off, " and "),
			)
		}
		return err
	})
}

func checkOutbox(ctx context.Context, db *postgres.DB) error {
	lag, err := outbox.Lag(ctx, db)
	if lag > outboxPatience {
		return fmt.Errorf(
			"a fact has waited %s: see that the service is running, and reaches the broker",
			lag.Round(time.Second),
		)
	}
	return err
}

func checkPartitions(ctx context.Context, db *postgres.DB) error {
	missing, err := partitions.Missing(ctx, db, time.Now())
	if len(missing) > 0 {
		return fmt.Errorf("missing %s: start or restart tracking, which makes them", strings.Join(missing, ", "))
	}
	return err
}

func checkInbox(ctx context.Context, db *postgres.DB) error {
	switch backlog, err := inbox.Measure(ctx, db); {
	case backlog.Retained > 0:
		return fmt.Errorf("submissions that got no answer in a day: %d. See cortex inbox list", backlog.Retained)
	case backlog.OldestLive > inboxPatience:
		return fmt.Errorf(
			"a submission has waited %s: see that every service is running, and cortex inbox list",
			backlog.OldestLive.Round(time.Second),
		)
	default:
		return err
	}
}
