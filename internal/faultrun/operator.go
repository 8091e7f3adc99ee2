package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/bench/rig"
	"cortex/internal/platform/worker"
)

const (
	changeInterval = 400 * time.Millisecond
	changeTimeout  = 30 * time.Second
	maxProperties  = 20
)

// operator is a tenant's administrator, at the gateway of one side.
type operator struct {
	*rig.Client

	random *rand.Rand
	ledger *ledger
}

// signIn gives each tenant an operator, on a side each.
func (r *run) signIn(ctx context.Context) error {
	for i := range r.Tenants {
		system := r.System
		system.Gateway, system.Tenants = r.sides[i%replicas].settings.PanelAddress(), r.Tenants[i:]
		client, err := rig.SignIn(ctx, system)
		if err != nil {
			return err
		}
		o := operator{Client: client, random: source(r.seed, "operator", i), ledger: r.ledger}
		// A failure is excused later on, so each kind of change must first be seen to work.
		for e := range edits {
			if err := o.change(ctx, e, fmt.Sprint("first_", e)); err != nil {
				return err
			}
		}
		r.operators = append(r.operators, o)
	}
	return nil
}

type edit int

const (
	addProperty edit = iota
	renameProperty
	addEntry
	removeEntry
	edits
)

// work keeps changing the configuration. A change that fails may or may not have been made, and the copies must agree either way.
func (o operator) work(ctx context.Context, over *atomic.Bool) {
	for n := 0; !over.Load() && worker.Sleep(ctx, changeInterval); n++ {
		_ = o.change(ctx, edit(o.random.IntN(int(edits))), fmt.Sprint("change_", n))
	}
}

func (o operator) change(ctx context.Context, e edit, name string) error {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	now, err := o.Query(ctx, `{ properties { id version origins } catalogEntries { id version } }`, nil)
	if err != nil {
		return err
	}

	var mutation string
	switch properties, entries := now.Get("properties").Array(), now.Get("catalogEntries").Array(); {
	case e == addProperty && len(properties) < maxProperties:
		mutation = fmt.Sprintf(`createProperty(input: {name: %q, origins: []})`, name)
	case e == addProperty, e == renameProperty:
		p := properties[o.random.IntN(len(properties))]
		mutation = fmt.Sprintf(`updateProperty(id: %q, version: %s, input: {name: %q, origins: %s})`, p.Get("id"), p.Get("version"), name, p.Get("origins"))
	case e == removeEntry && len(entries) > 0:
		entry := entries[o.random.IntN(len(entries))]
		mutation = fmt.Sprintf(`removeCatalogEntry(id: %q, version: %s)`, entry.Get("id"), entry.Get("version"))
	default:
		mutation = fmt.Sprintf(`addCatalogEntry(catalog: EVENT_TYPE, key: %q, label: "Step")`, name)
	}
	changed, err := o.Query(ctx, `mutation { it: `+mutation+` { id version } }`, nil)
	if err == nil {
		o.ledger.change(changed.Get("it.id").String(), changed.Get("it.version").Int())
	}
	return err
}

// submissions asks again if it must, since a subgraph may not yet have noticed which of its connections are dead.
func (o operator) submissions(ctx context.Context) (all []gjson.Result, err error) {
	err = persist(ctx, "the graph to list the forms", func() (err error) {
		all, err = o.List(ctx, "submissions", "id sourceRef person { id displayName }")
		return err
	})
	return all, err
}
