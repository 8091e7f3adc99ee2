package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/app"
	"cortex/tests/e2e"
)

func TestThePublicKeyCannotGrowItsListOfPagesPastTheLimit(t *testing.T) {
	t.Parallel()
	cortex := e2e.StartOwn(t, func(settings *app.Settings) { settings.Edge.Sightings.KeyPages = 2 })
	browser := cortex.NewBrowser()

	for _, path := range []string{"/a", "/b", "/c", "/d"} {
		browser.Visit(path)
	}

	listed := cortex.Admin.Query(`{ properties { keys { pages { url } } } }`).Strings("properties.0.keys.0.pages.#.url")
	require.ElementsMatch(t, []string{"https://site0.example/a", "https://site0.example/b"}, listed)
}
