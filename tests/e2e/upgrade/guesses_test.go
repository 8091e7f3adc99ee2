package upgrade

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/postgres"
)

// makeAGuess leaves the fixture as 0.1.0 would have: a form with no name has joined Ana on her e-mail, and Clara has
// that e-mail too. Matching compares e-mails by their hashes alone.
const makeAGuess = `
	DELETE FROM name_keys WHERE attribute_id IN (SELECT id FROM attributes WHERE submission_id = '%[1]s');
	DELETE FROM attributes WHERE submission_id = '%[1]s' AND kind = 'name';
	UPDATE attributes SET value_hash = (SELECT value_hash FROM attributes WHERE submission_id = '%[1]s'
	AND kind = 'email')
	WHERE submission_id = '%[2]s' AND kind = 'email'`

func TestAnUpgradeSendsOldGuessesToReviewWithNobodySendingAForm(t *testing.T) {
	t.Parallel()
	f := openFixture(t, "0.1.0")
	guess := f.Idle.IDs["form of Ana's phone"]
	system := upgradeEdited(t, f, func(settings app.Settings) {
		serviceURL := settings.Services()[facts.Identity].DatabaseURL
		superuser, err := postgres.Provision(t.Context(), teststack.Endpoints(t).Postgres, serviceURL, facts.Identity)
		require.NoError(t, err)
		edit := fmt.Sprintf(makeAGuess, guess, f.Idle.IDs["form of Clara"])
		_, err = connectWith(t, superuser, facts.Identity).Exec(t.Context(), edit)
		require.NoError(t, err)
	})
	c := newClient(t, &system.settings, f.Idle)

	teststack.Await(t, "the form to leave Ana", func() bool { return c.personOf(guess) != c.id("Ana") })

	unknown := c.personOf(guess)
	pending := c.query(`{ mergeCandidates(status: PENDING) { nodes { a { id } b { id } } } }`)
	var queuedWith []string
	for _, pair := range pending.Get("mergeCandidates.nodes").Array() {
		switch a, b := pair.Get("a.id").String(), pair.Get("b.id").String(); unknown {
		case a:
			queuedWith = append(queuedWith, b)
		case b:
			queuedWith = append(queuedWith, a)
		}
	}
	require.ElementsMatch(t, []string{c.id("Ana"), c.id("Clara")}, queuedWith)
	require.Equal(t, c.id("Ana"), c.personOf(c.id("form of Ana")))
}
