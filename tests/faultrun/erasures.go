package main

import (
	"context"
	"errors"
	"time"

	"cortex/internal/facts"
	"cortex/tests/bench/rig"
)

const erasureInterval = time.Second

// eraser has strangers send a form, and asks for each one's erasure once they have a person. It
// does not wait for an erasure, so several may be under way when a fault strikes. It is for one goroutine.
type eraser struct {
	*run
	// waiting has, by submission, the senders who have no person yet. A form that a queue lost stays here for minutes.
	waiting map[string]int
}

// next adds a stranger, and erases whoever is ready.
func (e eraser) next(ctx context.Context, _ int) error {
	person := e.newStranger()
	e.ledger.willErase(person, e.fieldsOf(person))
	got, err := e.sender.deliver(ctx, e.webhookOf(person, "to be erased"))
	if err != nil {
		return err
	}
	e.waiting[got.body.Get("submission_id").String()] = person
	return e.eraseIdentified(ctx)
}

// finish erases the rest. Call it once identity has answered every form.
func (e eraser) finish(ctx context.Context) error {
	return rig.Await(ctx, "the last erasures", pollInterval, func() (bool, error) {
		err := e.eraseIdentified(ctx)
		return len(e.waiting) == 0, err
	})
}

func (e eraser) eraseIdentified(ctx context.Context) error {
	for submission, person := range e.waiting {
		operator := e.operatorOf(person)
		// A failure is a fault's doing, and the next try may get through.
		found, _ := operator.query(ctx, `query($id: ID!) { submission(id: $id) { person { id } } }`,
			rig.Object{"id": submission})
		personID := found.Get("submission.person.id").String()
		if personID == "" {
			continue
		}

		// If an answer is lost, the request is made twice, and identity refuses the second.
		err := persist(ctx, "an erasure to be acknowledged", func() error {
			_, err := operator.query(ctx, `mutation($id: ID!) { erasePerson(id: $id, reason: "asked") { id } }`,
				rig.Object{"id": personID})
			return err
		})
		if err != nil {
			return err
		}
		e.ledger.acknowledgeErasure(personID)
		delete(e.waiting, submission)
	}
	return nil
}

// auditErasures wants each acknowledged erasure made, and no other, with one complete receipt.
// The other checks would find any of their forms, events or leads that had stayed.
func (r *run) auditErasures(ctx context.Context) error {
	var errs []error
	for _, check := range []struct{ what, service, statement string }{
		{"erased people", facts.Identity, `SELECT id FROM people WHERE status = 'erased'`},
		{"erasures' receipts", facts.Institutional, `SELECT person_id FROM erasures WHERE completed_at IS NOT NULL`},
	} {
		found, err := r.query(ctx, check.service, check.statement)
		errs = append(errs, err, same(check.what, r.ledger.erased, found))
	}
	known, err := r.query(ctx, facts.Connectors, `SELECT person_id FROM senders`)
	kept := without(r.ledger.erased, without(r.ledger.erased, known))
	return errors.Join(append(errs, err, finding("erased people whom the connectors still know", kept))...)
}
