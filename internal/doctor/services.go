package doctor

import (
	"context"

	"cortex/internal/admin"
	"cortex/internal/institutional/services"
)

// checkOutsideServices warns of each one that is not keeping up. None of them can stop Cortex, so none is a failure.
func (c checker) checkOutsideServices(ctx context.Context) {
	statuses, err := admin.ServiceStatuses(ctx, c.settings)
	if err != nil {
		return // Institutional is another machine's, or the check of its database has already said what is wrong.
	}
	for _, status := range statuses {
		subject := "service " + status.Name
		queue := status.Queue
		switch {
		case status.Subgraph == services.LeftOut:
			c.reportf(Warning, subject, "its subgraph is left out of the graph: %s", status.SubgraphProblem)
		case status.Subgraph == services.Down:
			c.reportf(Warning, subject, "its subgraph does not answer at %s", status.SubgraphURL)
		case queue == nil:
			c.reportf(Warning, subject, "its queue could not be read: run cortex migrate")
		case queue.Waiting > 0 && queue.Consumers == 0:
			c.reportf(Warning, subject, "nothing reads its queue, in which %d facts wait", queue.Waiting)
		case queue.Dead > 0:
			c.reportf(Warning, subject, "dead letters: %d. See cortex dlq list %s", queue.Dead, queue.Name)
		default:
			c.reportf(OK, subject, "%d facts wait in its queue", queue.Waiting)
		}
	}
}
