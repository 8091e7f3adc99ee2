package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/subgraphs/tracking/model"
)

type entity struct{ root }

func (e entity) FindManyLeadByIDs(ctx context.Context, keys []*model.LeadByIDsInput) ([]*model.Lead, error) {
	if err := graph.Caller(ctx).Require(readLeads); err != nil {
		return nil, err
	}
	return graph.Entities(keys, func(key *model.LeadByIDsInput) uuid.UUID { return key.ID },
		func(ids []uuid.UUID) (map[uuid.UUID]*model.Lead, error) { return e.leadsByID(ctx, ids) })
}

func (e entity) FindManySubmissionByIDs(
	ctx context.Context,
	keys []*model.SubmissionByIDsInput,
) ([]*model.Submission, error) {
	if err := graph.Caller(ctx).Require(readLeads); err != nil {
		return nil, err
	}
	return graph.Entities(keys, func(key *model.SubmissionByIDsInput) uuid.UUID { return key.ID },
		func(ids []uuid.UUID) (map[uuid.UUID]*model.Submission, error) { return e.submissionsByID(ctx, ids) })
}

// FindManyPersonByIDs does not judge whether a person exists, which is for
// identity to say. An unknown one, like another tenant's, has no behaviour.
func (entity) FindManyPersonByIDs(ctx context.Context, keys []*model.PersonByIDsInput) ([]*model.Person, error) {
	if err := graph.Caller(ctx).Require(readLeads); err != nil {
		return nil, err
	}
	var present presenter
	return graph.Map(keys, func(key *model.PersonByIDsInput) *model.Person { return present.person(key.ID) }), nil
}
