package identity

import (
	"context"

	"cortex/internal/identity/directory"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/identifier"
	"cortex/subgraphs/identity/model"
)

func (q query) ProbableDuplicates(ctx context.Context, person identifier.Typed) ([]*model.ProbableDuplicate, error) {
	fields, err := person.Fields()
	if err != nil {
		return nil, err
	}
	found, err := q.directory.ProbableDuplicates(ctx, graph.Caller(ctx), fields)
	if err != nil {
		return nil, err
	}
	var present presenter
	return graph.Map(found, func(duplicate directory.Duplicate) *model.ProbableDuplicate {
		return &model.ProbableDuplicate{
			Person:    present.person(duplicate.PersonID),
			On:        graph.Optional(graph.Enum[model.AttributeKind](duplicate.On)),
			WouldJoin: duplicate.WouldJoin,
		}
	}), nil
}
