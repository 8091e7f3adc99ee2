package services_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/broker"
)

func TestAServiceIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	catalogue := []services.Permission{{Code: "leads.list.read"}, {Code: "ai_sales.chats.read", Service: "ai-sales"}}
	declaring := func(name string, codes ...string) services.Service {
		service := services.Service{Name: name}
		for _, code := range codes {
			service.Permissions = append(service.Permissions, services.Permission{Code: code})
		}
		return service
	}
	for cause, service := range map[string]services.Service{
		"lower-case letter":         {Name: "Sales.v2"},
		"Cortex's own names":        {Name: "order"},
		"matches no type":           {Name: "a", Subscriptions: []string{"identity.*"}},
		"stay inside Cortex":        {Name: "a", Subscriptions: []string{"tracking.lead.identified"}},
		"more words":                {Name: "a", Subscriptions: []string{strings.Repeat("#.*.", 40) + "#"}},
		"cannot publish":            {Name: "a", Publications: []string{string(facts.MergeRequested)}},
		"needs no grant":            {Name: "a", Publications: []string{string(facts.OutsideErasureReported)}},
		"must be a URL":             {Name: "a", SubgraphURL: "sales:4000"},
		"cannot hold a password":    {Name: "a", SubgraphURL: "http://me:secret@sales/graphql"},
		"look like a.things.read":   declaring("a", "leads.contacts.reveal"),
		`begin with "leads."`:       declaring("leads", "leads.scores.read"),
		`begin with "ai_sales."`:    declaring("ai_sales", "ai_sales.scores.read"),
		"a.scores.read is given tw": declaring("a", "a.scores.read", "a.scores.read"),
	} {
		require.ErrorContains(t, service.Check(catalogue), cause)
	}
	require.NoError(t, declaring("ai-sales", "ai_sales.chats.read", "ai_sales.scores.read").Check(catalogue))
}

func TestNoSubscriptionBringsAnythingSealed(t *testing.T) {
	t.Parallel()
	everything := services.Service{Subscriptions: []string{"#"}}
	for _, entry := range facts.Catalogue {
		if entry.Exchange.Kind != broker.Topic || hasSealedField(entry.Data) {
			require.False(t, everything.Receives(entry), entry.Type)
		}
	}
	require.True(t, hasSealedField(reflect.TypeFor[facts.Merge]()), "a command's reason is sealed")
	require.True(t, hasSealedField(reflect.TypeFor[facts.Change[facts.Connector]]()))
}

func hasSealedField(data reflect.Type) bool {
	if data.Kind() != reflect.Struct {
		return data == reflect.TypeFor[facts.Sealed]()
	}
	for field := range data.Fields() {
		if field.IsExported() && (field.Name == "Sealed" || hasSealedField(field.Type)) {
			return true
		}
	}
	return false
}
