// Package prompts governs what each AI is told. An edit is a draft, and only a reviewer's approval publishes it.
package prompts

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/reviewer"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
)

const maxLength = 50_000

// Prompt is what is published for one AI and kind.
type Prompt struct {
	versioned.Record
	facts.Prompt
}

// Fact implements [versioned.Entity].
func (p *Prompt) Fact() broker.Fact { return facts.PromptConfig.At(p.Stamp(), p.Prompt) }

// Status is where a draft stands.
type Status string

// The statuses.
const (
	Waiting    Status = "waiting"
	Approved   Status = "approved"
	Rejected   Status = "rejected"
	Superseded Status = "superseded"
)

// Draft is an edit, and its review.
type Draft struct {
	bun.BaseModel `bun:"prompt_drafts"`
	facts.Prompt

	ID            uuid.UUID `bun:",pk"`
	TenantID      uuid.UUID
	BaseText      string
	Status        Status
	Reason, Model string
	Checks        reviewer.Verdict `bun:"type:jsonb"`
	Attempts      int
	AuthorName    string
	CreatedBy     uuid.UUID
	CreatedAt     time.Time `bun:",nullzero"`
}

const ofPrompt = "ai = ? AND kind = ?"

// State is a prompt with its latest drafts, newest first. One that is not published has version 0.
type State struct {
	Prompt

	Drafts []*Draft `bun:"-"`
}

const shownDrafts = 10

// All returns each prompt that has had a draft, by AI. The drafts are read first, so an approved one is never newer than its prompt.
func All(ctx context.Context, tx *postgres.Tx) (all []*State, err error) {
	const drafted = `(SELECT DISTINCT ai, kind FROM prompt_drafts) drafted`
	var drafts []*Draft
	err = cmp.Or(
		tx.NewRaw(`
			SELECT d.* FROM `+drafted+`, LATERAL (SELECT * FROM prompt_drafts WHERE (ai, kind) = (drafted.ai, drafted.kind) ORDER BY created_at DESC LIMIT ?) d
			ORDER BY created_at DESC`, shownDrafts).Scan(ctx, &drafts),
		tx.NewRaw(`SELECT ai, kind, id, version, text FROM `+drafted+` LEFT JOIN prompts USING (ai, kind) ORDER BY ai, kind`).
			Scan(ctx, &all),
	)
	for _, state := range all {
		state.Drafts = slices.DeleteFunc(
			slices.Clone(drafts),
			func(d *Draft) bool { return d.AI != state.AI || d.Kind != state.Kind },
		)
	}
	return all, err
}

// Write saves a draft, in place of any that waits.
func Write(ctx context.Context, editor versioned.Editor, version int, typed facts.Prompt) (*Draft, error) {
	typed.Text = strings.TrimSpace(strings.ReplaceAll(typed.Text, "\r\n", "\n"))
	if typed.Text == "" || utf8.RuneCountInString(typed.Text) > maxLength || strings.ContainsRune(typed.Text, 0) {
		return nil, fault.BadInput.Because("prompt_length", "a prompt is text of 1 to %d characters", maxLength)
	}
	published, err := begin(ctx, editor, typed.AI, typed.Kind, version)
	if err != nil {
		return nil, err
	}
	if typed.AI = published.AI; typed.Text == published.Text {
		return nil, fault.BadInput.Because("prompt_unchanged", "that is the text that is already published")
	}
	draft := &Draft{
		Prompt:     typed,
		ID:         ids.New(),
		TenantID:   editor.Tenant,
		BaseText:   published.Text,
		Status:     Waiting,
		AuthorName: editor.Author.Name,
		CreatedBy:  editor.Author.ID,
	}
	if _, err := editor.NewInsert().Model(draft).Exec(ctx); err != nil {
		return nil, fmt.Errorf("save the draft: %w", err)
	}
	return draft, requestReview(ctx, editor.Tx, draft.ID)
}

// RollBack publishes an earlier version's text again. It was approved then, so it needs no review.
func RollBack(
	ctx context.Context,
	editor versioned.Editor,
	ai string,
	kind facts.PromptKind,
	version, to int,
) (*Prompt, error) {
	prompt, err := begin(ctx, editor, ai, kind, version)
	if err != nil {
		return nil, err
	}
	var text string
	err = editor.NewRaw(`SELECT fact_data->'config'->>'text' FROM revisions WHERE entity_id = ? AND version = ? AND version < ?`, prompt.ID, to, version).
		Scan(ctx, &text)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.BadInput.Errorf("that prompt has no earlier version %d", to)
	}
	if err != nil {
		return nil, err
	}
	return prompt, editor.Update(ctx, prompt, prompt.ID, version, func() error {
		prompt.Text = text
		return nil
	})
}

// begin returns what is published, if that is the version that the author saw, and supersedes the draft that waits.
func begin(
	ctx context.Context,
	editor versioned.Editor,
	ai string,
	kind facts.PromptKind,
	version int,
) (_ *Prompt, err error) {
	prompt := &Prompt{Prompt: facts.Prompt{Kind: kind}}
	if prompt.AI, err = versioned.Key("the AI's name", ai); err != nil {
		return nil, err
	}
	if err := editor.Find(ctx, prompt, ofPrompt, prompt.AI, kind); err != nil {
		return nil, err
	}
	if err := prompt.Expect(version); err != nil {
		return nil, err
	}
	_, err = editor.NewUpdate().
		Model((*Draft)(nil)).
		Set("status = ?, reason = ''", Superseded).
		Where(ofPrompt+" AND status = ?", prompt.AI, kind, Waiting).
		Exec(ctx)
	return prompt, err
}

// Retry makes a waiting draft due now.
func Retry(ctx context.Context, editor versioned.Editor, id uuid.UUID) (*Draft, error) {
	draft := &Draft{}
	err := editor.NewRaw(`UPDATE prompt_drafts SET reason = '' WHERE id = ? AND status = ? RETURNING *`, id, Waiting).
		Scan(ctx, draft)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, fault.BadInput.Errorf("no draft with that id is waiting")
	}
	if err != nil {
		return nil, fmt.Errorf("find the draft: %w", err)
	}
	return draft, requestReview(ctx, editor.Tx, draft.ID)
}
