package institutional

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/approvals"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

func (q query) Approvals(
	ctx context.Context,
	view model.ApprovalView,
	first int,
	after *string,
) (*model.ApprovalConnection, error) {
	listed, err := q.approvals(ctx, graph.FromEnum[approvals.View](view), nil, first, after)
	return new(model.ApprovalConnection(listed)), err
}

func (q query) Approval(ctx context.Context, id uuid.UUID) (*model.Approval, error) {
	listed, err := q.approvals(ctx, "", &id, 1, nil)
	return append(listed.Nodes, nil)[0], err
}

func (q query) approvals(
	ctx context.Context,
	view approvals.View,
	id *uuid.UUID,
	first int,
	after *string,
) (page.Page[*model.Approval], error) {
	return read(ctx, q.root, func(tx *postgres.Tx) (none page.Page[*model.Approval], err error) {
		chain, err := approvals.ReadChain(ctx, tx)
		if err != nil {
			return none, err
		}
		today, err := tenants.Today(ctx, tx)
		if err != nil {
			return none, err
		}
		caller := graph.Caller(ctx)
		present := func(a *approvals.Approval) *model.Approval {
			presented := presentApproval(a)
			most, _, _ := chain.Weigh(a, caller.ID, today) // a refusal leaves it empty
			presented.CallerCan = graph.Optional(graph.Enum[model.ApprovalAction](most))
			return presented
		}
		return graph.Page(first, after, present, func(request page.Request) ([]*approvals.Approval, error) {
			return approvals.List(ctx, tx, caller, chain, view, id, request)
		})
	})
}

func (q query) Approvers(ctx context.Context) ([]*model.Approver, error) {
	chain, err := read(
		ctx,
		q.root,
		func(tx *postgres.Tx) (approvals.Chain, error) { return approvals.ReadChain(ctx, tx) },
	)
	var present presenter
	chain = slices.DeleteFunc(chain, func(a approvals.Approver) bool { return !a.Permitted && a.Limit == nil })
	return graph.Map(chain, func(a approvals.Approver) *model.Approver {
		return &model.Approver{UserID: a.UserID, Name: a.Name, Permitted: a.Permitted, Limit: present.limit(a.Limit)}
	}), err
}

func (m mutation) RequestDiscount(ctx context.Context, input model.DiscountRequest) (*model.Approval, error) {
	return edit(ctx, m, presentApproval, func(editor versioned.Editor) (*approvals.Approval, error) {
		return approvals.Open(ctx, editor, approvals.Ask(input))
	})
}

func (m mutation) WithdrawApproval(ctx context.Context, id uuid.UUID, version int) (*model.Approval, error) {
	return edit(ctx, m, presentApproval, func(editor versioned.Editor) (*approvals.Approval, error) {
		return approvals.TakeBack(ctx, editor, id, version)
	})
}

func (m mutation) DecideApproval(
	ctx context.Context,
	id uuid.UUID,
	version int,
	decision model.Decision,
	note *string,
) (*model.Approval, error) {
	return edit(ctx, m, presentApproval, func(editor versioned.Editor) (*approvals.Approval, error) {
		return approvals.Decide(ctx, editor, id, version, graph.FromEnum[facts.Decision](decision), graph.OrZero(note))
	})
}

func (m mutation) SetApprovalLimit(
	ctx context.Context,
	version int,
	input model.ApprovalLimitInput,
) (*model.ApprovalLimit, error) {
	return edit(ctx, m, new(presenter).limit, func(editor versioned.Editor) (*approvals.Limit, error) {
		return approvals.SetLimit(ctx, editor, version, facts.ApprovalLimit(input))
	})
}

func (m mutation) DeleteApprovalLimit(ctx context.Context, id uuid.UUID, version int) (*model.ApprovalLimit, error) {
	return remove(ctx, m, &approvals.Limit{}, id, version, new(presenter).limit)
}

func (p *presenter) limit(row *approvals.Limit) *model.ApprovalLimit {
	if row == nil {
		return nil
	}
	return &model.ApprovalLimit{Versioned: p.versioned(row), ApprovalLimit: row.ApprovalLimit}
}

func presentApproval(a *approvals.Approval) *model.Approval {
	return &model.Approval{
		ID:         a.ID,
		DiscountID: a.DiscountID,
		ProductID:  a.ProductID,
		Price:      a.Price,
		Percent:    a.Percent,
		Amount:     a.Amount,
		Worth:      a.Worth(),
		LastDay:    a.LastDay,
		Status:     graph.Enum[model.ApprovalStatus](a.Status),
		WaitingFor: a.WaitingFor,
		Version:    a.Version,
		Steps: graph.Map(a.Steps, func(s approvals.Step) *model.ApprovalStep {
			return &model.ApprovalStep{
				Action: graph.Enum[model.ApprovalAction](
					s.Action,
				),
				ActorID:   s.ActorID,
				ActorName: s.ActorName,
				At:        s.At,
				Note:      graph.Optional(s.Note),
				ToName:    graph.Optional(s.ToName),
			}
		}),
	}
}
