package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cortex/internal/facts"
	"cortex/tests/bench/rig"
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
	// hooks are the paths of the webhooks of the tenant's connectors.
	hooks map[facts.ConnectorKind]string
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
		o := &operator{Client: client, random: source(r.seed, "operator", i), ledger: r.ledger}
		if err := r.connect(ctx, o); err != nil {
			return err
		}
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

// connect makes the tenant's connectors, and waits until the connectors service has them.
func (r *run) connect(ctx context.Context, o *operator) error {
	pair := func(key, value string) rig.Object { return rig.Object{"key": key, "value": value} }
	secret := func(key string) rig.Object { return pair(key, connectorSecrets[key]) }
	inputs := map[facts.ConnectorKind]rig.Object{
		"whatsapp": {"name": "WhatsApp", "secrets": []rig.Object{secret("app_secret"), secret("verify_token")}},
		"hotmart":  {"name": "Hotmart", "secrets": []rig.Object{secret("hottok")}},
		"crm": {
			"name":     "CRM",
			"settings": []rig.Object{pair("url", r.crm.server.URL), pair("system", "crm")},
			"secrets":  []rig.Object{pair("signing_secret", crmSecret)},
		},
	}
	o.hooks = map[facts.ConnectorKind]string{}
	for kind, input := range inputs {
		made, err := o.query(ctx, `mutation($kind: ConnectorKind!, $input: ConnectorInput!) {
			it: createConnector(kind: $kind, input: $input) { id }
		}`, rig.Object{"kind": strings.ToUpper(string(kind)), "input": input})
		if err != nil {
			return fmt.Errorf("make the %s connector: %w", kind, err)
		}
		o.hooks[kind] = fmt.Sprintf("/hooks/%s/%s", kind, made.Get("it.id"))
	}
	return persist(ctx, "the connectors' settings", func() error { return r.staleCopies(ctx) })
}

// query gives up on an operation that a fault has left unanswered.
func (o *operator) query(ctx context.Context, operation string, variables rig.Object) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	return o.Query(ctx, operation, variables)
}

type edit int

const (
	addProperty edit = iota
	renameProperty
	addEntry
	removeEntry
	edits
)

// tryChange makes some change of configuration. One that fails may or may not have been made, and the copies must agree
// either way.
func (o *operator) tryChange(ctx context.Context, n int) error {
	_ = o.change(ctx, edit(o.random.IntN(int(edits))), fmt.Sprint("change_", n))
	return nil
}

func (o *operator) change(ctx context.Context, e edit, name string) error {
	now, err := o.query(ctx, `{ properties { id version origins } catalogEntries { id version } }`, nil)
	if err != nil {
		return err
	}

	var mutation string
	switch properties, entries := now.Get("properties").Array(), now.Get("catalogEntries").Array(); {
	case e == addProperty && len(properties) < maxProperties:
		mutation = fmt.Sprintf(`createProperty(input: {name: %q, origins: []})`, name)
	case e == addProperty, e == renameProperty:
		p := properties[o.random.IntN(len(properties))]
		mutation = fmt.Sprintf(
			`updateProperty(id: %q, version: %s, input: {name: %q, origins: %s})`,
			p.Get("id"),
			p.Get("version"),
			name,
			p.Get("origins"),
		)
	case e == removeEntry && len(entries) > 0:
		entry := entries[o.random.IntN(len(entries))]
		mutation = fmt.Sprintf(`removeCatalogEntry(id: %q, version: %s)`, entry.Get("id"), entry.Get("version"))
	default:
		mutation = fmt.Sprintf(`addCatalogEntry(catalog: EVENT_TYPE, key: %q, label: "Step")`, name)
	}
	changed, err := o.query(ctx, `mutation { it: `+mutation+` { id version } }`, nil)
	if err == nil {
		o.ledger.change(changed.Get("it.id").String(), changed.Get("it.version").Int())
	}
	return err
}

// submissions asks again if it must, since a subgraph may not yet have noticed which of its connections are dead.
func (o *operator) submissions(ctx context.Context) (all []gjson.Result, err error) {
	err = persist(ctx, "the graph to list the forms", func() (err error) {
		all, err = o.List(
			ctx,
			"submissions",
			"id sourceRef crmStage lead { birthSource } person { id displayName status }",
		)
		return err
	})
	return all, err
}
