package people

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

// CreatePerson stores a person who has nothing yet.
func (e *Editor) CreatePerson(ctx context.Context) (uuid.UUID, error) {
	id := ids.New()
	return id, e.CreatePeople(ctx, id)
}

// CreatePeople stores people under new ids. They count as first identified in this order.
func (e *Editor) CreatePeople(ctx context.Context, people ...uuid.UUID) error {
	if len(people) == 0 {
		return nil
	}
	_, err := e.ExecContext(ctx, `INSERT INTO people (tenant_id, id) SELECT current_tenant(), unnest(?::uuid[])`,
		postgres.IDs(people))
	if err != nil {
		return fmt.Errorf("create people: %w", err)
	}
	return nil
}

// SurvivorOf returns the person that an id stands for after any merges, or zero if the tenant has no such id.
func (e *Editor) SurvivorOf(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	var person uuid.UUID
	if err := e.NewRaw(`SELECT survivor(?)`, id).Scan(ctx, &person); err != nil {
		return uuid.Nil, fmt.Errorf("find the person that an id stands for: %w", err)
	}
	return person, nil
}

// RequirePerson returns the person that an id stands for. It refuses if there is nobody, or they have been erased.
func (e *Editor) RequirePerson(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	person, err := e.SurvivorOf(ctx, id)
	if err != nil {
		return uuid.Nil, err
	}
	if person == uuid.Nil {
		return uuid.Nil, NotFound("person", id)
	}
	erased, err := e.IsErased(ctx, person)
	if err != nil {
		return uuid.Nil, err
	}
	if erased {
		return uuid.Nil, Refuse("erased", "that person has been erased")
	}
	return person, nil
}

// RefreshPeople restores what must hold between people, after values or reports have moved to or from these. Each
// document and each contact that was proved by use then has one owner, and enrolments follow their reports.
func (e *Editor) RefreshPeople(ctx context.Context, people ...uuid.UUID) error {
	if err := e.enforceOwnership(ctx, people); err != nil {
		return err
	}
	return e.RefreshEnrolments(ctx, people...)
}

// SetSurvivor makes each of the ids stand for a person. The person's own id may be among them.
func (e *Editor) SetSurvivor(ctx context.Context, people []uuid.UUID, survivor uuid.UUID) error {
	_, err := e.ExecContext(ctx, `
		UPDATE people
		SET alias_of = nullif(?survivor::uuid, id), updated_at = now()
		WHERE id = ANY (?people)`,
		postgres.Args{"survivor": survivor, "people": postgres.IDs(people)})
	if err != nil {
		return fmt.Errorf("point ids at their person: %w", err)
	}
	return nil
}
