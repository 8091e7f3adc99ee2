package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"cortex/internal/demo"
	"cortex/tests/bench/labelled"
	"cortex/tests/bench/rig"
)

const (
	// batchSize is how many forms or commands are on their way at once.
	batchSize    = 100
	pollInterval = 50 * time.Millisecond
)

// trial is one set of forms in one tenant. Its slices are parallel.
type trial struct {
	*rig.Client

	forms       []labelled.Form
	submissions []string
	// people is whose each form was, when the graph was last asked.
	people []string
}

// measure needs the system's first tenant to be empty.
func measure(ctx context.Context, system demo.System, forms []labelled.Form) (result, error) {
	c, err := rig.SignIn(ctx, system)
	if err != nil {
		return result{}, err
	}
	defer c.Close()

	t := &trial{Client: c, forms: forms}
	if err := t.send(ctx); err != nil {
		return result{}, err
	}
	queue, err := t.queue(ctx)
	if err != nil {
		return result{}, err
	}
	households, err := t.List(ctx, "households", "id")
	if err != nil {
		return result{}, err
	}
	r := result{forms: forms, automatic: t.people, queued: queue, households: len(households)}
	for len(queue) > 0 {
		round := independent(queue)
		if err := t.review(ctx, round); err != nil {
			return result{}, err
		}
		r.decided = append(r.decided, round...)
		if queue, err = t.queue(ctx); err != nil {
			return result{}, err
		}
	}
	r.reviewed = t.people
	return r, nil
}

// send waits for the edge after each form, which fixes the order in which identity
// gets them, but for identity only after each batch.
func (t *trial) send(ctx context.Context) error {
	for batch := range slices.Chunk(t.forms, batchSize) {
		for _, form := range batch {
			id, err := t.Submit(ctx, form.Fields)
			if err != nil {
				return fmt.Errorf("row %d: %w", form.Row, err)
			}
			t.submissions = append(t.submissions, id)
		}
		err := rig.Await(
			ctx,
			fmt.Sprint("the answer to row ", batch[len(batch)-1].Row),
			pollInterval,
			func() (bool, error) {
				data, err := t.Query(
					ctx,
					`query($id: ID!) { submission(id: $id) { processed } }`,
					rig.Object{"id": t.submissions[len(t.submissions)-1]},
				)
				return data.Get("submission.processed").Bool(), err
			},
		)
		if err != nil {
			return err
		}
	}
	return t.locate(ctx, nil)
}

// locate reads whose each form is, once all have been answered and the merges have reached tracking.
func (t *trial) locate(ctx context.Context, merges []candidate) error {
	return rig.Await(ctx, "every answer and merge to reach tracking", pollInterval, func() (bool, error) {
		nodes, err := t.List(ctx, "submissions", "id processed person { id }")
		answered := map[string]string{}
		for _, node := range nodes {
			if id := node.Get("id").String(); node.Get("processed").Bool() {
				answered[id] = cmp.Or(node.Get("person.id").String(), id) // a form with no person stands alone
			}
		}
		t.people = make([]string, len(t.submissions))
		for i, id := range t.submissions {
			t.people[i] = answered[id]
		}
		isApart := func(c candidate) bool { return t.people[c.earlier] != t.people[c.later] }
		return !slices.Contains(t.people, "") && !slices.ContainsFunc(merges, isApart), err
	})
}
