package institutional

import (
	"context"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/properties"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

const (
	readLeads        = "leads.list.read"
	readCatalog      = "capture.catalog.read"
	manageCatalog    = "capture.catalog.manage"
	readProperties   = "capture.properties.read"
	manageProperties = "capture.properties.manage"
)

func (q query) Properties(ctx context.Context) ([]*model.DigitalProperty, error) {
	return list(ctx, q, "lower(name)", new(presenter).property)
}

func (q query) Property(ctx context.Context, id uuid.UUID) (*model.DigitalProperty, error) {
	found, err := byID(ctx, q.root, new(presenter).property)([]uuid.UUID{id})
	return found[id], err
}

// FindManyDigitalPropertyByIDs also serves the Leads list and the discovery queue, which show each property's name.
func (e entity) FindManyDigitalPropertyByIDs(
	ctx context.Context,
	keys []*model.DigitalPropertyByIDsInput,
) ([]*model.DigitalProperty, error) {
	caller := graph.Caller(ctx)
	if err := caller.Require(readLeads, readProperties, manageProperties, readCatalog, manageCatalog); err != nil {
		return nil, err
	}
	idOf := func(key *model.DigitalPropertyByIDsInput) uuid.UUID { return key.ID }
	return entities(ctx, e, keys, idOf, new(presenter).property)
}

func (e entity) FindManyIngestKeyByIDs(
	ctx context.Context,
	keys []*model.IngestKeyByIDsInput,
) ([]*model.IngestKey, error) {
	if err := graph.Caller(ctx).Require(readProperties, manageProperties); err != nil {
		return nil, err
	}
	idOf := func(key *model.IngestKeyByIDsInput) uuid.UUID { return key.ID }
	return entities(ctx, e, keys, idOf, new(presenter).keyFor(ctx))
}

type property struct {
	history[*model.DigitalProperty]
}

func (p property) Keys(ctx context.Context, obj *model.DigitalProperty) ([]*model.IngestKey, error) {
	propertyOf := func(key *properties.IngestKey) uuid.UUID { return key.PropertyID }
	return children(ctx, p.root, obj.Sibling, obj.ID, "id", propertyOf, new(presenter).keyFor(ctx))
}

func (m mutation) CreateProperty(ctx context.Context, input model.PropertyInput) (*model.DigitalProperty, error) {
	return edit(ctx, m, new(presenter).property, func(editor versioned.Editor) (*properties.Property, error) {
		created, _, err := properties.Create(ctx, editor, propertyInput(input))
		return created, err
	})
}

func (m mutation) UpdateProperty(
	ctx context.Context,
	id uuid.UUID,
	version int,
	input model.PropertyInput,
) (*model.DigitalProperty, error) {
	return edit(ctx, m, new(presenter).property, func(editor versioned.Editor) (*properties.Property, error) {
		return properties.Update(ctx, editor, id, version, propertyInput(input))
	})
}

func (m mutation) IssueKey(ctx context.Context, propertyID uuid.UUID, kind model.KeyKind) (*model.IngestKey, error) {
	return edit(ctx, m, new(presenter).key, func(editor versioned.Editor) (*properties.IngestKey, error) {
		return properties.IssueKey(ctx, editor, propertyID, graph.FromEnum[facts.KeyKind](kind))
	})
}

func (m mutation) RetireKey(
	ctx context.Context,
	id uuid.UUID,
	version int,
	validUntil time.Time,
) (*model.IngestKey, error) {
	return edit(ctx, m, new(presenter).key, func(editor versioned.Editor) (*properties.IngestKey, error) {
		return properties.RetireKey(ctx, editor, id, version, validUntil)
	})
}

// propertyInput keeps an absent list nil, which leaves it as it is. An empty list clears it.
func propertyInput(given model.PropertyInput) properties.Input {
	input := properties.Input{
		Name:            given.Name,
		Origins:         given.Origins,
		Tools:           given.Tools,
		BrowserPurchase: graph.FromEnum[facts.PurchasePolicy](graph.OrZero(given.BrowserPurchase)),
	}
	if given.FieldMap != nil {
		input.FieldMap = graph.Map(given.FieldMap, func(mapping *model.FieldMappingInput) properties.Mapping {
			return properties.Mapping(*mapping)
		})
	}
	if given.ToolLinks != nil {
		input.ToolLinks = graph.Map(given.ToolLinks, func(link *model.ToolLinkInput) properties.ToolLink {
			return properties.ToolLink(*link)
		})
	}
	return input
}

func (p *presenter) property(row *properties.Property) *model.DigitalProperty {
	return &model.DigitalProperty{
		Sibling:         p.Add(row.ID),
		Name:            row.Name,
		Version:         row.Version,
		Origins:         row.Origins,
		Tools:           row.Tools,
		BrowserPurchase: graph.Enum[model.PurchasePolicy](row.BrowserPurchase),
		ToolLinks: graph.Pairs(row.ToolLinks, func(tool, url string) *model.ToolLink {
			return &model.ToolLink{Tool: tool, URL: url}
		}),
		FieldMap: graph.Pairs(row.FieldMap, func(field, target string) *model.FieldMapping {
			return &model.FieldMapping{Field: field, Target: target}
		}),
	}
}

// keyFor shortens a webhook's secret for a caller who only reads: whoever has it can post leads.
func (p *presenter) keyFor(ctx context.Context) func(*properties.IngestKey) *model.IngestKey {
	return func(row *properties.IngestKey) *model.IngestKey {
		key := p.key(row)
		if key.Kind == model.KeyKindFormHook && !graph.Caller(ctx).Can(manageProperties) {
			key.Value = key.Value[:7] + "…" + key.Value[len(key.Value)-4:]
		}
		return key
	}
}

func (p *presenter) key(row *properties.IngestKey) *model.IngestKey {
	return &model.IngestKey{
		Sibling:    p.Add(row.ID),
		Kind:       graph.Enum[model.KeyKind](row.Kind),
		Value:      row.Value,
		CreatedAt:  row.CreatedAt,
		ValidUntil: graph.Optional(row.ValidUntil),
		Version:    row.Version,
	}
}
