package properties

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAToolsLinkIsAnHTTPSAddressAndGoesWithItsTool(t *testing.T) {
	t.Parallel()
	const link = "https://recorder.example/search?tag={pseudonym}"
	var p Property

	require.NoError(t, p.setTools([]string{"Clarity", "hotjar"}, []ToolLink{{" CLARITY", link + " "}, {"hotjar", ""}}))
	require.NoError(t, p.setTools(nil, nil))
	require.Equal(t, map[string]string{"clarity": link}, p.ToolLinks)
	require.NoError(t, p.setTools([]string{"hotjar"}, nil))
	require.Empty(t, p.ToolLinks)

	require.ErrorContains(t, p.setTools(nil, []ToolLink{{"clarity", link}}), "not one of the property's tools")
	for _, bad := range []string{
		"javascript:alert('{pseudonym}')", "http://recorder.example/{pseudonym}", "https://recorder.example/",
		"https://me:secret@recorder.example/{pseudonym}",
	} {
		require.ErrorContains(t, p.setTools(nil, []ToolLink{{"hotjar", bad}}), "must be an https address", bad)
	}
}
