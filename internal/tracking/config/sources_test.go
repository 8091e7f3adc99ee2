package config

import (
	"fmt"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/configcopy"
)

// storeKey writes a property and its write key as another replica would, so that no [Sources] is told.
func storeKey(t *testing.T, db *postgres.DB) (key string, tenant uuid.UUID) {
	t.Helper()
	key, tenant = ids.NewSecret("wk_"), uuid.New()
	site := &property{Row: configcopy.Row{ID: uuid.New(), TenantID: tenant}, BrowserPurchase: facts.PurchaseOn}
	site.Origins, site.Tools = []string{}, []string{}
	row := &ingestKey{
		Row:        configcopy.Row{ID: uuid.New(), TenantID: tenant},
		PropertyID: site.ID,
		Kind:       facts.WriteKey,
		Hash:       ids.HashSecret(key),
	}
	for _, model := range []any{site, row} {
		require.NoError(t, db.InTenant(t.Context(), tenant, func(tx *postgres.Tx) error {
			_, err := tx.NewInsert().Model(model).Exec(t.Context())
			return err
		}))
	}
	return key, tenant
}

func TestUnknownKeysShareOneConnectionAndHideNoNewKey(t *testing.T) {
	t.Parallel()
	db := teststack.Open(t, facts.Tracking)
	sources := NewSources(db)
	var guesses errgroup.Group
	for range 200 {
		guesses.Go(func() error {
			_, err := sources.Find(t.Context(), facts.WriteKey, ids.NewSecret("wk_"))
			if fault.KindOf(err) != fault.Unauthenticated {
				return fmt.Errorf("a guess got %w", err)
			}
			return nil
		})
	}
	require.NoError(t, guesses.Wait())

	var connections int
	require.NoError(t, db.InTenant(t.Context(), uuid.New(), func(tx *postgres.Tx) error {
		return tx.NewRaw(`
			SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND usename = session_user`).Scan(t.Context(), &connections)
	}))
	require.Equal(t, 1, connections)

	key, tenant := storeKey(t, db)
	source, err := sources.Find(t.Context(), facts.WriteKey, key)
	require.NoError(t, err)
	require.Equal(t, tenant, source.Tenant)
}

func TestAKnownKeyIsStillFoundWhenItCannotBeReloadedInTime(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), teststack.Database(t, facts.Tracking)
	db, err := postgres.Open(ctx, url+"&pool_max_conns=1", facts.Tracking)
	require.NoError(t, err)
	t.Cleanup(db.Close)
	key, tenant := storeKey(t, db)
	sources := NewSources(db)
	_, err = sources.Find(ctx, facts.WriteKey, key)
	require.NoError(t, err)
	sources.changes.Add(1) // as a fact does

	require.NoError(t, db.InTenant(ctx, tenant, func(*postgres.Tx) error { // this holds the only connection
		source, err := sources.Find(ctx, facts.WriteKey, key)
		require.NoError(t, err)
		require.Equal(t, tenant, source.Tenant)
		return nil
	}))
}
