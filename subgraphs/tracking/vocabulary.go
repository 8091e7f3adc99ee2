package tracking

import (
	"cmp"
	"context"

	"cortex/internal/platform/graph"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/discovery"
	"cortex/subgraphs/tracking/model"
)

func (q query) Vocabulary(ctx context.Context) ([]*model.Word, error) {
	vocabulary, err := config.Vocabulary(ctx, q.db, graph.Caller(ctx).Tenant)
	if err != nil {
		return nil, err
	}
	return graph.Map(vocabulary, presentWord), nil
}

func presentWord(word config.Word) *model.Word {
	return &model.Word{
		Catalog:     graph.Enum[model.Catalog](word.Catalog),
		Key:         word.Key,
		Source:      graph.Enum[model.WordSource](word.Source),
		FirstSeenAt: graph.Optional(word.FirstSeenAt),
	}
}

func (q query) DiscoveryQueue(ctx context.Context) (*model.DiscoveryQueue, error) {
	refused, err := discovery.List(ctx, q.db, graph.Caller(ctx).Tenant, discovery.RefusedField)
	if err != nil {
		return nil, err
	}
	var present presenter
	queue := &model.DiscoveryQueue{}
	for _, field := range refused {
		if field.Name == discovery.Unnamed {
			queue.Overflow += field.Times
			continue
		}
		queue.Fields = append(queue.Fields, &model.RefusedField{
			Key:         field.Name,
			Label:       cmp.Or(field.Label, field.Name),
			Personal:    field.IsPersonal || pii.IsPersonalKey(field.Name),
			Property:    present.property(field.OwnerID),
			Times:       field.Times,
			FirstSeenAt: field.FirstSeenAt,
			LastSeenAt:  field.LastSeenAt,
			Pages:       field.Pages,
		})
	}
	return queue, nil
}
