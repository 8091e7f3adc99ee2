package accounts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/platform/postgres"
	"cortex/internal/shared/sealing"
)

// stateRow is one value that a connector's vendor has saved.
type stateRow struct {
	bun.BaseModel `bun:"connector_states"`

	TenantID    uuid.UUID `bun:",pk"`
	ConnectorID uuid.UUID `bun:",pk"`
	Name        string    `bun:",pk"`
	Sealed      []byte
}

// boundTo is the context of the row's encryption, so its value opens under no other tenant, connector or name.
// The prefix sets it apart from a secret of the same name.
func (r stateRow) boundTo() []byte {
	return sealing.SecretContext(r.TenantID, r.ConnectorID, "state/"+r.Name)
}

// state implements [connector.State] for one connector.
type state struct {
	store       Store
	tenant      uuid.UUID
	connectorID uuid.UUID
}

func (s state) Load(ctx context.Context, name string) (string, error) {
	row := stateRow{TenantID: s.tenant, ConnectorID: s.connectorID, Name: name}
	err := s.store.DB.InTenant(ctx, s.tenant, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&row).WherePK().Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("load %s of connector %s: %w", name, s.connectorID, err)
	}
	value, err := s.store.Opener.Decrypt(row.Sealed, row.boundTo())
	if err != nil {
		return "", fmt.Errorf("open %s of connector %s: %w", name, s.connectorID, err)
	}
	return string(value), nil
}

// upsertState saves nothing for a deleted connector. Its lock makes a deletion at the same moment wait, and so find
// the new row.
const upsertState = `
	INSERT INTO connector_states (tenant_id, connector_id, name, sealed)
	SELECT tenant_id, id, ?name, ?sealed
	FROM replicas
	WHERE id = ?connector_id AND deleted_at IS NULL
	FOR SHARE
	ON CONFLICT (tenant_id, connector_id, name) DO UPDATE SET sealed = excluded.sealed`

func (s state) Save(ctx context.Context, name, value string) error {
	row := stateRow{TenantID: s.tenant, ConnectorID: s.connectorID, Name: name}
	sealed, err := s.store.Sealer.Encrypt([]byte(value), row.boundTo())
	if err != nil {
		return fmt.Errorf("seal %s of connector %s: %w", name, s.connectorID, err)
	}
	args := postgres.Args{"connector_id": s.connectorID, "name": name, "sealed": sealed}
	err = s.store.DB.InTenant(ctx, s.tenant, func(tx *postgres.Tx) error {
		_, err := tx.ExecContext(ctx, upsertState, args)
		return err
	})
	if err != nil {
		return fmt.Errorf("save %s of connector %s: %w", name, s.connectorID, err)
	}
	return nil
}

// maintainState runs whenever one of a tenant's connectors changes. It deletes the state of deleted connectors, and
// seals the rest to the current key. So entering the secrets again after a rotation moves the state too.
func (s Store) maintainState(ctx context.Context, tx *postgres.Tx) error {
	// Two of these would otherwise lock the same rows in different orders.
	if err := tx.Lock(ctx, "connector states"); err != nil {
		return fmt.Errorf("lock the connectors' state: %w", err)
	}
	_, err := tx.ExecContext(ctx, `
		DELETE FROM connector_states
		WHERE connector_id IN (SELECT id FROM replicas WHERE deleted_at IS NOT NULL)`)
	if err != nil {
		return fmt.Errorf("delete the state of deleted connectors: %w", err)
	}

	var rows []stateRow
	if err := tx.NewSelect().Model(&rows).For("UPDATE").Scan(ctx); err != nil {
		return fmt.Errorf("load the connectors' state: %w", err)
	}
	for _, row := range rows {
		if err := s.reseal(ctx, tx, row); err != nil {
			return fmt.Errorf("seal %s of connector %s again: %w", row.Name, row.ConnectorID, err)
		}
	}
	return nil
}

// reseal leaves alone a value that no key in use can open, so that it holds up no change of settings.
// Loading that value reports the error, and it can be read again once its key is restored.
func (s Store) reseal(ctx context.Context, tx *postgres.Tx, row stateRow) error {
	value, err := s.Opener.Decrypt(row.Sealed, row.boundTo())
	if err != nil {
		return nil //nolint:nilerr // the comment above says why
	}
	row.Sealed, err = s.Sealer.Encrypt(value, row.boundTo())
	if err != nil {
		return err
	}
	_, err = tx.NewUpdate().Model(&row).WherePK().Exec(ctx)
	return err
}
