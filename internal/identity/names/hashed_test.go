package names_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/names"
	"cortex/internal/shared/pii"
)

func TestANameRecoveredFromItsHashesComparesAsTheNameDid(t *testing.T) {
	t.Parallel()
	hash := func(word string) string {
		sum := sha256.Sum256([]byte(word))
		return hex.EncodeToString(sum[:12])
	}
	all := []pii.Text{
		"Maria Clara Lima",
		"Maria Eduarda Lima",
		"Maria C. Lima",
		"M. Lima",
		"Maria",
		"Lima, Maria Clara",
		"MARIA DE LIMA",
		"Maria Lyma",
		"José Silva",
		"José Silva Filho",
		"Jose Silva Jr",
		"Diego Silva",
		"Diogo Silva",
		"Rui Sant Ana",
		"Rui Santana",
		"Rui Prado Quintanilha",
		"Rui Quintanila",
		"Sr. Castelo Branco",
		"Sra. Castelo Branco",
		"Senhorita Castelo Branco",
		"Dr.ª Castelo Branco",
		"Prof. José Silva",
	}
	for _, given := range all {
		dictionary := names.NewDictionary([]pii.Text{given}, hash)
		for _, erased := range all {
			require.Equal(
				t,
				names.Compare(given, erased),
				names.Compare(given, dictionary.Recover(names.Hash(erased, hash))),
				"%s / %s",
				given.Expose(),
				erased.Expose(),
			)
		}
	}
	require.NotContains(
		t,
		names.NewDictionary([]pii.Text{"Ana Lima"}, hash).Recover(names.Hash("Zuleica Lima", hash)).Expose(),
		"zuleica",
	)
}
