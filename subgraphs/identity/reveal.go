package identity

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/identity/model"
)

func (q query) RevealPerson(ctx context.Context, ref uuid.UUID, purpose model.Purpose) (*model.PersonDetails, error) {
	if err := requireSingleSelection(ctx); err != nil {
		return nil, err
	}
	details, err := q.directory.Reveal(ctx, graph.Caller(ctx), graph.FromEnum[accesslog.Purpose](purpose), ref)
	if err != nil {
		return nil, err
	}
	if details == nil {
		return nil, nil
	}
	return presentDetails(details), nil
}

// requireSingleSelection refuses an operation that selects the current root field more than once, under aliases or in
// fragments. Otherwise one operation could reveal many people.
func requireSingleSelection(ctx context.Context) error {
	operation := graphql.GetOperationContext(ctx)
	name := graphql.GetFieldContext(ctx).Field.Name
	count := 0
	for _, field := range graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{"Query"}) {
		if field.Name == name {
			count++
		}
	}
	if count > 1 {
		return fault.LimitExceeded.Errorf("an operation may reveal one person: personal data is never read in bulk")
	}
	return nil
}
