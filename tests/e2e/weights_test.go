package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
	"cortex/tests/e2e"
)

func TestNoWeightMakesNamesakesWithOneBirthDateOnePerson(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	const change = `changeMatchingWeights(version: %d, weights: [{name: %q, value: %v}], reason: "tuning")`
	require.Equal(t, "unsafe_weights", cortex.Command(change, 1, "name_and_birth_date", 0.95))

	// Release 0.1.0 accepted that change, and stored it like this.
	cortex.SQL(facts.Identity, `
		INSERT INTO matching_weights (id, tenant_id, version, weights, placeholder_count, placeholder_hashes)
		SELECT gen_random_uuid(), tenant_id, 2, weights || '{"name_and_birth_date": 0.95}', 0, '{}'
		FROM matching_weights`)
	namesake := Form{"name": "Maria Silva", "birth_date": "2006-03-14"}
	first, second := cortex.Submit(namesake), cortex.Submit(namesake)

	require.NotEqual(t, first.PersonID, second.PersonID)
	require.Len(t, cortex.Candidates("PENDING"), 1)
	require.InDelta(t, 0.89, cortex.Admin.Query(`{ matchingWeights { weights { name value } } }`).
		Get(`matchingWeights.weights.#(name=="name_and_birth_date").value`).Float(), 1e-9)
	require.Empty(t, cortex.Command(change, 2, "email", 0.93), "the stored weight does not block other changes")
}
