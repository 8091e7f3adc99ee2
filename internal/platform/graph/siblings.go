package graph

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/google/uuid"

	"cortex/internal/platform/page"
)

// Siblings are the objects of one list. The first of them to need something
// loads it for all, so a list costs one query per field, with no timer to wait
// for and no chance of being split in two.
//
// Add every id before the list is returned to gqlgen.
type Siblings struct {
	ids   map[uuid.UUID]struct{}
	loads sync.Map
}

// Add makes the id one of the siblings, and returns it as one.
func (s *Siblings) Add(id uuid.UUID) Sibling {
	if s.ids == nil {
		s.ids = map[uuid.UUID]struct{}{}
	}
	s.ids[id] = struct{}{}
	return Sibling{ID: id, all: s}
}

// Sibling is one object of a list.
type Sibling struct {
	ID  uuid.UUID
	all *Siblings
}

// AsSibling returns the Sibling that a type embeds.
func (s Sibling) AsSibling() Sibling { return s }

// IsEntity lets a type that embeds a Sibling be a federated entity.
func (Sibling) IsEntity() {}

// NoArgs is the args of a field that has none.
var NoArgs struct{}

// Load returns the sibling's entry in what load returns, or the zero value.
// load runs once for each result type and value of args.
func Load[A comparable, V any](s Sibling, args A, load func([]uuid.UUID) (map[uuid.UUID]V, error)) (V, error) {
	key := [2]any{args, reflect.TypeFor[V]()}
	once, _ := s.all.loads.LoadOrStore(key, sync.OnceValues(func() (map[uuid.UUID]V, error) {
		return load(slices.Collect(maps.Keys(s.all.ids)))
	}))
	values, err := once.(func() (map[uuid.UUID]V, error))() //nolint:forcetypeassert // the key holds V
	return values[s.ID], err
}

// Once is [Load] for one value that all of the siblings share.
func Once[V any](s Sibling, load func() (V, error)) (V, error) {
	once, _ := s.all.loads.LoadOrStore(reflect.TypeFor[V](), sync.OnceValues(load))
	return once.(func() (V, error))() //nolint:forcetypeassert // the key is V
}

// LoadPage is [Load] for a field that is a connection.
func LoadPage[A comparable, R page.Row, T any](
	s Sibling, first int, after *string, args A, present func(R) T,
	load func([]uuid.UUID, page.Request) (map[uuid.UUID][]R, error),
) (page.Page[T], error) {
	request, err := page.Parse(first, after)
	if err != nil {
		return page.Page[T]{}, err
	}
	return Load(s, [2]any{request, args}, func(ids []uuid.UUID) (map[uuid.UUID]page.Page[T], error) {
		rows, err := load(ids, request)
		pages := make(map[uuid.UUID]page.Page[T], len(rows))
		for id, own := range rows {
			pages[id] = page.From(request, own, present)
		}
		return pages, err
	})
}

// Page resolves a root field that is a connection.
func Page[R page.Row, T any](
	first int,
	after *string,
	present func(R) T,
	load func(page.Request) ([]R, error),
) (page.Page[T], error) {
	request, err := page.Parse(first, after)
	if err != nil {
		return page.Page[T]{}, err
	}
	rows, err := load(request)
	return page.From(request, rows, present), err
}

// Entities answers an entity resolver with one result per key, in order, and nil
// for a miss. A shorter list would silently put one entity's fields on another.
func Entities[K, E any](
	keys []K,
	id func(K) uuid.UUID,
	load func([]uuid.UUID) (map[uuid.UUID]*E, error),
) ([]*E, error) {
	ids := Map(keys, id)
	found, err := load(ids)
	if err != nil {
		return nil, err
	}
	return Map(ids, func(id uuid.UUID) *E { return found[id] }), nil
}
