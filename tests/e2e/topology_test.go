package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/subgraphs/tracking"
)

func TestSealedDataGoesByDirectExchangesEachKindToOneQueue(t *testing.T) {
	t.Parallel()
	routes := map[string][]string{}
	for _, queue := range facts.Topology.Queues {
		if queue.Exchange.Kind == broker.Direct {
			for _, key := range queue.Keys {
				routes[key] = append(routes[key], queue.Exchange.Name, queue.Name, queue.Reader)
			}
		}
	}
	require.Equal(t, map[string][]string{
		"tracking.lead.identified":          {"tracking-pii", "identity-ingestion__lead-identified", "identity"},
		"connectors.contact.received":       {"connectors-pii", "tracking-ingestion__contact-received", "tracking"},
		"connectors.contact.imported":       {"connectors-pii", "tracking-ingestion__contact-imported", "tracking"},
		"connectors.enrolment_row.imported": {"connectors-pii", "identity-ingestion__enrolment-rows", "identity"},
	}, routes)
}

func TestTrackingsSubgraphHasNoMutation(t *testing.T) {
	t.Parallel()
	require.Nil(t, tracking.Schema(nil).Schema().Mutation)
}
