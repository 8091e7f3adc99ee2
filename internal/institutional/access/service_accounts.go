package access

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
)

const maxRevealBudget = 1_000_000

// ServiceAccount lets a program call the graph. Its id is the OAuth client id.
type ServiceAccount struct {
	versioned.Record

	Name   string
	RoleID uuid.UUID
	// RevealBudget is how many people it may reveal in an hour, or zero for the default that operators have.
	RevealBudget int

	SecretHash     []byte
	SecretIssuedAt time.Time
	// OldSecrets were replaced with a grace, which may have ended. The last is the one before the current secret.
	OldSecrets []OldSecret `bun:"type:jsonb,nullzero"`

	// CredentialIssuers are those, administrators aside, who may know a secret that works.
	CredentialIssuers []uuid.UUID `bun:"known_to,array"`
	// Secret is set only on an account whose secret has just been made. It is never stored.
	Secret string `bun:"-"`
}

// Fact implements [versioned.Entity].
func (a *ServiceAccount) Fact() broker.Fact {
	return facts.ServiceAccountConfig.At(a.Stamp(), facts.ServiceAccount{
		Name:           a.Name,
		RoleID:         a.RoleID,
		RevealBudget:   a.RevealBudget,
		SecretIssuedAt: a.SecretIssuedAt,
	})
}

// CreateServiceAccount adds an account, with its secret.
func (g Grantor) CreateServiceAccount(ctx context.Context, name string, role uuid.UUID) (*ServiceAccount, error) {
	account := &ServiceAccount{}
	if err := g.applyServiceAccountInput(ctx, account, name, role); err != nil {
		return nil, err
	}
	if err := g.newSecret(ctx, account); err != nil {
		return nil, err
	}
	return account, g.Create(ctx, account)
}

// UpdateServiceAccount changes an account's name or role.
func (g Grantor) UpdateServiceAccount(
	ctx context.Context,
	id uuid.UUID,
	version int,
	name string,
	roleID uuid.UUID,
) (*ServiceAccount, error) {
	return g.updateServiceAccount(ctx, id, version, func(account *ServiceAccount) error {
		return g.applyServiceAccountInput(ctx, account, name, roleID)
	})
}

// GrantRevealBudget lets an account, such as one that feeds a CRM, reveal more people in an hour than an operator may.
// Only an administrator can grant that.
func (g Grantor) GrantRevealBudget(ctx context.Context, id uuid.UUID, version, perHour int) (*ServiceAccount, error) {
	if perHour < 0 || perHour > maxRevealBudget {
		return nil, fault.BadInput.Because("budget_out_of_range",
			"a budget is from 0 to %d reveals an hour", maxRevealBudget)
	}
	return g.updateServiceAccount(ctx, id, version, func(account *ServiceAccount) error {
		if err := checkBudgetChange(g.authorRole, account, perHour); err != nil {
			return err
		}
		account.RevealBudget = perHour
		return nil
	})
}

// DeleteServiceAccount ends an account's access.
func (g Grantor) DeleteServiceAccount(ctx context.Context, id uuid.UUID, version int) (*ServiceAccount, error) {
	return g.updateServiceAccount(ctx, id, version, func(account *ServiceAccount) error {
		account.DeletedAt = time.Now()
		return nil
	})
}

// updateServiceAccount saves what change does to an account, if the author may manage it. Every change revokes the
// links that the account has issued.
func (g Grantor) updateServiceAccount(
	ctx context.Context,
	id uuid.UUID,
	version int,
	change func(*ServiceAccount) error,
) (*ServiceAccount, error) {
	account := &ServiceAccount{}
	return account, g.Update(ctx, account, id, version, func() error {
		if _, err := g.lockGrantableRole(ctx, account.RoleID); err != nil {
			return err
		}
		if err := checkMayGrantBudget(g.authorRole, account.RevealBudget); err != nil {
			return err
		}
		if err := g.revokeLinks(ctx, withID(id)); err != nil {
			return err
		}
		return change(account)
	})
}

// applyServiceAccountInput checks a name and a role and copies them to the account, which it does not save.
func (g Grantor) applyServiceAccountInput(
	ctx context.Context,
	account *ServiceAccount,
	name string,
	roleID uuid.UUID,
) error {
	name, err := versioned.Name("the service account's name", name)
	if err != nil {
		return err
	}
	if err := g.checkRoleChange(ctx, account.ID, account.RoleID, roleID); err != nil {
		return err
	}
	account.Name = name
	account.RoleID = roleID
	return nil
}
