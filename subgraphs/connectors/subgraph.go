// Package connectors is the subgraph of deliveries, imports, new leads and spend. Its resolvers only translate: the
// rules are in internal/connectors.
package connectors

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/connectors/deliveries"
	"cortex/internal/connectors/desk"
	"cortex/internal/connectors/spend"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/connectors/generated"
	"cortex/subgraphs/connectors/model"
)

// Schema returns the subgraph over the queue's database.
func Schema(queue deliveries.Queue, leads desk.Desk, loads spend.Store) graphql.ExecutableSchema {
	return generated.NewExecutableSchema(
		generated.Config{
			Resolvers:  root{queue: queue, desk: leads, spend: loads},
			Directives: generated.DirectiveRoot{Can: graph.Can},
		},
	)
}

type root struct {
	queue deliveries.Queue
	desk  desk.Desk
	spend spend.Store
}

func (r root) Query() generated.QueryResolver                   { return query{r} }
func (r root) Mutation() generated.MutationResolver             { return mutation{r} }
func (r root) Entity() generated.EntityResolver                 { return entity{} }
func (r root) Connector() generated.ConnectorResolver           { return connector{r} }
func (r root) ErasurePreview() generated.ErasurePreviewResolver { return erasurePreview{r} }
func (r root) SubjectAccess() generated.SubjectAccessResolver   { return subjectAccess{r} }

type (
	query          struct{ root }
	mutation       struct{ root }
	connector      struct{ root }
	erasurePreview struct{ root }
	subjectAccess  struct{ root }
	// entity checks no key, because the entities belong to other services and each field here has its own guard.
	entity struct{}
)

func (entity) FindManyConnectorByIDs(_ context.Context, keys []*model.ConnectorByIDsInput) ([]*model.Connector, error) {
	var siblings graph.Siblings
	return graph.Map(keys, func(key *model.ConnectorByIDsInput) *model.Connector {
		return &model.Connector{Sibling: siblings.Add(key.ID)}
	}), nil
}
