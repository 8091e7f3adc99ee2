package tracking

import (
	"context"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/tracking/journey"
)

// filtered resolves a root list.
func filtered[R page.Row, T any](
	ctx context.Context, first int, after *string, given *facts.Filter, present func(R) T,
	read func(context.Context, journey.Filter, page.Request) ([]R, error),
) (page.Page[T], error) {
	filter, err := journey.ParseFilter(graph.OrZero(given))
	if err != nil {
		return page.Page[T]{}, err
	}
	return graph.Page(
		first,
		after,
		present,
		func(request page.Request) ([]R, error) { return read(ctx, filter, request) },
	)
}

func period(from, to *time.Time) journey.Period {
	return journey.Period{From: graph.OrZero(from), To: graph.OrZero(to)}
}
