package schema

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oasdiff/oasdiff/checker"
	"github.com/oasdiff/oasdiff/diff"
	"github.com/oasdiff/oasdiff/load"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheEdgeOnlyExtendsEachReleasedDescription(t *testing.T) {
	paths, err := filepath.Glob("../releases/*/edge.openapi.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)

	for _, path := range paths {
		released, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Empty(t, breakingChanges(t, string(released), string(Edge)), "changes since %s", path)
	}
}

func TestABreakingChangeToTheEdgeIsFound(t *testing.T) {
	content, err := os.ReadFile("../releases/0.1.0/edge.openapi.yaml")
	require.NoError(t, err)
	released := string(content)

	for _, test := range []struct {
		name, before, after string
		breaks              bool
	}{
		{"a new optional member", "visitor_key: {", "note: {}\n        visitor_key: {", false},
		{"a new code of refusal", "- too_deep", "- too_deep\n            - too_new", false},
		{"a higher limit", "maxItems: 100", "maxItems: 200", false},
		{"a lower limit", "maxItems: 100", "maxItems: 50", true},
		{"a renamed route", "/collect:", "/events:", true},
		{"a new required member", "required: [write_key]", "required: [write_key, visitor_key]", true},
		{"a value that is no longer taken", "absent, pending]", "absent]", true},
		{"an answer that may lack a member", "required: [accepted]", "required: []", true},
	} {
		require.Contains(t, released, test.before)
		found := breakingChanges(t, released, strings.Replace(released, test.before, test.after, 1))
		assert.Equal(t, test.breaks, len(found) > 0, "%s: %v", test.name, found)
	}
}

// breakingChanges describes each difference that could make a caller of the released edge fail.
func breakingChanges(t *testing.T, released, current string) []string {
	t.Helper()
	parse := func(description string) *load.SpecInfo {
		loader := openapi3.NewLoader()
		spec, err := load.NewSpecInfoFromData(loader, []byte(description), "edge", load.WithFlattenAllOf())
		require.NoError(t, err)
		return spec
	}
	difference, err := diff.GetFromSpecInfo(diff.NewConfig(), parse(released), parse(current))
	require.NoError(t, err)

	// A new value in an answer, such as a code of refusal, counts as an extension. So does one in the graph.
	extensions := map[string]checker.Level{checker.ResponsePropertyEnumValueAddedId: checker.INFO}
	rules := checker.NewConfig(checker.GetAllChecks(), checker.WithSeverityLevels(extensions))
	var found []string
	for _, change := range checker.CheckBackwardCompatibility(rules, difference) {
		text := change.GetUncolorizedText(checker.NewDefaultLocalizer())
		found = append(found, change.GetOperation()+" "+change.GetPath()+": "+text)
	}
	return found
}
