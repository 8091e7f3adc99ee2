// Package connectors holds each tenant's accounts in outside systems. Begin with [Editor]. It checks an operator's
// input against the vendor's description (values.go), and seals the secrets to the connectors service, so that this
// service cannot show them again.
package connectors

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/shared/connectorspec"
	"cortex/internal/shared/sealing"
)

// destinationPermissions are what a destination needs in order to read what it delivers.
var destinationPermissions = []string{"leads.contacts.reveal", "leads.list.read"}

// Connector is one account.
type Connector struct {
	versioned.Record
	facts.Connector

	ClientSecretHash []byte `bun:",nullzero"`
	// GeneratedSecret is set only when Cortex has just made one. It is never stored in clear.
	GeneratedSecret string `bun:"-"`
}

// Fact implements [versioned.Entity].
func (c *Connector) Fact() broker.Fact { return facts.ConnectorConfig.At(c.Stamp(), c.Connector) }

// Input is a connector as an operator typed it. A secret that is left out stays as it is.
type Input struct {
	Name     string
	Enabled  bool
	Settings map[string]string
	Secrets  map[string]string
}

// Editor changes connectors.
type Editor struct {
	versioned.Editor

	Specs  connectorspec.List
	Sealer tink.HybridEncrypt
}

// Add makes a connector.
func (e Editor) Add(ctx context.Context, kind facts.ConnectorKind, input Input) (*Connector, error) {
	connector := &Connector{
		Record:    versioned.Record{ID: ids.New()},
		Connector: facts.Connector{Kind: kind, Sealed: map[string][]byte{}},
	}
	if err := e.apply(connector, input); err != nil {
		return nil, err
	}
	return connector, e.Create(ctx, connector)
}

// Change updates a connector.
func (e Editor) Change(ctx context.Context, id uuid.UUID, version int, input Input) (*Connector, error) {
	connector := &Connector{}
	return connector, e.Update(ctx, connector, id, version, func() error { return e.apply(connector, input) })
}

// Remove deletes a connector, with its secrets.
func (e Editor) Remove(ctx context.Context, id uuid.UUID, version int) (*Connector, error) {
	connector := &Connector{}
	return connector, e.Update(ctx, connector, id, version, func() error {
		connector.DeletedAt = time.Now()
		connector.Enabled = false
		connector.Sealed = map[string][]byte{}
		connector.ClientSecretHash = nil
		return nil
	})
}

func (e Editor) apply(connector *Connector, input Input) error {
	spec, isKnown := e.Specs.Find(connector.Kind)
	if !isKnown {
		return fault.BadInput.Errorf("this release has no connector of the kind %s", connector.Kind)
	}
	if spec.IsDestination {
		if err := e.requireDestinationPermissions(); err != nil {
			return err
		}
	}
	name, err := versioned.Name("the connector's name", input.Name)
	if err != nil {
		return err
	}
	parsed, err := parseValues(spec.Description, input, connector.Connector)
	if err != nil {
		return err
	}

	connector.Name = name
	connector.Enabled = input.Enabled
	connector.Settings = parsed.settings
	connector.GeneratedSecret = parsed.generated
	if len(parsed.secrets) == 0 {
		return nil
	}
	// A destination signs in with a new secret whenever one of its others changes.
	if spec.IsDestination {
		clientSecret := ids.NewSecret("cs_")
		parsed.secrets[facts.ClientSecret] = clientSecret
		connector.ClientSecretHash = ids.HashSecret(clientSecret)
	}
	keepFormerSecrets(connector.Sealed, spec.Secrets, parsed.secrets)
	return e.seal(connector, parsed.secrets)
}

// requireDestinationPermissions keeps an operator from sending out what they could not read themselves.
func (e Editor) requireDestinationPermissions() error {
	for _, permission := range destinationPermissions {
		if err := e.Author.Require(permission); err != nil {
			return err
		}
	}
	return nil
}

func (e Editor) seal(connector *Connector, secrets map[string]string) error {
	connector.SecretsSetAt = time.Now()
	for name, secret := range secrets {
		sealed, err := e.Sealer.Encrypt([]byte(secret), sealing.SecretContext(e.Tenant, connector.ID, name))
		if err != nil {
			return fmt.Errorf("seal %s: %w", name, err)
		}
		connector.Sealed[name] = sealed
	}
	return nil
}

// Caller signs a destination in as a service account of its own, so the access log says where each person's data went.
func Caller(ctx context.Context, db *postgres.DB, clientID, secret string) (token.Caller, error) {
	id, _ := uuid.Parse(clientID) // A malformed id is an unknown one.
	var connector Connector
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&connector).
			Where("id = ? AND client_secret_hash = ? AND enabled", id, ids.HashSecret(secret)).
			Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return token.Caller{}, fault.Unauthenticated.Errorf("wrong client id or secret")
	}
	if err != nil {
		return token.Caller{}, fmt.Errorf("find the connector that signs in: %w", err)
	}
	return token.Caller{
		ID:           connector.ID,
		Name:         connector.Name + " (connector)",
		Tenant:       connector.TenantID,
		Permissions:  destinationPermissions,
		RevealBudget: token.NoBudget,
	}, nil
}
