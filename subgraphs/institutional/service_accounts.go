package institutional

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) ServiceAccounts(ctx context.Context) ([]*model.ServiceAccount, error) {
	return list(ctx, q, "lower(name)", new(presenter).serviceAccount)
}

func (m mutation) CreateServiceAccount(
	ctx context.Context,
	name string,
	role uuid.UUID,
) (*model.ServiceAccount, error) {
	return editAccess(ctx, m, new(presenter).serviceAccount, func(g access.Grantor) (*access.ServiceAccount, error) {
		return g.CreateServiceAccount(ctx, name, role)
	})
}

func (m mutation) UpdateServiceAccount(
	ctx context.Context,
	id uuid.UUID,
	version int,
	name string,
	role uuid.UUID,
) (*model.ServiceAccount, error) {
	return editAccess(ctx, m, new(presenter).serviceAccount, func(g access.Grantor) (*access.ServiceAccount, error) {
		return g.UpdateServiceAccount(ctx, id, version, name, role)
	})
}

func (m mutation) RotateSecret(
	ctx context.Context,
	id uuid.UUID,
	version, graceHours int,
) (*model.ServiceAccount, error) {
	return editAccess(ctx, m, new(presenter).serviceAccount, func(g access.Grantor) (*access.ServiceAccount, error) {
		return g.RotateSecret(ctx, id, version, graceHours)
	})
}

func (m mutation) GrantRevealBudget(
	ctx context.Context,
	id uuid.UUID,
	version, perHour int,
) (*model.ServiceAccount, error) {
	return editAccess(ctx, m, new(presenter).serviceAccount, func(g access.Grantor) (*access.ServiceAccount, error) {
		return g.GrantRevealBudget(ctx, id, version, perHour)
	})
}

func (m mutation) DeleteServiceAccount(ctx context.Context, id uuid.UUID, version int) (*model.ServiceAccount, error) {
	return editAccess(ctx, m, new(presenter).serviceAccount, func(g access.Grantor) (*access.ServiceAccount, error) {
		return g.DeleteServiceAccount(ctx, id, version)
	})
}

type serviceAccount struct {
	history[*model.ServiceAccount]
}

func (r serviceAccount) Role(ctx context.Context, obj *model.ServiceAccount) (*model.Role, error) {
	return graph.Load(obj.RoleRef, graph.NoArgs, byID(ctx, r.root, new(presenter).role))
}

func (p *presenter) serviceAccount(row *access.ServiceAccount) *model.ServiceAccount {
	return &model.ServiceAccount{
		Sibling:             p.Add(row.ID),
		Name:                row.Name,
		RoleRef:             p.roles.Add(row.RoleID),
		RevealBudget:        graph.Optional(row.RevealBudget),
		Secret:              graph.Optional(row.Secret),
		SecretIssuedAt:      row.SecretIssuedAt,
		Version:             row.Version,
		PreviousSecretUntil: graph.Optional(row.PreviousSecretUntil()),
		OldSecretsUntil: graph.Map(row.WorkingOldSecrets(time.Now()), func(old access.OldSecret) *time.Time {
			return &old.Until
		}),
	}
}
