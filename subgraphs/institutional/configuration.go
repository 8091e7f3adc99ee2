package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/institutional/access"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

// presenter turns the rows of one read into the graph's objects, as siblings.
type presenter struct {
	graph.Siblings

	roles, units graph.Siblings
}

func (p *presenter) versioned(row versioned.Entity) model.Versioned {
	return model.Versioned{Sibling: p.Add(row.Meta().ID), Version: row.Meta().Version}
}

// read runs fn in the caller's tenant.
func read[T any](ctx context.Context, r root, fn func(*postgres.Tx) (T, error)) (T, error) {
	return postgres.Get(ctx, r.Store.DB, graph.Caller(ctx).Tenant, fn)
}

// list returns all of the caller's tenant's entities of one kind.
func list[Row, Object any](ctx context.Context, q query, order string, present func(*Row) *Object) ([]*Object, error) {
	all, err := versioned.List[Row](ctx, q.Store, graph.Caller(ctx).Tenant, order)
	return graph.Map(all, present), err
}

// children returns the entities of one kind that belong to a parent, for one read however many parents are listed.
func children[Key comparable, Row, Object any](
	ctx context.Context,
	r root,
	parent graph.Sibling,
	key Key,
	order string,
	parentOf func(*Row) Key,
	present func(*Row) *Object,
) ([]*Object, error) {
	byParent, err := graph.Once(parent, func() (map[Key][]*Object, error) {
		all, err := versioned.List[Row](ctx, r.Store, graph.Caller(ctx).Tenant, order)
		grouped := map[Key][]*Object{}
		for _, row := range all {
			grouped[parentOf(row)] = append(grouped[parentOf(row)], present(row))
		}
		return grouped, err
	})
	return byParent[key], err
}

// remove deletes an entity on which nothing depends.
func remove[Row versioned.Entity, Object any](
	ctx context.Context,
	m mutation,
	row Row,
	id uuid.UUID,
	version int,
	present func(Row) *Object,
) (*Object, error) {
	return edit(
		ctx,
		m,
		present,
		func(editor versioned.Editor) (Row, error) { return row, editor.Delete(ctx, row, id, version) },
	)
}

// edit makes a change in the caller's name, and presents its result.
func edit[Row, Object any](
	ctx context.Context,
	m mutation,
	present func(Row) *Object,
	change func(versioned.Editor) (Row, error),
) (*Object, error) {
	var row Row
	err := m.Store.Edit(ctx, graph.Caller(ctx), func(editor versioned.Editor) (err error) {
		row, err = change(editor)
		return err
	})
	if err != nil {
		return nil, err
	}
	return present(row), nil
}

// entities resolves the keys of one kind of configuration.
func entities[Key any, Row versioned.Entity, Object any](
	ctx context.Context, e entity, keys []Key, id func(Key) uuid.UUID, present func(Row) *Object,
) ([]*Object, error) {
	return graph.Entities(keys, id, byID(ctx, e.root, present))
}

// byID loads one kind of configuration.
func byID[Row versioned.Entity, Object any](
	ctx context.Context,
	r root,
	present func(Row) *Object,
) func([]uuid.UUID) (map[uuid.UUID]*Object, error) {
	return func(ids []uuid.UUID) (map[uuid.UUID]*Object, error) {
		rows, err := versioned.ByID[Row](ctx, r.Store, graph.Caller(ctx).Tenant, ids...)
		return graph.Index(rows, func(row Row) uuid.UUID { return row.Meta().ID }, present), err
	}
}

// grant is [edit] for a change of who may do what.
func grant[Row, Object any](
	ctx context.Context,
	m mutation,
	present func(Row) *Object,
	change func(access.Grantor) (Row, error),
) (*Object, error) {
	return edit(ctx, m, present, func(editor versioned.Editor) (none Row, err error) {
		grantor, err := access.Grant(ctx, editor)
		if err != nil {
			return none, err
		}
		return change(grantor)
	})
}
