package facts_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"cortex/internal/facts"
)

func TestEveryDeclaredFactIsInACatalogue(t *testing.T) {
	t.Parallel()
	listed := typesOf(slices.Concat(facts.Catalogue, facts.OutsideCatalogue))

	for _, factType := range findInSource(t, `(?:define|aboutNobody)\[\w+\]\(\s*"([^"]+)"`) {
		assert.Contains(t, listed, factType)
	}
	for _, kind := range findInSource(t, `Config\[\w+\] += "([^"]+)"`) {
		assert.Contains(t, listed, "institutional."+kind+".created")
		assert.Contains(t, listed, "institutional."+kind+".updated")
	}
	for _, holder := range facts.Holders {
		assert.Contains(t, listed, string(facts.ErasureReported(holder)))
	}
}

func TestEveryFactThatAQueueTakesIsCataloguedOnItsExchange(t *testing.T) {
	t.Parallel()
	exchangeOf := map[string]string{}
	for _, entry := range facts.Catalogue {
		exchangeOf[entry.Type] = entry.Exchange.Name
	}

	for _, queue := range facts.Topology.Queues {
		assert.Subset(t, typesOf(facts.OutsideCatalogue), queue.FromOutside)
		for _, key := range queue.Keys {
			if !strings.Contains(key, "*") {
				assert.Equal(t, queue.Exchange.Name, exchangeOf[key], key)
			}
		}
	}
}

func typesOf(entries []facts.Entry) (types []string) {
	for _, entry := range entries {
		types = append(types, entry.Type)
	}
	return types
}

// findInSource returns the first group of each match in the package's files.
func findInSource(t *testing.T, pattern string) (found []string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, name := range names {
		source, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, match := range expression.FindAllStringSubmatch(string(source), -1) {
			found = append(found, match[1])
		}
	}
	require.NotEmpty(t, found, pattern)
	return found
}
