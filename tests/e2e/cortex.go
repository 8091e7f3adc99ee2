// Package e2e runs the whole system inside a test, on real PostgreSQL and
// RabbitMQ, and drives it as visitors, operators and programs do.
package e2e

import (
	"fmt"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/demo"
	"cortex/internal/devstack"
	"cortex/internal/devstack/teststack"
	"cortex/internal/institutional/versioned"
)

// Cortex is a running system with two tenants. It acts in the first, unless told [Cortex.Other].
type Cortex struct {
	*Tenant

	Other    *Tenant
	System   demo.System
	Settings app.Settings
	// Log is nil on the shared system.
	Log *teststack.Log

	t       testing.TB
	shared  bool
	running map[string]*app.Process
	pools   sync.Map
}

// Tenant is one institution of a running system.
type Tenant struct {
	demo.Tenant

	// Admin has every permission; Viewer, only leads.list.read; Client is a service account that may also reveal.
	Admin, Viewer, Client *Client

	cortex *Cortex
	t      testing.TB
}

func (c *Cortex) seed(stack devstack.Endpoints) *Cortex {
	c.t.Helper()
	var err error
	c.System, err = demo.Describe(c.Settings, stack)
	require.NoError(c.t, err)
	require.NoError(c.t, admin.Configure(c.t.Context(), c.Settings, func(store versioned.Store) error {
		if c.System.Tenants, err = demo.Seed(c.t.Context(), store, "+"+teststack.Unique()); err != nil {
			return err
		}
		for i := range c.System.Tenants {
			if err := c.System.Tenants[i].Place(
				c.t.Context(),
				store,
				c.System.Edge,
				fmt.Sprintf("https://site%d.example", i),
			); err != nil {
				return err
			}
		}
		return nil
	}))
	c.Tenant, c.Other = c.open(c.System.Tenants[0]), c.open(c.System.Tenants[1])
	return c
}

func (c *Cortex) open(seeded demo.Tenant) *Tenant {
	c.t.Helper()
	require.NoError(c.t, seeded.AwaitEdge(c.t.Context(), c.Settings))
	return &Tenant{
		Tenant: seeded,
		cortex: c,
		t:      c.t,
		Admin: SignIn(
			c.t,
			c.System.Gateway,
			seeded.Admin,
		),
		Viewer: SignIn(c.t, c.System.Gateway, seeded.Viewer),
		Client: c.Program(seeded.Client),
	}
}

// Start runs a service that is not running.
func (c *Cortex) Start(name string) {
	c.t.Helper()
	process, err := app.Start(c.t.Context(), c.Settings, c.Log.Logger, name)
	require.NoError(c.t, err)
	c.running[name] = process
}

// Stop shuts a service down as SIGTERM would, and leaves nobody connected to its database.
func (c *Cortex) Stop(name string) {
	c.t.Helper()
	require.False(c.t, c.shared, "use StartOwn to stop a service")
	if process := c.running[name]; process != nil {
		delete(c.running, name)
		require.NoError(c.t, process.Stop())
	}
	if pool, ok := c.pools.LoadAndDelete(name); ok {
		pool.(*pgxpool.Pool).Close()
	}
}

// Replicate runs one more replica of some services, and returns the settings that say where it listens.
func (c *Cortex) Replicate(names ...string) app.Settings {
	c.t.Helper()
	replica := c.Settings.On(FreePorts(c.t))
	process, err := app.Start(c.t.Context(), replica, c.Log.Logger, names...)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { require.NoError(c.t, process.Stop()) })
	return replica
}
