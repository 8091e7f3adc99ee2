package institutional

import (
	"context"

	"cortex/internal/institutional/services"
	"cortex/internal/platform/graph"
	"cortex/subgraphs/institutional/model"
)

func (q query) OutsideServices(ctx context.Context) ([]*model.OutsideService, error) {
	all, err := services.All(ctx, q.Store.DB)
	if err != nil {
		return nil, err
	}
	return graph.Map(services.Statuses(ctx, q.BrokerURL, all), presentService), nil
}

func presentService(status services.Status) *model.OutsideService {
	service := &model.OutsideService{
		Name:              status.Name,
		Subscriptions:     status.Subscriptions,
		Publications:      status.Publications,
		HoldsPersonalData: status.HoldsPersonalData,
		UpdatedAt:         status.UpdatedAt,
	}
	if queue := status.Queue; queue != nil {
		service.Queue = &model.ServiceQueue{Consumers: queue.Consumers, Waiting: queue.Waiting, DeadLetters: queue.Dead}
	}
	if status.Subgraph != "" {
		service.Subgraph = &model.ServiceSubgraph{
			State:   graph.Enum[model.SubgraphState](status.Subgraph),
			Problem: graph.Optional(status.SubgraphProblem),
		}
	}
	return service
}
