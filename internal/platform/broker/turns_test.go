package broker

import (
	"fmt"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
)

// testBacklog takes forms in batches, and any other type of fact alone.
type testBacklog struct {
	*backlog
	tag uint64
}

func (b *testBacklog) arrive(count int, tenant, factType string) {
	for range count {
		b.tag++
		body := fmt.Appendf(nil, `{"tenantid": %q}`, tenant)
		b.add(amqp.Delivery{DeliveryTag: b.tag, Type: factType, AppId: tenant, Body: body})
	}
}

func (b *testBacklog) next() string {
	turn := b.takeTurn(func(factType string) bool { return factType == "form" })
	return fmt.Sprintf("%s: %d %s", turn[0].AppId, len(turn), turn[0].Type)
}

func TestATenantThatComesDuringAnothersTurnIsNext(t *testing.T) {
	t.Parallel()
	b := testBacklog{backlog: newBacklog()}

	b.arrive(300, "busy", "form")
	require.Equal(t, "busy: 128 form", b.next())
	b.arrive(1, "quiet", "form")
	require.Equal(t, "quiet: 1 form", b.next())
	b.arrive(1, "quiet", "form")
	require.Equal(t, "busy: 128 form", b.next())
	require.Equal(t, "quiet: 1 form", b.next())
	require.Equal(t, "busy: 44 form", b.next())
	require.True(t, b.isEmpty())
}

func TestATenantsFactsKeepTheirOrderAcrossTypes(t *testing.T) {
	t.Parallel()
	b := testBacklog{backlog: newBacklog()}
	b.arrive(2, "school", "form")
	b.arrive(2, "school", "merge")
	b.arrive(1, "school", "form")

	var turns []string
	for !b.isEmpty() {
		turns = append(turns, b.next())
	}

	require.Equal(t, []string{"school: 2 form", "school: 1 merge", "school: 1 merge", "school: 1 form"}, turns)
}
