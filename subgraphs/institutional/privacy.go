package institutional

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/erasures"
	"cortex/internal/institutional/retention"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/institutional/model"
)

func (m mutation) ErasePerson(
	ctx context.Context, id uuid.UUID, reason string, previewVersion *string,
) (*model.Command, error) {
	target := erasures.Target{PersonID: id, PreviewVersion: graph.OrZero(previewVersion)}
	return presentCommand(erasures.OfPerson(ctx, m.Desk, graph.Caller(ctx), target, pii.Text(reason)))
}

func (m mutation) WithdrawConsent(
	ctx context.Context,
	person uuid.UUID,
	parts []model.ConsentPart,
	reason string,
) (*model.Command, error) {
	if len(parts) == 0 {
		return nil, fault.BadInput.Errorf("say which consent is withdrawn")
	}
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.WithdrawalRequested.With(facts.WithdrawalRequest{
			Request: r, PersonID: person, Parts: graph.Map(parts, graph.FromEnum[facts.ConsentPart]),
		})
	})
}

func (m mutation) ExportPeople(
	ctx context.Context,
	filter *facts.Filter,
	purpose model.Purpose,
	reason string,
) (*model.Command, error) {
	tenant, err := viewer(m).Tenant(ctx, nil)
	if err != nil {
		return nil, err
	}
	return m.send(ctx, reason, func(r facts.Request) broker.Fact {
		return facts.ExportRequested.With(facts.ExportRequest{
			Request:  r,
			Filter:   graph.OrZero(filter),
			Purpose:  graph.FromEnum[string](purpose),
			TimeZone: tenant.TimeZone,
		})
	})
}

func (q query) Erasure(ctx context.Context, id uuid.UUID) (*model.Erasure, error) {
	receipt, err := erasures.Find(ctx, q.Store.DB, graph.Caller(ctx).Tenant, id)
	if receipt == nil || err != nil {
		return nil, err
	}
	return presentReceipt(*receipt), nil
}

func (q query) Erasures(ctx context.Context, first int, after *string) (*model.ErasureConnection, error) {
	receipts, err := graph.Page(first, after, presentReceipt, func(request page.Request) ([]erasures.Receipt, error) {
		return erasures.List(ctx, q.Store.DB, graph.Caller(ctx).Tenant, request)
	})
	return new(model.ErasureConnection(receipts)), err
}

func (q query) Retention(ctx context.Context) (*model.RetentionPolicy, error) {
	return read(ctx, q.root, func(tx *postgres.Tx) (*model.RetentionPolicy, error) {
		policy, err := retention.Get(ctx, tx)
		return presentRetention(policy), err
	})
}

func (m mutation) SetRetention(ctx context.Context, version int, days *int) (*model.RetentionPolicy, error) {
	return edit(ctx, m, presentRetention, func(editor versioned.Editor) (*retention.Policy, error) {
		return retention.Set(ctx, editor, max(version, 0), days)
	})
}

func (m mutation) ApplyRetention(ctx context.Context, version int) (*model.Command, error) {
	return presentCommand(retention.Apply(ctx, m.Desk, graph.Caller(ctx), max(version, 0), time.Now()))
}

func presentRetention(p *retention.Policy) *model.RetentionPolicy {
	return &model.RetentionPolicy{
		Sibling: new(graph.Siblings).Add(p.ID),
		Days:    graph.Optional(p.Days),
		Version: p.Version,
	}
}

func presentReceipt(r erasures.Receipt) *model.Erasure {
	return &model.Erasure{
		ID:          r.ID,
		Cause:       graph.Enum[model.ErasureCause](r.Cause),
		PersonID:    graph.Optional(r.PersonID),
		ActorName:   r.ActorName,
		RequestedAt: r.CreatedAt,
		CompletedAt: graph.Optional(r.CompletedAt),
		WaitingFor:  r.WaitingFor,
		Lines: graph.Map(
			r.Lines,
			func(line erasures.Line) *model.ErasureLine { return new(model.ErasureLine(line)) },
		),
		OutOfReach: graph.Map(r.OutOfReach, func(c facts.OutsideCopy) *model.OutsideCopy {
			return &model.OutsideCopy{Kind: graph.Enum[model.OutsideKind](c.Kind), Name: graph.Optional(c.Name)}
		}),
	}
}
