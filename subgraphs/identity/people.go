package identity

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/directory"
	"cortex/internal/platform/graph"
	"cortex/internal/shared/pii"
	"cortex/subgraphs/identity/model"
)

// mask stands for a name that the caller may not read.
const mask = "*****"

func (q query) Person(ctx context.Context, id uuid.UUID) (*model.Person, error) {
	resolution, err := q.resolved(ctx, new(graph.Siblings).Add(id))
	if err != nil || resolution.State == directory.Unknown {
		return nil, err
	}
	return new(presenter).person(resolution.PersonID), nil
}

func (q query) FindPeople(ctx context.Context, term string, purpose model.Purpose) ([]*model.Person, error) {
	found, err := q.directory.Find(ctx, graph.Caller(ctx), graph.FromEnum[accesslog.Purpose](purpose), pii.Text(term))
	return graph.Map(found, new(presenter).person), err
}

func (q query) Resolve(ctx context.Context, ref uuid.UUID) (*model.Resolution, error) {
	resolution, err := q.directory.Resolve(ctx, graph.Caller(ctx).Tenant, ref)
	if err != nil || resolution.State == directory.Unknown {
		return nil, err
	}
	return &model.Resolution{
		State:    graph.Enum[model.ResolutionState](resolution.State),
		PersonID: graph.Optional(resolution.PersonID),
		Status:   graph.Optional(graph.Enum[model.PersonStatus](resolution.Status)),
	}, nil
}

func (e entity) FindManyPersonByIDs(ctx context.Context, keys []*model.PersonByIDsInput) ([]*model.Person, error) {
	caller := graph.Caller(ctx)
	if err := caller.Require(readLeads); err != nil {
		return nil, err
	}
	var present presenter
	people := graph.Map(keys, func(key *model.PersonByIDsInput) *model.Person { return present.person(key.ID) })
	if !caller.Can(directory.RevealPermission) {
		return people, nil // a masked list runs no SQL, not even to see who exists
	}
	for i, named := range people {
		resolution, err := e.resolved(ctx, named.Sibling)
		if err != nil {
			return nil, err
		}
		if resolution.State == directory.Unknown {
			people[i] = nil
		}
	}
	return people, nil
}

func (p person) Status(ctx context.Context, obj *model.Person) (*model.PersonStatus, error) {
	resolution, err := p.resolved(ctx, obj.Sibling)
	return graph.Optional(graph.Enum[model.PersonStatus](resolution.Status)), err
}

func (p person) DisplayName(ctx context.Context, obj *model.Person, purpose model.Purpose) (*string, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return new(mask), nil
	}
	name, err := graph.Load(obj.Sibling, purpose, func(ids []uuid.UUID) (map[uuid.UUID]pii.Text, error) {
		return p.directory.DisplayNames(ctx, caller, graph.FromEnum[accesslog.Purpose](purpose), ids)
	})
	return graph.Optional(name.Expose()), err
}

func (p person) Presences(ctx context.Context, obj *model.Person) ([]*model.ServicePresence, error) {
	presences, err := graph.Load(
		obj.Sibling,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID][]directory.Presence, error) {
			return p.directory.Presences(ctx, graph.Caller(ctx).Tenant, ids)
		},
	)
	return graph.Map(
		presences,
		func(row directory.Presence) *model.ServicePresence { return new(model.ServicePresence(row)) },
	), err
}

func (p person) ExternalRefs(ctx context.Context, obj *model.Person) ([]*model.ExternalRef, error) {
	refs, err := graph.Load(
		obj.Sibling,
		graph.NoArgs,
		func(ids []uuid.UUID) (map[uuid.UUID][]directory.ExternalRef, error) {
			return p.directory.ExternalRefs(ctx, graph.Caller(ctx).Tenant, ids)
		},
	)
	return graph.Map(
		refs,
		func(row directory.ExternalRef) *model.ExternalRef { return new(model.ExternalRef(row)) },
	), err
}

// resolved is the zero Resolution for somebody whom the caller's tenant does not have.
func (r root) resolved(ctx context.Context, id graph.Sibling) (directory.Resolution, error) {
	found, err := graph.Load(id, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID][]directory.Resolution, error) {
		return r.directory.People(ctx, graph.Caller(ctx).Tenant, ids)
	})
	if len(found) == 0 {
		return directory.Resolution{}, err
	}
	return found[0], err
}
