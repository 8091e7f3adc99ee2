package people

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
)

type stepKind string

const (
	// stepJoin gives a new submission to a person who already exists.
	stepJoin stepKind = "join"
	// stepMerge makes one person absorb another.
	stepMerge stepKind = "merge"
	// stepDetach takes a submission from its person.
	stepDetach stepKind = "detach"
	// stepUnmerge brings an absorbed person back.
	stepUnmerge stepKind = "unmerge"
)

// lineageStep is one step in how people came to be one or two. Steps are only ever added: one is undone by a later
// step that names it.
type lineageStep struct {
	bun.BaseModel `bun:"person_merges,alias:step"`
	facts.Grounds

	ID       uuid.UUID `bun:",pk"`
	TenantID uuid.UUID
	Kind     stepKind
	PersonID uuid.UUID
	// OtherID is who was absorbed into the person, or came out of them.
	OtherID       uuid.UUID `bun:",nullzero"`
	SubmissionID  uuid.UUID `bun:",nullzero"`
	UndoesID      uuid.UUID `bun:",nullzero"`
	SourceEventID uuid.UUID
	// CommandID is zero for a step that the matcher took.
	CommandID uuid.UUID `bun:",nullzero"`
	CreatedAt time.Time `bun:",nullzero"`
}

// isNotUndone is true of the row "step" if no later step has undone it.
const isNotUndone = `NOT EXISTS (SELECT FROM person_merges undoing WHERE undoing.undoes_id = step.id)`

// recordStep stores a step, with the fact and the command that caused it.
func (e *Editor) recordStep(ctx context.Context, step *lineageStep) error {
	step.ID = ids.New()
	step.TenantID = e.Tenant
	step.SourceEventID = e.eventID
	step.CommandID = e.commandID
	if _, err := e.NewInsert().Model(step).Exec(ctx); err != nil {
		return fmt.Errorf("record the %s: %w", step.Kind, err)
	}
	return nil
}

// finishMove follows every move of submissions between two people. It records the step, refreshes both people, and
// publishes where the submissions now are.
func (e *Editor) finishMove(
	ctx context.Context, factType broker.Type[facts.Regrouping], step *lineageStep, moved []uuid.UUID,
) error {
	if err := e.recordStep(ctx, step); err != nil {
		return err
	}
	if err := e.refreshPeople(ctx, step.PersonID, step.OtherID); err != nil {
		return err
	}
	links, err := e.refreshLinks(ctx, moved...)
	if err != nil {
		return err
	}
	return e.store.Outbox.Add(ctx, e.Tx, factType.With(facts.Regrouping{
		Links:    links,
		Grounds:  step.Grounds,
		MergeID:  step.ID,
		PersonID: step.PersonID,
		OtherID:  step.OtherID,
	}))
}
