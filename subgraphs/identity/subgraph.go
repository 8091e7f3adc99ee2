// Package identity is the subgraph of people and their personal data. It has no mutations, because identity is written
// only through its queues.
//
// The resolvers are thin. Package directory checks the permission and writes the audit row for every read of personal
// data. Begin with reveal.go.
package identity

import (
	"github.com/99designs/gqlgen/graphql"

	"cortex/internal/identity/directory"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/identity/generated"
)

// readLeads is the permission to see lists of leads and people, with their names masked.
const readLeads = "leads.list.read"

// Schema returns the subgraph over the directory.
func Schema(people directory.Directory) graphql.ExecutableSchema {
	return generated.NewExecutableSchema(generated.Config{
		Resolvers:  root{directory: people},
		Directives: generated.DirectiveRoot{Can: graph.Can},
	})
}

// root holds what every resolver needs. Each type below resolves the fields of one type of the graph.
type root struct{ directory directory.Directory }

func (r root) Query() generated.QueryResolver                     { return query{r} }
func (r root) Entity() generated.EntityResolver                   { return entity{r} }
func (r root) Person() generated.PersonResolver                   { return person{r} }
func (r root) Ruling() generated.RulingResolver                   { return ruling{r} }
func (r root) MergeCandidate() generated.MergeCandidateResolver   { return candidate{r} }
func (r root) Household() generated.HouseholdResolver             { return household{r} }
func (r root) Merge() generated.MergeResolver                     { return merge{r} }
func (r root) MatchingWeights() generated.MatchingWeightsResolver { return weights{r} }
func (r root) SubjectAccess() generated.SubjectAccessResolver     { return subjectAccess{r} }

type (
	query         struct{ root }
	entity        struct{ root }
	person        struct{ root }
	ruling        struct{ root }
	candidate     struct{ root }
	household     struct{ root }
	merge         struct{ root }
	weights       struct{ root }
	subjectAccess struct{ root }
)
