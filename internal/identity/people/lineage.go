package people

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/identity/browsers"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
)

// StepKind says what a [LineageStep] did.
type StepKind string

const (
	// StepJoin gives a new submission to a person who already exists.
	StepJoin StepKind = "join"
	// StepMerge makes one person absorb another.
	StepMerge StepKind = "merge"
	// StepDetach takes a submission from its person.
	StepDetach StepKind = "detach"
	// StepUnmerge brings an absorbed person back.
	StepUnmerge StepKind = "unmerge"
)

// LineageStep is one step in how people came to be one or two. Steps are only ever added: one is undone by a later
// step that names it.
type LineageStep struct {
	bun.BaseModel `bun:"person_merges,alias:step"`
	facts.Grounds

	ID       uuid.UUID `bun:",pk"`
	TenantID uuid.UUID
	Kind     StepKind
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

// IsNotUndone is true of the row "step" if no later step has undone it.
const IsNotUndone = `NOT EXISTS (SELECT FROM person_merges undoing WHERE undoing.undoes_id = step.id)`

// RecordSteps stores steps, each with the fact and the command that caused it.
func (e *Editor) RecordSteps(ctx context.Context, steps ...*LineageStep) error {
	if len(steps) == 0 {
		return nil
	}
	for _, step := range steps {
		step.ID = ids.New()
		step.TenantID = e.Tenant
		step.SourceEventID = cmp.Or(step.SourceEventID, e.eventID)
		step.CommandID = e.CommandID
	}
	if _, err := e.NewInsert().Model(&steps).Returning("NULL").Exec(ctx); err != nil {
		return fmt.Errorf("record the %s: %w", steps[0].Kind, err)
	}
	return nil
}

// FinishMove follows every move of submissions between two people. It records the step, refreshes both people, and
// publishes where the submissions now are.
func (e *Editor) FinishMove(
	ctx context.Context, factType broker.Type[facts.Regrouping], step *LineageStep, moved []uuid.UUID,
) error {
	if err := e.RecordSteps(ctx, step); err != nil {
		return err
	}
	if err := e.RefreshPeople(ctx, step.PersonID, step.OtherID); err != nil {
		return err
	}
	// A move can bring a form under a refusal that was given with another.
	if err := browsers.DeleteUnconsented(ctx, e.Tx, moved); err != nil {
		return err
	}
	links, err := e.RefreshLinks(ctx, moved...)
	if err != nil {
		return err
	}
	return e.Store.Outbox.Add(ctx, e.Tx, factType.With(facts.Regrouping{
		Links:    links,
		Grounds:  step.Grounds,
		MergeID:  step.ID,
		PersonID: step.PersonID,
		OtherID:  step.OtherID,
	}))
}
