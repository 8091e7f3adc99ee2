package tracking

import (
	"context"

	"github.com/google/uuid"

	"cortex/internal/platform/graph"
	"cortex/internal/tracking/discovery"
	"cortex/subgraphs/tracking/model"
)

// FindManyIngestKeyByIDs shows an unknown key, like another tenant's, as never used.
func (e entity) FindManyIngestKeyByIDs(
	ctx context.Context, keys []*model.IngestKeyByIDsInput,
) ([]*model.IngestKey, error) {
	caller := graph.Caller(ctx)
	if err := caller.Require(readProperties, manageProperties); err != nil {
		return nil, err
	}
	uses, err := discovery.List(ctx, e.db, caller.Tenant, discovery.KeyPage)
	if err != nil {
		return nil, err
	}
	usesByKey := map[uuid.UUID][]discovery.Sighting{}
	for _, use := range uses {
		usesByKey[use.OwnerID] = append(usesByKey[use.OwnerID], use)
	}
	return graph.Map(keys, func(key *model.IngestKeyByIDsInput) *model.IngestKey {
		return presentIngestKey(key.ID, usesByKey[key.ID])
	}), nil
}

func presentIngestKey(id uuid.UUID, uses []discovery.Sighting) *model.IngestKey {
	key := &model.IngestKey{ID: id}
	for _, use := range uses {
		if use.Name == discovery.Unnamed {
			key.LastUsedAt = &use.LastSeenAt
		} else {
			key.Pages = append(key.Pages, &model.KeyPage{URL: use.Name, LastUsedAt: use.LastSeenAt})
		}
	}
	return key
}
