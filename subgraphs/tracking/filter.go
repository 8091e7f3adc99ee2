package tracking

import (
	"context"
	"time"

	"cortex/internal/facts"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/tracking/journey"
)

// filteredPage resolves a root list: it reads one page of the rows that pass the filter, and presents each.
func filteredPage[Row page.Row, Node any](
	ctx context.Context,
	first int,
	after *string,
	given *facts.Filter,
	present func(Row) Node,
	list func(context.Context, journey.Filter, page.Request) ([]Row, error),
) (page.Page[Node], error) {
	filter, err := journey.ParseFilter(graph.OrZero(given))
	if err != nil {
		return page.Page[Node]{}, err
	}
	return graph.Page(first, after, present, func(request page.Request) ([]Row, error) {
		return list(ctx, filter, request)
	})
}

func period(from, to *time.Time) journey.Period {
	return journey.Period{From: graph.OrZero(from), To: graph.OrZero(to)}
}
