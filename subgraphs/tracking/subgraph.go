// Package tracking is the subgraph of browsers and behaviour. It has no mutations.
package tracking

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/internal/tracking/journey"
	"cortex/subgraphs/tracking/generated"
	"cortex/subgraphs/tracking/model"
)

const readLeads = "leads.list.read"

// Schema returns the subgraph over tracking's database.
func Schema(db *postgres.DB) graphql.ExecutableSchema {
	return generated.NewExecutableSchema(
		generated.Config{Resolvers: root{db}, Directives: generated.DirectiveRoot{Can: graph.Can}},
	)
}

type root struct{ db *postgres.DB }

func (r root) Query() generated.QueryResolver                     { return query{r} }
func (r root) Entity() generated.EntityResolver                   { return entity{r} }
func (r root) Lead() generated.LeadResolver                       { return owned[*model.Lead]{r, journey.ByLead} }
func (r root) Person() generated.PersonResolver                   { return owned[*model.Person]{r, journey.ByPerson} }
func (r root) Session() generated.SessionResolver                 { return session{r} }
func (r root) Event() generated.EventResolver                     { return event{r} }
func (r root) Submission() generated.SubmissionResolver           { return submission{r} }
func (r root) DigitalProperty() generated.DigitalPropertyResolver { return property{r} }

func (r root) ErasurePreview() generated.ErasurePreviewResolver { return erasurePreview{r} }
func (r root) SubjectAccess() generated.SubjectAccessResolver   { return subjectAccess{r} }

// reader sees the caller's tenant, and no other.
func (r root) reader(ctx context.Context) journey.Reader {
	return journey.Reader{DB: r.db, Tenant: graph.Caller(ctx).Tenant}
}
