// Package connectors holds each tenant's accounts in outside systems. Their
// secrets are sealed to the connectors service, so this one cannot show them again.
package connectors

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"errors"
	"maps"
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
	"cortex/internal/shared/sealing"
)

// destinationPermissions are what a destination needs in order to read what it delivers.
var destinationPermissions = []string{"leads.contacts.reveal", "leads.list.read"}

// Connector is one account.
type Connector struct {
	versioned.Record
	facts.Connector

	ClientSecretHash []byte `bun:",nullzero"`
	// SigningSecret is set only when it has just been made. It is never stored in clear.
	SigningSecret string `bun:"-"`
}

// Fact implements [versioned.Entity].
func (c *Connector) Fact() broker.Fact { return facts.ConnectorConfig.At(c.Stamp(), c.Connector) }

// Input is a connector as an operator typed it. A secret that is left out stays as it is.
type Input struct {
	Name              string
	Enabled           bool
	Settings, Secrets map[string]string
}

// Editor changes connectors.
type Editor struct {
	versioned.Editor

	Sealer tink.HybridEncrypt
}

// Add makes a connector.
func (e Editor) Add(ctx context.Context, kind facts.ConnectorKind, input Input) (*Connector, error) {
	c := &Connector{
		Record:    versioned.Record{ID: ids.New()},
		Connector: facts.Connector{Kind: kind, Sealed: map[string][]byte{}},
	}
	if err := e.set(c, input); err != nil {
		return nil, err
	}
	return c, e.Create(ctx, c)
}

// Change updates a connector.
func (e Editor) Change(ctx context.Context, id uuid.UUID, version int, input Input) (*Connector, error) {
	c := &Connector{}
	return c, e.Update(ctx, c, id, version, func() error { return e.set(c, input) })
}

// Remove deletes a connector, with its secrets.
func (e Editor) Remove(ctx context.Context, id uuid.UUID, version int) (*Connector, error) {
	c := &Connector{}
	return c, e.Update(ctx, c, id, version, func() error {
		c.DeletedAt, c.Enabled, c.Sealed, c.ClientSecretHash = time.Now(), false, map[string][]byte{}, nil
		return nil
	})
}

func (e Editor) set(c *Connector, input Input) (err error) {
	if c.Kind.IsDestination() { // nobody gives a destination what they could not read themselves
		for _, permission := range destinationPermissions {
			if err := e.Author.Require(permission); err != nil {
				return err
			}
		}
	}
	if c.Name, err = versioned.Name("the connector's name", input.Name); err != nil {
		return err
	}
	form, shownAddress := formOf(c.Kind), c.Settings[facts.Address]
	if c.Settings, err = form.parseSettings(input.Settings); err != nil {
		return err
	}
	c.Enabled = input.Enabled

	secrets := trimmed(input.Secrets)
	if typed, given := secrets[facts.SigningSecret]; c.Kind == facts.CRM && typed == "" &&
		(given || len(c.Sealed) == 0) {
		key := make([]byte, 32)
		rand.Read(key)
		c.SigningSecret = "whsec_" + base64.StdEncoding.EncodeToString(key)
		secrets[facts.SigningSecret] = c.SigningSecret
	}
	if err := form.checkSecrets(secrets, c.Sealed); err != nil {
		return err
	}
	if c.Kind == facts.CRM {
		if c.Settings[facts.Address], secrets[facts.Address], err = splitAddress(
			c.Settings[facts.Address],
			shownAddress,
		); err != nil {
			return err
		}
	}
	return e.seal(c, secrets)
}

// seal replaces the secrets that have a value. A destination then signs in with a new one too.
func (e Editor) seal(c *Connector, secrets map[string]string) (err error) {
	if maps.DeleteFunc(secrets, func(_, secret string) bool { return secret == "" }); len(secrets) == 0 {
		return nil
	}
	if c.Kind.IsDestination() {
		secrets[facts.ClientSecret] = ids.NewSecret("cs_")
		c.ClientSecretHash = ids.HashSecret(secrets[facts.ClientSecret])
	}
	c.SecretsSetAt = time.Now()
	for name, secret := range secrets {
		if c.Sealed[name], err = e.Sealer.Encrypt(
			[]byte(secret),
			sealing.SecretContext(e.Tenant, c.ID, name),
		); err != nil {
			return err
		}
	}
	return nil
}

// Caller signs a destination in as a service account of its own, so the access log says where each person's data went.
func Caller(ctx context.Context, db *postgres.DB, clientID, secret string) (token.Caller, error) {
	id, _ := uuid.Parse(clientID) // a malformed id is an unknown one
	var c Connector
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().
			Model(&c).
			Where("id = ? AND client_secret_hash = ? AND enabled", id, ids.HashSecret(secret)).
			Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = fault.Unauthenticated.Errorf("wrong client id or secret")
	}
	return token.Caller{
		ID:           c.ID,
		Name:         c.Name + " (connector)",
		Tenant:       c.TenantID,
		Permissions:  destinationPermissions,
		RevealBudget: token.NoBudget,
	}, err
}
