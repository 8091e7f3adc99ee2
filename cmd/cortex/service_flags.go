package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cortex/internal/institutional/services"
)

// serviceFlags are those of cortex service add and update.
type serviceFlags struct {
	isGiven func(name string) bool

	subgraph                                 string
	subscriptions, publications, permissions []string
	holdsPersonalData                        bool
	asJSON                                   bool
}

func (f *serviceFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.isGiven = flags.Changed
	flags.StringVar(&f.subgraph, "subgraph", "", "the `URL` of its GraphQL endpoint")
	flags.StringSliceVar(
		&f.subscriptions,
		"subscribe",
		nil,
		"a topic pattern, as `KEY`, of facts that it gets; repeat it",
	)
	flags.StringSliceVar(&f.publications, "publish", nil, "a `TYPE` of fact that it may publish; repeat it")
	flags.StringArrayVar(&f.permissions, "permission", nil,
		"a permission that roles can grant, as `CODE=DESCRIPTION`; repeat it")
	flags.BoolVar(&f.holdsPersonalData, "holds-personal-data", false, "make every erasure wait for its report")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
}

func (f *serviceFlags) changesGrants() bool {
	return slices.ContainsFunc([]string{"subscribe", "publish", "permission", "holds-personal-data"}, f.isGiven)
}

// applyTo changes only what a flag was given for.
func (f *serviceFlags) applyTo(service *services.Service) {
	if f.isGiven("subgraph") {
		service.SubgraphURL = f.subgraph
	}
	if f.isGiven("subscribe") {
		service.Subscriptions = distinct(f.subscriptions)
	}
	if f.isGiven("publish") {
		service.Publications = distinct(f.publications)
	}
	if f.isGiven("holds-personal-data") {
		service.HoldsPersonalData = f.holdsPersonalData
	}
	if f.isGiven("permission") {
		service.Permissions = nil
		for _, given := range distinct(f.permissions) {
			code, description, _ := strings.Cut(given, "=")
			permission := services.Permission{
				Code:        strings.TrimSpace(code),
				Description: strings.TrimSpace(description),
			}
			service.Permissions = append(service.Permissions, permission)
		}
	}
}

// distinct returns each of a flag's values once, without spaces around it, and none that is empty.
func distinct(values []string) (kept []string) {
	for _, value := range values {
		value = strings.TrimSpace(value)
		if value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
