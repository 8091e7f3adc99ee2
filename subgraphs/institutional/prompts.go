package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/prompts"
	"cortex/internal/institutional/reviewer"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/postgres"
	"cortex/subgraphs/institutional/model"
)

func (q query) Prompts(ctx context.Context) ([]*model.Prompt, error) {
	all, err := read(ctx, q.root, func(tx *postgres.Tx) ([]*prompts.State, error) { return prompts.All(ctx, tx) })
	var present presenter
	return graph.Map(all, func(state *prompts.State) *model.Prompt {
		presented := present.prompt(&state.Prompt)
		presented.Latest = graph.Map(state.Drafts, presentDraft)
		return presented
	}), err
}

type prompt struct{ history[*model.Prompt] }

func (prompt) Drafts(_ context.Context, obj *model.Prompt, first int) ([]*model.PromptDraft, error) {
	return obj.Latest[:min(max(first, 0), len(obj.Latest))], nil
}

func (m mutation) DraftPrompt(
	ctx context.Context,
	ai string,
	kind model.PromptKind,
	version int,
	text string,
) (*model.PromptDraft, error) {
	return edit(ctx, m, presentDraft, func(editor versioned.Editor) (*prompts.Draft, error) {
		return prompts.Write(
			ctx,
			editor,
			version,
			facts.Prompt{AI: ai, Kind: graph.FromEnum[facts.PromptKind](kind), Text: text},
		)
	})
}

func (m mutation) RetryPromptReview(ctx context.Context, draft uuid.UUID) (*model.PromptDraft, error) {
	return edit(ctx, m, presentDraft, func(editor versioned.Editor) (*prompts.Draft, error) {
		return prompts.Retry(ctx, editor, draft)
	})
}

func (m mutation) RollBackPrompt(
	ctx context.Context,
	ai string,
	kind model.PromptKind,
	version, to int,
) (*model.Prompt, error) {
	return edit(ctx, m, new(presenter).prompt, func(editor versioned.Editor) (*prompts.Prompt, error) {
		return prompts.RollBack(ctx, editor, ai, graph.FromEnum[facts.PromptKind](kind), version, to)
	})
}

func (p *presenter) prompt(row *prompts.Prompt) *model.Prompt {
	return &model.Prompt{
		Versioned: p.versioned(row),
		AI:        row.AI,
		Kind:      graph.Enum[model.PromptKind](row.Kind),
		Text:      graph.Optional(row.Text),
	}
}

func presentDraft(d *prompts.Draft) *model.PromptDraft {
	return &model.PromptDraft{
		ID:         d.ID,
		Text:       d.Text,
		BaseText:   d.BaseText,
		Status:     graph.Enum[model.DraftStatus](d.Status),
		Reason:     graph.Optional(d.Reason),
		Checks:     graph.Map(d.Checks, func(c reviewer.Check) *model.PromptCheck { return new(model.PromptCheck(c)) }),
		Model:      graph.Optional(d.Model),
		AuthorName: d.AuthorName,
		CreatedAt:  d.CreatedAt,
	}
}
