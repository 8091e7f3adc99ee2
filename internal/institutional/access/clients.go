package access

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"

	"cortex/internal/platform/fault"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

// Client is a service account's credentials.
type Client struct {
	ID     string `json:"id"`
	Secret string `json:"secret"`
}

// ClientCaller checks a service account's credentials, and returns what it may do right now.
func ClientCaller(ctx context.Context, db *postgres.DB, client Client) (token.Caller, error) {
	id, _ := uuid.Parse(client.ID) // a malformed id is an unknown one
	var account ServiceAccount
	err := db.AcrossTenants(ctx, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&account).Where("id = ?", id).Scan(ctx)
	})
	if errors.Is(err, sql.ErrNoRows) || err == nil && !account.accepts(client.Secret, time.Now()) {
		return token.Caller{}, fault.Unauthenticated.Errorf("wrong client id or secret")
	}
	if err != nil {
		return token.Caller{}, err
	}
	return postgres.Get(ctx, db, account.TenantID, func(tx *postgres.Tx) (token.Caller, error) {
		permissions, err := permissionsOf(ctx, tx, account.RoleID)
		return token.Caller{
			ID:           account.ID,
			Name:         account.Name,
			Tenant:       account.TenantID,
			Permissions:  permissions,
			RevealBudget: account.RevealBudget,
		}, err
	})
}
