package access

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

var errWrongClient = fault.Unauthenticated.Errorf("wrong client id or secret")

// Client is a service account's credentials.
type Client struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

// ClientCaller checks a service account's credentials, and returns what it may do right now.
func ClientCaller(ctx context.Context, db *postgres.DB, client Client) (token.Caller, error) {
	id, _ := uuid.Parse(client.ID) // A malformed id is treated as an unknown one.
	var account ServiceAccount
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&account).Where("id = ?", id).Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return token.Caller{}, errWrongClient
	}
	if err != nil {
		return token.Caller{}, fmt.Errorf("load the service account: %w", err)
	}
	if !account.acceptsSecret(client.Secret, time.Now()) {
		return token.Caller{}, errWrongClient
	}

	permissions, err := permissionsOf(ctx, db, account.TenantID, account.RoleID)
	if err != nil {
		return token.Caller{}, err
	}
	return token.Caller{
		ID:           account.ID,
		Name:         account.Name,
		Tenant:       account.TenantID,
		Permissions:  permissions,
		RevealBudget: account.RevealBudget,
	}, nil
}
