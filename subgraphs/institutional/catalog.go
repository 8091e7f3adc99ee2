package institutional

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/catalog"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) CatalogEntries(ctx context.Context) ([]*model.CatalogEntry, error) {
	return list(ctx, q, "catalog, key", new(presenter).catalogEntry)
}

func (m mutation) AddCatalogEntry(
	ctx context.Context,
	to model.Catalog,
	key, label string,
) (*model.CatalogEntry, error) {
	return edit(ctx, m, new(presenter).catalogEntry, func(editor versioned.Editor) (*catalog.Entry, error) {
		return catalog.Add(ctx, editor, graph.FromEnum[facts.Catalog](to), key, label)
	})
}

func (m mutation) RemoveCatalogEntry(ctx context.Context, id uuid.UUID, version int) (*model.CatalogEntry, error) {
	return remove(ctx, m, &catalog.Entry{}, id, version, new(presenter).catalogEntry)
}

func (p *presenter) catalogEntry(row *catalog.Entry) *model.CatalogEntry {
	return &model.CatalogEntry{
		Sibling: p.Add(row.ID),
		Catalog: graph.Enum[model.Catalog](row.Catalog),
		Key:     row.Key,
		Label:   row.Label,
		Version: row.Version,
	}
}
