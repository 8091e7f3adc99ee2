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
	resolution, err := q.resolvePerson(ctx, new(graph.Siblings).Add(id))
	if err != nil {
		return nil, err
	}
	if resolution.State == directory.Unknown {
		return nil, nil
	}
	return new(presenter).person(resolution.PersonID), nil
}

func (q query) PersonByExternalID(ctx context.Context, system, externalID string) (*model.Person, error) {
	id, err := q.directory.FindByExternalID(ctx, graph.Caller(ctx).Tenant, system, externalID)
	if err != nil {
		return nil, err
	}
	if id == uuid.Nil {
		return nil, nil
	}
	return new(presenter).person(id), nil
}

func (q query) FindPeople(ctx context.Context, term string, purpose model.Purpose) ([]*model.Person, error) {
	found, err := q.directory.Find(ctx, graph.Caller(ctx), graph.FromEnum[accesslog.Purpose](purpose), pii.Text(term))
	if err != nil {
		return nil, err
	}
	return graph.Map(found, new(presenter).person), nil
}

func (q query) Resolve(ctx context.Context, ref uuid.UUID) (*model.Resolution, error) {
	resolution, err := q.directory.Resolve(ctx, graph.Caller(ctx).Tenant, ref)
	if err != nil {
		return nil, err
	}
	if resolution.State == directory.Unknown {
		return nil, nil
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
		return people, nil // A masked list runs no SQL, not even to see who exists.
	}
	for i, named := range people {
		resolution, err := e.resolvePerson(ctx, named.Sibling)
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
	resolution, err := p.resolvePerson(ctx, obj.Sibling)
	if err != nil {
		return nil, err
	}
	return graph.Optional(graph.Enum[model.PersonStatus](resolution.Status)), nil
}

func (p person) DisplayName(ctx context.Context, obj *model.Person, purpose model.Purpose) (*string, error) {
	caller := graph.Caller(ctx)
	if !caller.Can(directory.RevealPermission) {
		return new(mask), nil
	}
	name, err := graph.Load(obj.Sibling, purpose, func(ids []uuid.UUID) (map[uuid.UUID]pii.Text, error) {
		return p.directory.DisplayNames(ctx, caller, graph.FromEnum[accesslog.Purpose](purpose), ids)
	})
	if err != nil {
		return nil, err
	}
	return graph.Optional(name.Expose()), nil
}

func (p person) Presences(ctx context.Context, obj *model.Person) ([]*model.ServicePresence, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]directory.Presence, error) {
		return p.directory.Presences(ctx, graph.Caller(ctx).Tenant, ids)
	}
	presences, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	return graph.Map(presences, func(presence directory.Presence) *model.ServicePresence {
		return new(model.ServicePresence(presence))
	}), nil
}

func (p person) ExternalRefs(ctx context.Context, obj *model.Person) ([]*model.ExternalRef, error) {
	load := func(ids []uuid.UUID) (map[uuid.UUID][]directory.ExternalRef, error) {
		return p.directory.ExternalRefs(ctx, graph.Caller(ctx).Tenant, ids)
	}
	refs, err := graph.Load(obj.Sibling, graph.NoArgs, load)
	if err != nil {
		return nil, err
	}
	return graph.Map(refs, func(ref directory.ExternalRef) *model.ExternalRef {
		return new(model.ExternalRef(ref))
	}), nil
}

// resolvePerson returns the state [directory.Unknown] for somebody whom the caller's tenant does not have.
func (r root) resolvePerson(ctx context.Context, id graph.Sibling) (directory.Resolution, error) {
	return graph.Load(id, graph.NoArgs, func(ids []uuid.UUID) (map[uuid.UUID]directory.Resolution, error) {
		return r.directory.People(ctx, graph.Caller(ctx).Tenant, ids)
	})
}
