package people

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
	"cortex/internal/shared/erasure"
)

// ReapplyErasure erases again, in a restored backup, what an erasure took after that backup was made.
//
// People may have been merged or separated in between, so it goes by submissions, which never change sender. Those
// that the request names are erased, and no other is. Ids that the backup lacks get tombstones too, since a submission
// may be waiting in tracking's inbox, and a browser may have been anonymous.
func ReapplyErasure(
	ctx context.Context, e *Editor, request facts.ReapplicationRequest,
) (touched []uuid.UUID, err error) {
	// Splitting a person writes to the lead registry, which must not come before this lock.
	if err := erasure.Lock(ctx, e.Tx); err != nil {
		return nil, fmt.Errorf("take the erasure lock: %w", err)
	}
	named := &Subject{People: union(request.People), Submissions: union(request.Submissions)}
	var affected []uuid.UUID
	err = e.NewRaw(`
		SELECT coalesce(alias_of, id) FROM people WHERE id = ANY (?people)
		UNION
		SELECT person_id FROM submissions WHERE id = ANY (?submissions)`,
		named).Scan(ctx, &affected)
	if err != nil {
		return nil, fmt.Errorf("find the people whom the erasure names: %w", err)
	}
	for _, person := range affected {
		toErase, err := e.splitForErasure(ctx, person, named)
		if err != nil {
			return nil, err
		}
		touched = append(touched, toErase)
	}

	subject, err := LoadSubject(ctx, e.Tx, touched...)
	if err != nil {
		return nil, err
	}
	subject.People = union(subject.People, named.People)
	subject.Submissions = named.Submissions
	subject.Leads = union(subject.Leads, request.Leads)
	err = e.NewRaw(`
		SELECT lead
		FROM unnest(?leads::uuid[]) AS lead
		WHERE NOT EXISTS (SELECT FROM submissions WHERE lead_id = lead AND id <> ALL (?submissions))`,
		subject).Scan(ctx, &subject.OwnLeads)
	if err != nil {
		return nil, fmt.Errorf("find the leads that nobody else has used: %w", err)
	}
	return touched, e.eraseSubject(ctx, facts.ErasureBatch{ErasureID: e.commandID, Last: true}, subject)
}

// splitForErasure returns whom to erase. If the person has submissions besides the named ones, it first splits them in
// two. Each side keeps its own ids, and a side that had none gets a new one.
func (e *Editor) splitForErasure(ctx context.Context, person uuid.UUID, named *Subject) (uuid.UUID, error) {
	submissions, err := e.loadSubmissionIDs(ctx, person)
	if err != nil {
		return uuid.Nil, err
	}
	erasedSubmissions, keptSubmissions := partition(submissions, func(id uuid.UUID) bool {
		return slices.Contains(named.Submissions, id)
	})
	if len(keptSubmissions) == 0 {
		return person, nil
	}

	var allIDs []uuid.UUID // The survivor's id is first.
	err = e.NewRaw(`
		SELECT id
		FROM people
		WHERE id = ?person_id OR alias_of = ?person_id
		ORDER BY id <> ?person_id, first_identified_at, id`,
		postgres.Args{"person_id": person}).Scan(ctx, &allIDs)
	if err != nil {
		return uuid.Nil, fmt.Errorf("list the person's ids: %w", err)
	}
	erasedIDs, keptIDs := partition(allIDs, func(id uuid.UUID) bool { return slices.Contains(named.People, id) })

	toErase, err := e.combineIntoPerson(ctx, erasedIDs, erasedSubmissions)
	if err != nil {
		return uuid.Nil, err
	}
	kept, err := e.combineIntoPerson(ctx, keptIDs, keptSubmissions)
	if err != nil {
		return uuid.Nil, err
	}
	if err := e.undoMergesAcrossSplit(ctx, allIDs); err != nil {
		return uuid.Nil, err
	}

	if kept == person {
		return toErase, e.refreshPeople(ctx, kept)
	}
	step := &lineageStep{Kind: stepDetach, PersonID: toErase, OtherID: kept, Grounds: e.grounds(manualEvidence)}
	return toErase, e.finishMove(ctx, facts.PersonUnmerged, step, keptSubmissions)
}

// combineIntoPerson makes one person of some ids and submissions. That person is the first of the ids, or a new one.
func (e *Editor) combineIntoPerson(ctx context.Context, personIDs, submissions []uuid.UUID) (uuid.UUID, error) {
	if len(personIDs) == 0 {
		created, err := e.createPerson(ctx)
		if err != nil {
			return uuid.Nil, err
		}
		personIDs = []uuid.UUID{created}
	}
	person := personIDs[0]

	if err := e.setSurvivor(ctx, personIDs, person); err != nil {
		return uuid.Nil, err
	}
	_, err := e.ExecContext(ctx, `
		UPDATE submissions
		SET home_id = ?person_id, joined = false
		WHERE id = ANY (?submissions) AND home_id <> ALL (?person_ids)`,
		postgres.Args{"person_id": person, "submissions": idArray(submissions), "person_ids": idArray(personIDs)})
	if err != nil {
		return uuid.Nil, fmt.Errorf("give submissions their new home: %w", err)
	}
	return person, e.moveSubmissions(ctx, submissions, person)
}

// undoMergesAcrossSplit records as undone each merge between ids that now stand for two people. Otherwise a later
// unmerge would take an erased id along.
func (e *Editor) undoMergesAcrossSplit(ctx context.Context, personIDs []uuid.UUID) error {
	var merges []lineageStep
	err := e.NewSelect().Model(&merges).
		Where("kind = ? AND person_id = ANY (?)", stepMerge, idArray(personIDs)).
		Where("survivor(person_id) <> survivor(other_id)").
		Where(isNotUndone).
		Scan(ctx)
	if err != nil {
		return fmt.Errorf("load the merges across a split: %w", err)
	}
	for _, merge := range merges {
		step := &lineageStep{
			Kind:     stepUnmerge,
			PersonID: merge.PersonID,
			OtherID:  merge.OtherID,
			UndoesID: merge.ID,
			Grounds:  e.grounds(manualEvidence),
		}
		if err := e.recordStep(ctx, step); err != nil {
			return err
		}
	}
	return nil
}
