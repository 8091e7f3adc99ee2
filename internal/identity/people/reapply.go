package people

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/uptrace/bun/dialect/pgdialect"

	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/erasure"
)

// Reapply erases again, in a restored backup, what an erasure took after that backup was made.
//
// People may have been merged or parted in between, so it goes by submissions, which never change
// sender: those that are named go, and no other does. Ids that the backup lacks get their tombstones,
// since a submission may be waiting in tracking's inbox, and a browser may have been anonymous.
func (l *Ledger) Reapply(ctx context.Context, request facts.ReapplicationRequest) (touched []uuid.UUID, err error) {
	if err := erasure.Lock(ctx, l.Tx); err != nil { // before setApart writes to the registry
		return nil, err
	}
	named := &Subject{People: union(request.People), Submissions: union(request.Submissions)}
	err = l.NewRaw(`
		SELECT coalesce(alias_of, id) FROM people WHERE id = ANY (?people)
		UNION SELECT person_id FROM submissions WHERE id = ANY (?submissions)`, named).Scan(ctx, &touched)
	if err != nil {
		return nil, err
	}
	for i, person := range touched {
		if touched[i], err = l.setApart(ctx, person, named); err != nil {
			return nil, err
		}
	}

	subject, err := SubjectOf(ctx, l.Tx, touched...)
	if err != nil {
		return nil, err
	}
	subject.People, subject.Submissions, subject.Leads = union(
		subject.People,
		named.People,
	), named.Submissions, union(
		subject.Leads,
		request.Leads,
	)
	err = l.NewRaw(`
		SELECT lead FROM unnest(?leads::uuid[]) AS lead
		WHERE NOT EXISTS (SELECT FROM submissions WHERE lead_id = lead AND id <> ALL (?submissions))`, subject).Scan(ctx, &subject.OwnLeads)
	if err != nil {
		return nil, err
	}
	return touched, l.purge(ctx, facts.ErasureBatch{ErasureID: l.command, Last: true}, subject)
}

// setApart makes two of a person who has submissions besides the named ones, and returns whom to erase.
// Each side keeps its own ids, and one that had none gets a new one.
func (l *Ledger) setApart(ctx context.Context, person uuid.UUID, named *Subject) (uuid.UUID, error) {
	var submissions, family []uuid.UUID
	if err := l.NewRaw(`SELECT id FROM submissions WHERE person_id = ?`, person).Scan(ctx, &submissions); err != nil {
		return person, err
	}
	going, staying := split(submissions, func(id uuid.UUID) bool { return slices.Contains(named.Submissions, id) })
	if len(staying) == 0 {
		return person, nil
	}
	err := l.NewRaw(`SELECT id FROM people WHERE id = ?0 OR alias_of = ?0 ORDER BY id <> ?0, first_identified_at, id`, person).
		Scan(ctx, &family)
	if err != nil {
		return person, err
	}
	gone, kept := split(family, func(id uuid.UUID) bool { return slices.Contains(named.People, id) })
	erased, err := l.gather(ctx, gone, going)
	if err != nil {
		return person, err
	}
	living, err := l.gather(ctx, kept, staying)
	if err != nil {
		return person, err
	}

	// A merge that stood across the two would take an erased id along in a later unmerge.
	var across []lineage
	err = l.NewSelect().Model(&across).Where(stands).
		Where("kind = ?0 AND person_id = ANY (?1) AND survivor(person_id) <> survivor(other_id)", merged, pgdialect.Array(family)).
		Scan(ctx)
	if err != nil {
		return person, err
	}
	for _, step := range across {
		if err := l.record(
			ctx,
			&lineage{
				Kind:     unmerged,
				PersonID: step.PersonID,
				OtherID:  step.OtherID,
				UndoesID: step.ID,
				Grounds:  l.grounds(byHand),
			},
		); err != nil {
			return person, err
		}
	}
	if living == person {
		return erased, l.settle(ctx, living)
	}
	return erased, l.announce(
		ctx,
		facts.PersonUnmerged,
		&lineage{Kind: detached, PersonID: erased, OtherID: living, Grounds: l.grounds(byHand)},
		staying,
	)
}

// gather makes one person of some ids and submissions. That is the first id, or a new one.
func (l *Ledger) gather(ctx context.Context, people, submissions []uuid.UUID) (person uuid.UUID, err error) {
	if len(people) > 0 {
		person = people[0]
	} else if person, err = l.newPerson(ctx); err != nil {
		return person, err
	}
	err = l.exec(ctx, `
		UPDATE people SET alias_of = nullif(?0::uuid, id), updated_at = now() WHERE id = ANY (?1::uuid[]);
		UPDATE submissions SET home_id = ?0, joined = false WHERE id = ANY (?2::uuid[]) AND home_id <> ALL (?1::uuid[])`,
		person, pgdialect.Array(union(people)), pgdialect.Array(submissions))
	if err != nil {
		return person, err
	}
	return person, l.move(ctx, append(submissions, uuid.Nil), person)
}

// union is never nil, which SQL would take for null.
func union(lists ...[]uuid.UUID) []uuid.UUID {
	all := append([]uuid.UUID{}, slices.Concat(lists...)...)
	slices.SortFunc(all, ids.Compare)
	return slices.Compact(all)
}
