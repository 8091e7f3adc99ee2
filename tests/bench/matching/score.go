package main

import (
	"fmt"
	"strings"

	"cortex/internal/platform/lists"
	"cortex/tests/bench/labelled"
)

// result is what became of a set of forms.
type result struct {
	forms []labelled.Form
	// automatic and reviewed are each form's person, before and after the review.
	automatic, reviewed []string
	// queued is the queue before the review, and decided is all that the reviewer answered.
	queued, decided []candidate
	// households is how many groups the queue made of its probable relatives, before the review.
	households int
}

// score counts pairs of forms: those that have one label, one person, and both.
type score struct{ same, joined, right int }

func scoreOf(forms []labelled.Form, people []string) (s score) {
	byLabel, byPerson, byBoth := map[string]int{}, map[string]int{}, map[[2]string]int{}
	for i, form := range forms {
		s.same += pairUp(byLabel, form.Label)
		s.joined += pairUp(byPerson, people[i])
		s.right += pairUp(byBoth, [2]string{form.Label, people[i]})
	}
	return s
}

// pairUp adds one to a group, and returns how many new pairs that makes.
func pairUp[K comparable](sizes map[K]int, group K) int {
	sizes[group]++
	return sizes[group] - 1
}

// mergedRelatives counts the pairs of one household's members of whom some person holds a form of each.
func mergedRelatives(forms []labelled.Form, people []string) int {
	earlier, pairs := map[string][]labelled.Form{}, map[[2]string]bool{}
	for i, form := range forms {
		for _, other := range earlier[people[i]] {
			if other.Household == form.Household && other.Label != form.Label {
				pairs[[2]string{min(form.Label, other.Label), max(form.Label, other.Label)}] = true
			}
		}
		earlier[people[i]] = append(earlier[people[i]], form)
	}
	return len(pairs)
}

func (r result) String() string {
	var text strings.Builder
	line := func(name, value string) { fmt.Fprintf(&text, "%-28s%s\n", name, value) }

	labels := map[string]bool{}
	for _, form := range r.forms {
		labels[form.Label] = true
	}
	automatic, reviewed := scoreOf(r.forms, r.automatic), scoreOf(r.forms, r.reviewed)
	line("Forms", fmt.Sprintf("%d, from %d people", len(r.forms), len(labels)))
	line("Automatic precision", share(automatic.right, automatic.joined))
	line("Automatic recall", share(automatic.right, automatic.same))
	line("Queued pairs that are true", share(len(onlyTrue(r.queued)), len(r.queued)))
	relatives, samePerson := lists.Partition(r.queued, func(c candidate) bool { return c.isRelatives })
	line("Same person: true", share(len(onlyTrue(samePerson)), len(samePerson)))
	line("Same person: of all true", share(len(onlyTrue(samePerson)), len(onlyTrue(r.queued))))
	line("Relatives", fmt.Sprintf("%d pairs, in %d households", len(relatives), r.households))
	line("Decisions by the reviewer", fmt.Sprint(len(r.decided)))
	line("Precision after the review", share(reviewed.right, reviewed.joined))
	line("Recall after the review", share(reviewed.right, reviewed.same))
	if r.forms[0].Household != 0 {
		line("Pairs of relatives merged", fmt.Sprint(mergedRelatives(r.forms, r.reviewed)))
	}
	return text.String()
}

// share rounds down, so that 1.000 means all.
func share(part, whole int) string {
	if whole == 0 {
		return "-      (0 of 0)"
	}
	return fmt.Sprintf("%.3f  (%d of %d)", float64(part*1000/whole)/1000, part, whole)
}
