package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/aliases"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) Aliases(ctx context.Context) ([]*model.Alias, error) {
	return list(ctx, q, "kind DESC, lower(name)", new(presenter).alias)
}

func (m mutation) PutAlias(
	ctx context.Context,
	id *uuid.UUID,
	version *int,
	of model.AliasKind,
	name string,
	spellings []string,
) (*model.Alias, error) {
	typed := facts.Alias{Of: graph.FromEnum[facts.AliasKind](of), Name: name, Aliases: spellings}
	return edit(ctx, m, new(presenter).alias, func(editor versioned.Editor) (*aliases.Alias, error) {
		return aliases.Put(ctx, editor, graph.OrZero(id), graph.OrZero(version), typed)
	})
}

func (m mutation) RemoveAlias(ctx context.Context, id uuid.UUID, version int) (*model.Alias, error) {
	return remove(ctx, m, &aliases.Alias{}, id, version, new(presenter).alias)
}

func (p *presenter) alias(row *aliases.Alias) *model.Alias {
	return &model.Alias{
		Versioned: p.versioned(row),
		Of:        graph.Enum[model.AliasKind](row.Kind),
		Name:      row.Name,
		Aliases:   row.Spellings,
	}
}
