package observe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestClientsCannotMakeLabelsWithoutEnd(t *testing.T) {
	t.Parallel()
	var names nameLabels
	require.Equal(t, nameAnonymous, names.labelFor(""))
	require.Equal(t, nameOther, names.labelFor(strings.Repeat("a", maxNameBytes+1)))
	for i := range maxNames {
		names.labelFor(fmt.Sprint("Query", i))
	}

	require.Equal(t, "Query0", names.labelFor("Query0"))
	require.Equal(t, nameOther, names.labelFor("OneMore"))
}
