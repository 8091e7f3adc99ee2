package pipelines

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnImportedNameIsTidiedAndNeverRepeatsAnother(t *testing.T) {
	t.Parallel()
	taken := []string{"Novo", "novo (2)"}
	for name, want := range map[string]string{
		"Em\n\nanálise":          "Em análise",
		"NOVO":                   "NOVO (3)",
		"":                       "C7:UC_1",
		strings.Repeat("é", 300): strings.Repeat("é", maxImportedName),
	} {
		assert.Equal(t, want, freeName(name, "C7:UC_1", taken))
	}
}
