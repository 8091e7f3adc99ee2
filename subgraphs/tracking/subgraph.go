// Package tracking is the subgraph of browsers and behaviour. It has no mutations.
//
// Its resolvers are thin. query.go has the root lists and fields.go the fields that load on demand, both over package
// journey. present.go turns rows into the graph's objects.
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

// The permissions that entity resolvers check themselves, since no @can directive runs before them.
const (
	readLeads        = "leads.list.read"
	readProperties   = "capture.properties.read"
	manageProperties = "capture.properties.manage"
)

// Schema returns the subgraph over tracking's database.
func Schema(db *postgres.DB) graphql.ExecutableSchema {
	return generated.NewExecutableSchema(generated.Config{
		Resolvers:  root{db: db},
		Directives: generated.DirectiveRoot{Can: graph.Can},
	})
}

// root implements [generated.ResolverRoot]. The resolver of each type embeds it.
type root struct{ db *postgres.DB }

func (r root) Query() generated.QueryResolver                     { return query{r} }
func (r root) Entity() generated.EntityResolver                   { return entity{r} }
func (r root) Session() generated.SessionResolver                 { return session{r} }
func (r root) Event() generated.EventResolver                     { return event{r} }
func (r root) Submission() generated.SubmissionResolver           { return submission{r} }
func (r root) DigitalProperty() generated.DigitalPropertyResolver { return property{r} }
func (r root) ErasurePreview() generated.ErasurePreviewResolver   { return erasurePreview{r} }
func (r root) SubjectAccess() generated.SubjectAccessResolver     { return subjectAccess{r} }

func (r root) FilterChoices() generated.FilterChoicesResolver { return filterChoices{r} }

func (r root) Lead() generated.LeadResolver {
	return owner[*model.Lead]{root: r, by: journey.ByLead}
}

func (r root) Person() generated.PersonResolver {
	return person{owner[*model.Person]{root: r, by: journey.ByPerson}}
}

// reader sees the caller's tenant, and no other.
func (r root) reader(ctx context.Context) journey.Reader {
	return journey.Reader{DB: r.db, Tenant: graph.Caller(ctx).Tenant}
}
