package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// examples is how many of its cases a finding names.
const examples = 3

// finding is nil if there are no cases.
func finding(what string, cases []string) error {
	if len(cases) == 0 {
		return nil
	}
	slices.Sort(cases)
	return fmt.Errorf("%s: %d, such as %q", what, len(cases), cases[:min(len(cases), examples)])
}

// without returns what is left of a after taking out each of b once.
func without(a, b []string) (left []string) {
	counts := make(map[string]int, len(b))
	for _, item := range b {
		counts[item]++
	}
	for _, item := range a {
		if counts[item]--; counts[item] < 0 {
			left = append(left, item)
		}
	}
	return left
}

// same fails unless got has each of want exactly once, and nothing else.
func same(what string, want, got []string) error {
	return errors.Join(
		finding(what+" missing", without(want, got)),
		finding(what+" doubled or unexpected", without(got, want)),
	)
}

// pairing is which ids Cortex gave to which of the run's numbered browsers or people.
type pairing map[pair]bool

type pair struct {
	number int
	id     string
}

// oneToOne fails if a number has several ids, or an id several numbers.
func (p pairing) oneToOne(what string) error {
	ids, numbers := map[string]int{}, map[string]int{}
	for each := range p {
		ids[strconv.Itoa(each.number)]++
		numbers[each.id]++
	}
	return errors.Join(finding(what+" split", several(ids)), finding(what+" joined", several(numbers)))
}

func several(counts map[string]int) []string {
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 1 })
	return slices.Collect(maps.Keys(counts))
}
