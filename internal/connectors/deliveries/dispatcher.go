package deliveries

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"cortex/internal/connectors/accounts"
	"cortex/internal/connectors/ads"
	"cortex/internal/connectors/outbound"
	"cortex/internal/connectors/people"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/worker"
)

// maxBatch keeps short the time between reading somebody's consent and sending.
const maxBatch = 25

// Config is what a [Dispatcher] works with.
type Config struct {
	Accounts accounts.Store
	Services people.Services
	Client   *outbound.Client
	Hasher   keyring.Hasher
	// Bases are the ad platforms' addresses.
	Bases map[facts.ConnectorKind]string
	Log   *slog.Logger
}

// Dispatcher sends what is due. Each destination has a goroutine of its own, so a slow one holds up no other.
// Any number of replicas may run one.
type Dispatcher struct {
	config Config
	db     *postgres.DB
	loop   *worker.Loop
	busy   sync.Map
}

// NewDispatcher returns a dispatcher that is not yet running.
func NewDispatcher(config Config) *Dispatcher {
	return &Dispatcher{config: config, db: config.Accounts.DB, loop: worker.NewLoop(time.Second)}
}

// Wake tells the dispatcher that something is due.
func (d *Dispatcher) Wake() { d.loop.Wake() }

// Run works until ctx ends.
func (d *Dispatcher) Run(ctx context.Context) {
	var draining sync.WaitGroup
	defer draining.Wait()
	d.loop.Run(ctx, d.config.Log.With("worker", "deliveries"), func(ctx context.Context) (bool, error) {
		var due []uuid.UUID
		err := d.db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
			return tx.NewRaw(`
				SELECT id FROM replicas r WHERE kind = ? AND ((config->'enabled')::boolean OR deleted_at IS NOT NULL)
					AND EXISTS (SELECT FROM deliveries WHERE connector_id = r.id AND `+isDue+`)`, facts.ConnectorConfig).Scan(ctx, &due)
		})
		for _, connector := range due {
			if _, busy := d.busy.LoadOrStore(connector, true); !busy {
				draining.Go(func() {
					defer d.busy.Delete(connector)
					if err := d.drain(ctx, connector); err != nil && ctx.Err() == nil {
						d.config.Log.ErrorContext(
							ctx,
							"deliveries not sent, will retry",
							"connector_id",
							connector,
							"error",
							err,
						)
						worker.Sleep(ctx, worker.Reconnect.Max)
					}
				})
			}
		}
		return false, err
	})
}

const isDue = `status = 'pending' AND next_attempt_at <= now() AND ` + isNotLeased + `
	AND NOT EXISTS (SELECT FROM pauses WHERE pauses.connector_id = deliveries.connector_id AND until > now())`

// destination is one connector's way of sending.
type destination interface {
	batchSize() int
	// deliver returns what became of each: nil, a [skipError], an [outbound.Error], or an error of Cortex's own.
	deliver(context.Context, []*Delivery) []error
}

// drain sends a connector's due deliveries, live ones before imported ones.
func (d *Dispatcher) drain(ctx context.Context, connector uuid.UUID) error {
	var (
		account *accounts.Account
		reader  *people.Reader
	)
	for ctx.Err() == nil {
		current, err := d.config.Accounts.Find(ctx, connector)
		if err != nil || !current.Enabled && !current.Deleted {
			return err
		}
		if account == nil || !current.SecretsSetAt.Equal(account.SecretsSetAt) {
			reader = d.config.Services.As(current)
		}
		account = current

		to := d.destination(courier{account: account, reader: reader, db: d.db, hasher: d.config.Hasher})
		claimed, err := claim(ctx, d.db, account.Tenant, connector, to.batchSize())
		if err != nil || len(claimed.deliveries) == 0 {
			return err
		}
		results := claimed.hold(ctx, to.deliver)
		if err := d.record(context.WithoutCancel(ctx), account, claimed.deliveries, results); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dispatcher) destination(from courier) destination {
	switch account := from.account; {
	case account.Deleted:
		return nowhere{}
	case account.Kind == facts.CRM:
		return crm{from, d.config.Client}
	default:
		return conversions{from, ads.New(account.Kind, ads.Account{
			Client:   d.config.Client,
			BaseURL:  d.config.Bases[account.Kind],
			Settings: account.Settings,
			Secrets:  account.Secrets,
		})}
	}
}

func (d *Dispatcher) record(ctx context.Context, account *accounts.Account, batch []*Delivery, results []error) error {
	return d.db.InTenant(ctx, account.Tenant, func(tx *postgres.Tx) (err error) {
		for i, delivery := range batch {
			pause := delivery.settle(results[i], time.Now())
			if delivery.Reason == cortexUnavailable {
				d.config.Log.WarnContext(
					ctx,
					"delivery not prepared, will retry",
					"delivery_id",
					delivery.ID,
					"error",
					results[i],
				)
			}
			err = errors.Join(err, release(ctx, tx, delivery))
			if pause > 0 {
				_, failure := tx.ExecContext(ctx, `
					INSERT INTO pauses VALUES (?, current_tenant(), ?) ON CONFLICT (connector_id) DO UPDATE SET until = greatest(pauses.until, excluded.until)`,
					account.ID, time.Now().Add(pause))
				err = errors.Join(err, failure)
			}
		}
		return err
	})
}

// nowhere is a connector that has been deleted.
type nowhere struct{}

func (nowhere) batchSize() int { return 500 }

func (nowhere) deliver(_ context.Context, batch []*Delivery) []error {
	return slices.Repeat([]error{errConnectorDeleted}, len(batch))
}
