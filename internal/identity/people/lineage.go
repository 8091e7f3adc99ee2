package people

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
)

type lineageKind string

const (
	joined   lineageKind = "join"
	merged   lineageKind = "merge"
	detached lineageKind = "detach"
	unmerged lineageKind = "unmerge"
)

// lineage is one step in how people came to be one or two. Steps are only ever added.
type lineage struct {
	bun.BaseModel `bun:"person_merges,alias:step"`
	facts.Grounds

	ID            uuid.UUID `bun:",pk"`
	TenantID      uuid.UUID
	Kind          lineageKind
	PersonID      uuid.UUID
	OtherID       uuid.UUID `bun:",nullzero"`
	SubmissionID  uuid.UUID `bun:",nullzero"`
	UndoesID      uuid.UUID `bun:",nullzero"`
	SourceEventID uuid.UUID
	CommandID     uuid.UUID `bun:",nullzero"`
	CreatedAt     time.Time `bun:",nullzero"`
}

// stands is true of a step that has not been undone.
const stands = `NOT EXISTS (SELECT FROM person_merges undoing WHERE undoing.undoes_id = step.id)`

func (l *Ledger) record(ctx context.Context, step *lineage) error {
	step.ID, step.TenantID, step.SourceEventID, step.CommandID = ids.New(), l.Tenant, l.cause, l.command
	_, err := l.NewInsert().Model(step).Exec(ctx)
	return err
}

// move gives submissions to a person, each with the attributes that came with it.
func (l *Ledger) move(ctx context.Context, submissions []uuid.UUID, to uuid.UUID) error {
	return l.exec(ctx, `
		UPDATE submissions SET person_id = ?1, updated_at = now() WHERE id IN (?0);
		UPDATE attributes SET person_id = ?1, updated_at = now() WHERE submission_id IN (?0)`, bun.List(submissions), to)
}

// announce records a step that has moved submissions, and tells the other services.
func (l *Ledger) announce(
	ctx context.Context,
	as broker.Type[facts.Regrouping],
	step *lineage,
	moved []uuid.UUID,
) error {
	if err := l.record(ctx, step); err != nil {
		return err
	}
	if err := l.settle(ctx, step.PersonID, step.OtherID); err != nil {
		return err
	}
	links, err := l.links(ctx, moved...)
	if err != nil {
		return err
	}
	return l.store.Outbox.Add(ctx, l.Tx, as.With(facts.Regrouping{
		Links: links, Grounds: step.Grounds, MergeID: step.ID, PersonID: step.PersonID, OtherID: step.OtherID,
	}))
}
