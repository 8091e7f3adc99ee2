package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestKeysListShowsARotationAndNoKeyMaterial(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("CORTEX_KEYS_DIR", folder)
	t.Setenv("SUDO_USER", "ana")
	keys := func(args string) string {
		out, err := run(t.Context(), strings.Fields("keys "+args)...)
		require.NoError(t, err)
		return out
	}

	keys("generate")
	id := regexp.MustCompile(`key (\d+) is staged`).FindStringSubmatch(keys("rotate encryption --stage"))[1]
	require.Regexp(t, `encryption +`+id+` +staged +20`, keys("list"))
	keys("rotate encryption --promote")
	require.Contains(t, keys("rotate signing"), "is current")
	require.Contains(t, keys("retire sealing"), "There is no old sealing key")
	_, err := run(t.Context(), "keys", "retire", "signing")
	require.ErrorContains(t, err, "try again in")
	_, err = run(t.Context(), "keys", "reencrypt")
	require.EqualError(t, err, "set CORTEX_IDENTITY_DATABASE_URL")

	list := keys("list")
	require.Regexp(t, `encryption +`+id+` +current +20`, list)
	require.Regexp(t, `Z +ana as .+ +promote +encryption +`+id, list)
	for name, path := range map[string]string{
		"identity/encryption.json":   "key.0.keyData.value",
		"institutional/signing.json": "keys.0.d",
	} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		require.NotContains(t, list, gjson.GetBytes(data, path).String())
	}
}
