package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/tracking/sightings"
	"cortex/subgraphs/tracking/model"
)

// FindManyIngestKeyByIDs shows an unknown key, like another tenant's, as never used.
func (e entity) FindManyIngestKeyByIDs(
	ctx context.Context,
	wanted []*model.IngestKeyByIDsInput,
) ([]*model.IngestKey, error) {
	caller := graph.Caller(ctx)
	if err := caller.Require("capture.properties.read", "capture.properties.manage"); err != nil {
		return nil, err
	}
	uses, err := sightings.List(ctx, e.db, caller.Tenant, sightings.KeyPage)
	byKey := map[uuid.UUID][]sightings.Sighting{}
	for _, use := range uses {
		byKey[use.OwnerID] = append(byKey[use.OwnerID], use)
	}
	return graph.Map(wanted, func(want *model.IngestKeyByIDsInput) *model.IngestKey {
		key := &model.IngestKey{ID: want.ID}
		for _, use := range byKey[want.ID] {
			if use.Name == sightings.Unnamed {
				key.LastUsedAt = &use.LastSeenAt
			} else {
				key.Pages = append(key.Pages, &model.KeyPage{URL: use.Name, LastUsedAt: use.LastSeenAt})
			}
		}
		return key
	}), err
}
