package doctor

import (
	"context"

	"cortex/internal/app"
	"cortex/internal/facts"
	"cortex/internal/platform/broker"
)

// checkQueues looks for a service's queues and their dead letters, and reports whether it could connect.
func (c checker) checkQueues(ctx context.Context, service, url string) (connected bool) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	subject := service + " broker"
	variable := app.Variable(service, "BROKER_URL")
	if url == "" {
		c.reportf(Failure, subject, "set %s", variable)
		return false
	}
	depths, err := broker.Depths(ctx, url, facts.Topology.ReadBy(service)...)
	if err != nil {
		c.reportf(Failure, subject, "%v: check %s, and run cortex migrate", err, variable)
		return false
	}
	c.reportf(OK, subject, "connected, with its %d queues", len(depths))
	for _, depth := range depths {
		level := Failure
		if depth.IsForOutside() {
			level = Warning // Those are an outside service's faults.
		}
		if depth.Dead > 0 {
			c.reportf(level, subject, "dead letters: %d. See cortex dlq list %s", depth.Dead, depth.Name)
		}
	}
	return true
}

// checkBindings compares the broker's bindings with the topology. An extra one could copy sealed personal data.
func (c checker) checkBindings(ctx context.Context, serviceURL string) {
	const subject = "bindings"
	if c.settings.AdminBrokerURL == "" {
		c.reportf(Warning, subject,
			"not checked: set CORTEX_ADMIN_BROKER_URL, since only an administrator can list them")
		return
	}
	missing, extra, err := broker.AuditBindings(ctx, c.settings.AdminBrokerURL, serviceURL, facts.Topology)
	if err != nil {
		c.reportf(Failure, subject, "%v: check CORTEX_ADMIN_BROKER_URL", err)
		return
	}
	for _, binding := range missing {
		c.reportf(Failure, subject, "missing, from %s: run cortex migrate", binding)
	}
	for _, binding := range extra {
		c.reportf(Failure, subject,
			"sealed personal data is copied from %s: remove that binding, and find out who made it", binding)
	}
	if len(missing) == 0 && len(extra) == 0 {
		c.reportf(OK, subject, "all there, and personal data has one reader")
	}
}
