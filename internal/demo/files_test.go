package demo

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShellReadsBackAnyExportedValue(t *testing.T) {
	for _, value := range []string{
		"",
		"/home/Ana Lima/inscrição/keys",
		`it's "quoted", '' and ends with '`,
		"$HOME $(echo run) `echo run` ~ * ! #",
		`back\slash\n\`,
		"two\nlines\n",
		"postgres://user:secret@127.0.0.1:5432/db?sslmode=disable&a=b;c",
	} {
		script := string(shellExports([]string{"CORTEX_VALUE=" + value})) + "printenv CORTEX_VALUE"
		printed, err := exec.CommandContext(t.Context(), "sh", "-c", script).Output()
		require.NoError(t, err, script)
		assert.Equal(t, value+"\n", string(printed))
	}
}
