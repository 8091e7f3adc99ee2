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
	// RevealBudget is how many people it may reveal in an hour, or zero for everybody's budget.
	RevealBudget int

	SecretHash     []byte
	SecretIssuedAt time.Time
	// OldSecrets were replaced with a grace, which may have ended. The last is the one before the current secret.
	OldSecrets []OldSecret `bun:"type:jsonb,nullzero"`

	// KnownTo is who, administrators aside, may know a secret that works.
	KnownTo []uuid.UUID `bun:",array"`
	// Secret is set only on an account whose secret has just been made. It is never stored.
	Secret string `bun:"-"`
}

// Fact implements [versioned.Entity].
func (a *ServiceAccount) Fact() broker.Fact {
	return facts.ServiceAccountConfig.At(a.Stamp(), facts.ServiceAccount{
		Name: a.Name, RoleID: a.RoleID, RevealBudget: a.RevealBudget, SecretIssuedAt: a.SecretIssuedAt,
	})
}

// CreateServiceAccount adds an account, with its secret.
func (g Grantor) CreateServiceAccount(ctx context.Context, name string, role uuid.UUID) (*ServiceAccount, error) {
	account := &ServiceAccount{}
	if err := g.equip(ctx, account, name, role); err != nil {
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
	role uuid.UUID,
) (*ServiceAccount, error) {
	return g.changeAccount(
		ctx,
		id,
		version,
		func(account *ServiceAccount) error { return g.equip(ctx, account, name, role) },
	)
}

// GrantReveals lets an account, such as one that feeds a CRM, reveal more people
// in an hour than an operator may. No operator has that, so only an administrator can grant it.
func (g Grantor) GrantReveals(ctx context.Context, id uuid.UUID, version, perHour int) (*ServiceAccount, error) {
	if perHour < 0 || perHour > maxRevealBudget {
		return nil, fault.BadInput.Because(
			"budget_out_of_range",
			"a budget is from 0 to %d reveals an hour",
			maxRevealBudget,
		)
	}
	return g.changeAccount(ctx, id, version, func(account *ServiceAccount) error {
		raised := perHour > account.RevealBudget
		account.RevealBudget = perHour
		if err := g.coverBudget(account); err != nil || !raised || len(account.KnownTo) == 0 {
			return err
		}
		return knownToAnother(account.Name)
	})
}

// DeleteServiceAccount ends an account's access.
func (g Grantor) DeleteServiceAccount(ctx context.Context, id uuid.UUID, version int) (*ServiceAccount, error) {
	return g.changeAccount(ctx, id, version, func(account *ServiceAccount) error {
		account.DeletedAt = time.Now()
		return nil
	})
}

func (g Grantor) changeAccount(
	ctx context.Context,
	id uuid.UUID,
	version int,
	change func(*ServiceAccount) error,
) (*ServiceAccount, error) {
	account := &ServiceAccount{}
	return account, g.Update(ctx, account, id, version, func() error {
		if _, err := g.role(ctx, account.RoleID); err != nil {
			return err
		}
		if err := g.coverBudget(account); err != nil {
			return err
		}
		if err := g.withdrawLinks(ctx, "id = ?", id); err != nil {
			return err
		}
		return change(account)
	})
}

func (g Grantor) coverBudget(account *ServiceAccount) error {
	if account.RevealBudget > 0 && !g.own.AllPermissions {
		return fault.Forbidden.Because(
			"administrators_only",
			"only an administrator can grant a larger reveal budget, or change an account that has one",
		)
	}
	return nil
}

func (g Grantor) equip(ctx context.Context, account *ServiceAccount, name string, role uuid.UUID) (err error) {
	if account.Name, err = versioned.Name("the service account's name", name); err != nil {
		return err
	}
	return g.reassign(ctx, account.ID, &account.RoleID, role)
}
