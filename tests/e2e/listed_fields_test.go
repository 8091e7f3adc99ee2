package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/tests/e2e"
)

func TestABadMemberOfAListedFieldCostsOnlyItself(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	fields := []any{
		Object{"name": "input_2", "label": "E-mail", "values": []any{"ana@example.com", Object{}}, "hidden": "no"},
		"not a field",
		Object{
			"name":   "curso",
			"label":  strings.Repeat("Leia o edital. ", 100),
			"values": []string{"Direito"},
			"colour": "red",
		},
	}
	for len(fields) <= 1000 {
		fields = append(fields, Object{})
	}

	answer := cortex.NewBrowser().Post("/forms", Object{"client_event_id": uuid.NewString(), "fields": fields})

	require.Equal(t, http.StatusUnprocessableEntity, answer.Status)
	require.Equal(t,
		[]string{"fields.0.values", "fields.0.hidden", "fields.1", "fields.2.colour", "fields"},
		answer.Strings("refused.#.field"),
	)
	require.Equal(t,
		[]string{"invalid", "invalid", "invalid", "unknown_field", "too_many_fields"},
		answer.Strings("refused.#.code"),
	)
	id := answer.Get("submission_id").String()
	require.NotEmpty(t, cortex.Processed(id).PersonID)
	stored := cortex.Viewer.Query(`query($id: ID!) { submission(id: $id) { fields { value } } }`, "id", id)
	require.Equal(t, []string{"Direito"}, stored.Strings("submission.fields.#.value"))
}

func TestAnUnknownNameInAFormsProgressStaysOutOfTheInstallCheck(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()

	answer := browser.Collect(browser.PageView("/", Object{"type": "form_progress", "colour": "red", "metadata": Object{
		"form_fields": Object{"Ana Lima": Object{"state": "filled"}},
	}}))

	require.Equal(t, []string{"metadata.form_fields.Ana Lima", "colour"}, answer.Strings("refused.#.field"))
	var listed []string
	teststack.Await(t, "a refusal", func() bool {
		listed = cortex.Admin.Query(`query($id: ID!) { property(id: $id) { installCheck { refusals { name } } } }`,
			"id", cortex.PropertyID).
			Strings("property.installCheck.refusals.#.name")
		return len(listed) > 0
	})
	require.Equal(t, []string{"colour"}, listed)
}

func TestAnUncataloguedFieldIsOneRefusalThatIgnoringDismisses(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	browser := cortex.NewBrowser()
	listed := func() []string {
		return cortex.Admin.Query(`query($id: ID!) { property(id: $id) { installCheck { refusals { code } } } }`, "id",
			cortex.PropertyID).
			Strings("property.installCheck.refusals.#.code")
	}
	const label = "Qual é o seu polo? *"

	browser.Visit("/", Object{"type": "form_progress", "metadata": Object{
		"form_fields": Object{
			"input_2": Object{"state": "filled"},
		},
		"form_evidence": Object{"input_2": Object{"label": label}},
	}})
	browser.Post("/forms", Object{"client_event_id": uuid.NewString(), "fields": []Object{
		{
			"name":   "email",
			"values": []string{"ana@example.com"},
		},
		{"name": "input_2", "label": label, "values": []string{"Sul"}},
	}})
	teststack.Await(t, "the refusal", func() bool { return len(listed()) > 0 })
	require.Equal(t, []string{"uncatalogued_key"}, listed())

	cortex.Configure(Object{"fieldMap": []Object{{"field": "qual_e_o_seu_polo", "target": "ignore"}}})
	require.Empty(t, listed())
}
