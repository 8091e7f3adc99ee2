package main

import (
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/token"
)

func parseTenantID(argument string) (uuid.UUID, error) {
	id, err := uuid.Parse(argument)
	if err != nil {
		return id, fmt.Errorf("%q is not a tenant's id: cortex tenant list shows them", argument)
	}
	return id, nil
}

// operator returns the caller that a command's --actor names. One name always gets the same id in a tenant, so the
// access log can be filtered by operator.
func operator(tenant, actor string) (token.Caller, error) {
	tenantID, err := parseTenantID(tenant)
	if err != nil {
		return token.Caller{}, err
	}
	name, err := versioned.Name("--actor", actor)
	if err != nil {
		return token.Caller{}, err
	}
	return token.Caller{ID: uuid.NewSHA1(tenantID, []byte(name)), Name: name + " (command line)", Tenant: tenantID}, nil
}
