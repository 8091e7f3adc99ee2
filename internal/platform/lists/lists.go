// Package lists has the operations on slices that the standard library lacks.
package lists

// Map returns what fn makes of each item, in order.
func Map[T, R any](items []T, fn func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = fn(item)
	}
	return results
}

// Partition returns the items that pass a test and those that fail it, each in their order.
func Partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}
