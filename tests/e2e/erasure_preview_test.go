package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/tests/e2e"
)

const eraseAsPreviewed = `erasePerson(id: %q, reason: "pedido", previewVersion: %q)`

func previewOf(cortex *e2e.Cortex, person string) (version string, absorbed int64) {
	preview := cortex.Admin.Query(
		`query($id: ID!) { erasurePreview(personId: $id) { version absorbed } }`,
		"id",
		person,
	)
	return preview.Get("erasurePreview.version").String(), preview.Get("erasurePreview.absorbed").Int()
}

func TestAnErasureIsRefusedIfThePersonWasMergedOrPartedSinceItsPreview(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	form := Form{"name": "Sonia Reis", "email": "sonia@example.com"}
	sonia, vera := cortex.Submit(form).PersonID, cortex.Submit(Form{"name": "Vera Dias"}).PersonID
	alone, _ := previewOf(cortex, sonia)

	require.Empty(t, cortex.Command(`mergePeople(a: %q, b: %q, reason: "x")`, sonia, vera))
	require.Equal(t, "stale_preview", cortex.Command(eraseAsPreviewed, sonia, alone))
	withVera, absorbed := previewOf(cortex, sonia)
	require.EqualValues(t, 1, absorbed)

	require.Empty(t, cortex.Command(`unmergePeople(mergeId: %q, reason: "x")`, lastMerge(cortex, sonia)))
	require.Equal(t, "stale_preview", cortex.Command(eraseAsPreviewed, sonia, withVera))
	require.Zero(t, cortex.Count(facts.Identity, "people WHERE status = 'erased'"))

	fresh, _ := previewOf(cortex, sonia)
	cortex.Submit(form)
	require.Empty(t, cortex.Command(eraseAsPreviewed, sonia, fresh), "a new form of hers does not hold it up")
	require.Equal(t, []string{sonia}, cortex.SQL(facts.Identity, `SELECT id FROM people WHERE status = 'erased'`))
}

func TestAnErasureWithNoPreviewIsRefusedAfterSomebodyElsesRecentMerge(t *testing.T) {
	t.Parallel()
	cortex := e2e.Start(t)
	colleague, _ := enrol(t, cortex, cortex.Tenant, newLogin(), newRole(cortex.Tenant, "leads.merges.decide"))
	mergedBy := func(operator *e2e.Client) (person string) {
		person = cortex.Submit(Form{"name": "Sonia Reis"}).PersonID
		made(
			operator,
			`mergePeople(a: %q, b: %q, reason: "x")`,
			person,
			cortex.Submit(Form{"name": "Vera Dias"}).PersonID,
		)
		teststack.Await(t, "the merge", func() bool { return lastMerge(cortex, person) != "" })
		return person
	}
	const erase = `erasePerson(id: %q, reason: "pedido")`

	require.Empty(t, cortex.Command(erase, mergedBy(cortex.Admin)), "their own merge is no surprise")

	sonia := mergedBy(colleague)
	require.Equal(t, "stale_preview", cortex.Command(erase, sonia))
	version, _ := previewOf(cortex, sonia)
	require.Empty(t, cortex.Command(eraseAsPreviewed, sonia, version))
}
