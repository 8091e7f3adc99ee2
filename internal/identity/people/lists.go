package people

import (
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/platform/ids"
)

// idArray returns ids as a parameter of a statement. It is never NULL, which is how a nil slice would be sent.
func idArray(list []uuid.UUID) *pgdialect.ArrayValue {
	return pgdialect.Array(append([]uuid.UUID{}, list...))
}

// union returns each id of the lists once, in order. It is never nil, which a statement would take for NULL.
func union(lists ...[]uuid.UUID) []uuid.UUID {
	return append([]uuid.UUID{}, ids.Distinct(slices.Concat(lists...))...)
}

// partition returns the items that pass a test and those that fail it, each in their order.
func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}
