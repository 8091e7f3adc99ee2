package asyncapi_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/schema"
	"cortex/tests/e2e/asyncapi"
)

var first = facts.Stamp{ID: uuid.New(), Version: 1}

func encode(t *testing.T, fact broker.Fact) broker.Message {
	t.Helper()
	message, err := fact.Encode(facts.Institutional, uuid.New())
	require.NoError(t, err)
	return message
}

func checkConfig(t *testing.T, fact broker.Fact) error {
	t.Helper()
	message := encode(t, fact)
	return asyncapi.Check(facts.InstitutionalExchange.Name, message.Type, message.Body)
}

func TestAMessageThatDiffersFromItsDescriptionIsRefused(t *testing.T) {
	t.Parallel()
	lot := encode(t, facts.LotConfig.At(first, facts.Lot{Name: "Lote 1", Price: 1499_90, FirstDay: "2026-03-01"}))
	require.NoError(t, asyncapi.Check("institutional", lot.Type, lot.Body))

	for _, change := range []struct{ from, to, cause string }{
		{from: `"name":`, to: `"colour":"red","name":`, cause: "'colour' not allowed"},
		{from: `"data":`, to: `"subject":"x","data":`, cause: "'subject' not allowed"},
		{from: `"name":"Lote 1",`, to: ``, cause: "missing property 'name'"},
		{from: `"Lote 1"`, to: `null`, cause: "/data/config/name"},
		{from: `"1499.90"`, to: `1499.90`, cause: "/data/config/price"},
		{from: `"2026-03-01"`, to: `"01/03/2026"`, cause: "/data/config/first_day"},
		{from: first.ID.String(), to: "7", cause: "/data/id"},
		{from: "lot.created", to: "lot.updated", cause: "/type"},
	} {
		body := strings.Replace(string(lot.Body), change.from, change.to, 1)
		require.ErrorContains(t, asyncapi.Check("institutional", lot.Type, []byte(body)), change.cause)
	}
	require.ErrorContains(t, asyncapi.Check("tracking", lot.Type, lot.Body), "not described for the exchange tracking")
	require.ErrorContains(t, asyncapi.Check("institutional", "institutional.lot.sold", lot.Body), "not described")
}

func TestANilListOrMapTravelsAsNullAndIsAllowed(t *testing.T) {
	t.Parallel()
	property := facts.PropertyConfig.At(first, facts.Property{BrowserPurchase: facts.PurchaseOff})

	require.Contains(t, string(encode(t, property).Body), `"origins":null,"field_map":null`)
	require.NoError(t, checkConfig(t, property))
}

func TestOnlyAContactMayHaveEmptyAnswersOfConsent(t *testing.T) {
	t.Parallel()
	row := encode(t, facts.ContactImported.With(facts.Contact{Channel: facts.Import}))
	lead := encode(t, facts.LeadCreated.With(facts.NewLead{BirthSource: facts.Import}))

	require.NoError(t, asyncapi.Check(facts.ContactsExchange.Name, row.Type, row.Body))
	require.ErrorContains(t, asyncapi.Check(facts.TrackingExchange.Name, lead.Type, lead.Body), "/data/consent/ads")
}

func TestAnInternalFactIsNotDescribedForAServicesQueue(t *testing.T) {
	t.Parallel()
	unit := encode(t, facts.UnitConfig.At(first, facts.Unit{}))
	connector := encode(t, facts.ConnectorConfig.At(first, facts.Connector{}))

	require.NoError(t, asyncapi.CheckQueued(unit.Type, unit.Body))
	require.ErrorContains(t, asyncapi.CheckQueued(connector.Type, connector.Body), "not described")
}

// The graph's values are copied into these facts, in lower case, with no Go constant in between.
func TestEveryValueOfTheGraphsEnumsIsDescribed(t *testing.T) {
	t.Parallel()
	graph, err := parser.ParseSchema(&ast.Source{Input: schema.Graph})
	require.NoError(t, err)

	for enum, factWith := range map[string]func(value string) broker.Fact{
		"LeadState": func(value string) broker.Fact {
			return facts.PipelineConfig.At(first, facts.Pipeline{Lanes: []facts.Lane{{State: facts.LeadState(value)}}})
		},
		"PromptKind": func(value string) broker.Fact {
			return facts.PromptConfig.At(first, facts.Prompt{Kind: facts.PromptKind(value)})
		},
		"ApprovalStatus": func(value string) broker.Fact {
			approval := facts.Approval{LastDay: "2026-03-01", Status: facts.ApprovalStatus(value)}
			return facts.ApprovalConfig.At(first, approval)
		},
	} {
		for _, value := range graph.Definitions.ForName(enum).EnumValues {
			require.NoError(t, checkConfig(t, factWith(strings.ToLower(value.Name))))
		}
		require.ErrorContains(t, checkConfig(t, factWith("other")), "must be one of")
	}
}
