package upgrade

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/internal/devstack/teststack"
)

func TestAnUpgradeClassesAndRanksThePairsThatWereWaiting(t *testing.T) {
	t.Parallel()
	f := openFixture(t, "0.1.0")
	system := upgradeEdited(t, f, func(app.Settings) {})
	c := newClient(t, &system.settings, f.Idle)

	const queue = `{ mergeCandidates { nodes { kind clues } } }`
	teststack.Await(t, "the old pairs to be assessed", func() bool {
		return !c.query(queue).Get("mergeCandidates.nodes.#(clues.#==0)").Exists()
	})
	require.JSONEq(t, `[{"kind": "RELATIVES", "clues": ["NAMES_DIFFER", "SAME_CONTACT"]}]`,
		c.query(queue).Get("mergeCandidates.nodes").Raw)
	require.JSONEq(t, `[{"candidateCount": 1}]`,
		c.query(`{ households { nodes { candidateCount } } }`).Get("households.nodes").Raw)
}
