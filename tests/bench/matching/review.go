package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"cortex/tests/bench/rig"
)

// candidate is a queued pair, as a reviewer who knows the labels sees it.
type candidate struct {
	id string
	// earlier and later are the first forms of its two people. Unlike ids, they are the same in every run.
	earlier, later int
	// isTrue means that every form of both people has one label.
	isTrue bool
	// isRelatives means that Cortex has put it among the probable relatives.
	isRelatives bool
	// wrong has one attribute of each veto.
	wrong []string
}

// queue returns the pending candidates, in the order of the forms.
func (t *trial) queue(ctx context.Context) ([]candidate, error) {
	nodes, err := t.List(ctx, "mergeCandidates", "id kind a { id } b { id } vetoes { a b }")
	if err != nil {
		return nil, err
	}
	formsOf := map[string][]int{}
	for i, person := range t.people {
		formsOf[person] = append(formsOf[person], i)
	}

	queue := make([]candidate, len(nodes))
	for i, node := range nodes {
		id, a, b := node.Get("id").String(), formsOf[node.Get("a.id").String()], formsOf[node.Get("b.id").String()]
		if a == nil || b == nil {
			return nil, fmt.Errorf("candidate %s names a person who has no submission", id)
		}
		isOthers := func(form int) bool { return t.forms[form].Label != t.forms[a[0]].Label }
		queue[i] = candidate{
			id:          id,
			isRelatives: node.Get("kind").String() == "RELATIVES",
			earlier:     min(a[0], b[0]),
			later:       max(a[0], b[0]),
			isTrue:      !slices.ContainsFunc(slices.Concat(a, b), isOthers),
		}

		// Labels do not say which value is wrong. It is taken to be that of the person with fewer forms, or else the
		// later.
		side := "b"
		if cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(b[0], a[0])) < 0 {
			side = "a"
		}
		for _, veto := range node.Get("vetoes").Array() {
			queue[i].wrong = append(queue[i].wrong, veto.Get(side).String())
		}
	}
	slices.SortFunc(queue, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(x.earlier, y.earlier), cmp.Compare(x.later, y.later))
	})
	return queue, nil
}

// independent returns the candidates that can be decided without reading the queue
// again: a merge changes its people's other candidates, and their vetoes.
func independent(queue []candidate) (round []candidate) {
	merging := map[int]bool{}
	for _, c := range queue {
		if merging[c.earlier] || merging[c.later] {
			continue
		}
		round = append(round, c)
		merging[c.earlier], merging[c.later] = c.isTrue, c.isTrue
	}
	return round
}

// review approves the true candidates and rejects the others.
func (t *trial) review(ctx context.Context, round []candidate) error {
	for batch := range slices.Chunk(round, batchSize) {
		if err := t.decide(ctx, batch); err != nil {
			return err
		}
	}
	return t.locate(ctx, onlyTrue(round))
}

// decide returns once identity has applied every decision. A mutation's fields run in order.
func (t *trial) decide(ctx context.Context, batch []candidate) error {
	fields := make([]string, len(batch))
	for i, c := range batch {
		decision := "REJECTED"
		if c.isTrue {
			wrong, err := json.Marshal(c.wrong)
			if err != nil {
				return err
			}
			decision = fmt.Sprintf("APPROVED, wrongAttributeIds: %s", wrong)
		}
		fields[i] = fmt.Sprintf(
			`resolveMergeCandidate(id: %q, reason: "The labels say so.", decision: %s) { id }`,
			c.id,
			decision,
		)
	}
	commands, err := t.Each(ctx, "mutation", fields)
	if err != nil {
		return err
	}

	for i, command := range commands {
		fields[i] = fmt.Sprintf(`command(id: %q) { status refusal }`, command.Get("id").String())
	}
	return rig.Await(ctx, "the reviewer's decisions to be applied", pollInterval, func() (bool, error) {
		commands, err := t.Each(ctx, "query", fields)
		first := slices.IndexFunc(
			commands,
			func(command gjson.Result) bool { return command.Get("status").String() != "APPLIED" },
		)
		if first >= 0 && commands[first].Get("status").String() == "REFUSED" {
			err = fmt.Errorf("the decision on rows %d and %d was refused: %s",
				t.forms[batch[first].earlier].Row, t.forms[batch[first].later].Row, commands[first].Get("refusal"))
		}
		return first < 0, err
	})
}

func onlyTrue(candidates []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.isTrue })
}
