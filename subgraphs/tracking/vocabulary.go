package tracking

import (
	"cmp"
	"context"

	"cortex/internal/platform/graph"
	"cortex/internal/shared/pii"
	"cortex/internal/tracking/config"
	"cortex/internal/tracking/sightings"
	"cortex/subgraphs/tracking/model"
)

func (q query) Vocabulary(ctx context.Context) ([]*model.Word, error) {
	words, err := config.Vocabulary(ctx, q.db, graph.Caller(ctx).Tenant)
	return graph.Map(words, func(w config.Word) *model.Word {
		return &model.Word{
			Catalog: graph.Enum[model.Catalog](w.Catalog), Key: w.Key,
			Source: graph.Enum[model.WordSource](w.Source), FirstSeenAt: graph.Optional(w.FirstSeenAt),
		}
	}), err
}

func (q query) DiscoveryQueue(ctx context.Context) (*model.DiscoveryQueue, error) {
	refused, err := sightings.List(ctx, q.db, graph.Caller(ctx).Tenant, sightings.RefusedField)
	queue, present := &model.DiscoveryQueue{}, new(presenter)
	for _, s := range refused {
		if s.Name == sightings.Unnamed {
			queue.Overflow += s.Times
			continue
		}
		queue.Fields = append(queue.Fields, &model.RefusedField{
			Key:      s.Name,
			Label:    cmp.Or(s.Label, s.Name),
			Personal: s.IsPersonal || pii.IsPersonalKey(s.Name),
			Property: present.property(
				s.OwnerID,
			),
			Times:       s.Times,
			FirstSeenAt: s.FirstSeenAt,
			LastSeenAt:  s.LastSeenAt,
			Pages:       s.Pages,
		})
	}
	return queue, err
}
