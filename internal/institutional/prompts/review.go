package prompts

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"cortex/internal/institutional/reviewer"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/jobs"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
	"cortex/internal/platform/worker"
)

// ReviewsAtOnce keeps one slow answer from holding up every other draft.
const ReviewsAtOnce = 4

// noVerdictBackoff paces the reviews of a draft while the reviewer gives no verdict.
var noVerdictBackoff = worker.Backoff{Min: 10 * time.Second, Max: 15 * time.Minute}

// ReviewArgs names a draft that waits for its review.
type ReviewArgs struct {
	TenantID uuid.UUID `json:"tenant_id"`
	DraftID  uuid.UUID `json:"draft_id"`
}

// Kind implements [river.JobArgs].
func (ReviewArgs) Kind() string { return "prompt_review" }

func requestReview(ctx context.Context, tx *postgres.Tx, draft uuid.UUID) error {
	return jobs.AddOrRetry(ctx, tx, ReviewArgs{TenantID: tx.Tenant, DraftID: draft})
}

// ReviewWorker has a draft reviewed, and publishes it if it is approved.
type ReviewWorker struct {
	river.WorkerDefaults[ReviewArgs]

	Store    versioned.Store
	Reviewer reviewer.Settings
}

// Timeout leaves time to save the outcome of the slowest review.
func (w ReviewWorker) Timeout(*river.Job[ReviewArgs]) time.Duration {
	return w.Reviewer.Timeout + time.Minute
}

// Work does nothing to a draft that no longer waits.
func (w ReviewWorker) Work(ctx context.Context, job *river.Job[ReviewArgs]) error {
	var waiting []*Draft
	err := w.Store.DB.InTenant(ctx, job.Args.TenantID, func(tx *postgres.Tx) error {
		return tx.NewSelect().Model(&waiting).Where("id = ? AND status = ?", job.Args.DraftID, Waiting).Scan(ctx)
	})
	if err != nil {
		return fmt.Errorf("load the draft: %w", err)
	}
	if len(waiting) == 0 {
		return nil
	}
	draft := waiting[0]

	verdict, err := w.Reviewer.Review(ctx, draft.Prompt, draft.BaseText)
	draft.Attempts++
	draft.Checks = verdict
	draft.Model = w.Reviewer.Model
	draft.Status, draft.Reason = reviewOutcome(verdict, err)

	if err := w.saveReview(ctx, draft); err != nil {
		return fmt.Errorf("save the review: %w", err)
	}
	if draft.Status == Waiting {
		return river.JobSnooze(noVerdictBackoff.Delay(draft.Attempts))
	}
	return nil
}

// reviewOutcome returns a reviewed draft's status and, if it still waits, the reason.
func reviewOutcome(verdict reviewer.Verdict, err error) (Status, string) {
	if reason, ok := errors.AsType[reviewer.NoVerdictError](err); ok {
		return Waiting, string(reason)
	}
	if verdict.Approves() {
		return Approved, ""
	}
	return Rejected, ""
}

// saveReview does nothing to a draft that was superseded while it was being reviewed.
func (w ReviewWorker) saveReview(ctx context.Context, draft *Draft) error {
	author := token.Caller{ID: draft.CreatedBy, Name: draft.AuthorName, Tenant: draft.TenantID}
	return w.Store.Edit(ctx, author, func(editor versioned.Editor) error {
		prompt := &Prompt{}
		if err := editor.LockByKey(ctx, prompt, promptKey(draft.AI, draft.Kind)); err != nil {
			return err
		}
		update := editor.NewUpdate().Model(draft).
			Column("status", "reason", "checks", "model", "attempts").
			WherePK().Where("status = ?", Waiting)
		updated, err := editor.Affected(ctx, `?`, update)
		if err != nil {
			return err
		}
		if updated == 0 || draft.Status != Approved {
			return nil
		}
		return editor.Put(ctx, prompt, prompt.ID, prompt.Version, func() error {
			prompt.Prompt = draft.Prompt
			return nil
		})
	})
}
