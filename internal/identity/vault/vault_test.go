package vault_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"cortex/internal/identity/vault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
	"cortex/internal/shared/pii"
)

func open(t *testing.T) vault.Vault {
	t.Helper()
	keys := keyring.Dir(t.TempDir())
	_, err := keys.Generate()
	require.NoError(t, err)
	opened, err := vault.Open(keys)
	require.NoError(t, err)
	return opened
}

func TestAValueOpensOnlyInItsOwnRowAndTenant(t *testing.T) {
	t.Parallel()
	v, tenant, row := open(t), ids.New(), ids.New()
	encrypted, err := v.Encrypt(tenant, row, "ana@example.com")
	require.NoError(t, err)

	value, err := v.Decrypt(tenant, row, encrypted)
	require.NoError(t, err)
	require.Equal(t, "ana@example.com", value.Expose())

	_, err = v.Decrypt(tenant, ids.New(), encrypted)
	require.Error(t, err)
	_, err = v.Decrypt(ids.New(), row, encrypted)
	require.Error(t, err)
}

func TestAHashDependsOnTheKeyTheTenantAndTheKind(t *testing.T) {
	t.Parallel()
	v, tenant := open(t), ids.New()
	const number = "52998224725"
	hash := v.Hash(tenant, pii.CPF, number)

	require.Equal(t, hash, v.Hash(tenant, pii.CPF, number))
	require.NotContains(
		t,
		[][]byte{
			open(t).Hash(tenant, pii.CPF, number),
			v.Hash(ids.New(), pii.CPF, number),
			v.Hash(tenant, pii.RG, number),
		},
		hash,
	)
}

// Version 0.1.0 stored the keys of a name as it was typed, so "Mª Apª Cruz" has those that "Ma Apa Cruz" has now.
func TestANameWithAnAbbreviationIsFoundAsItIsTypedOrShown(t *testing.T) {
	t.Parallel()
	v, tenant := open(t), ids.New()
	finds := func(term, name pii.Text) bool {
		stored := v.SearchKeys(tenant, name)
		isMissing := func(key []byte) bool {
			return !slices.ContainsFunc(stored, func(other []byte) bool { return bytes.Equal(key, other) })
		}
		return slices.ContainsFunc(v.TermKeys(tenant, term), func(keys [][]byte) bool {
			return !slices.ContainsFunc(keys, isMissing)
		})
	}

	for _, name := range []pii.Text{"Maria Aparecida Cruz", "Ma Apa Cruz", "Maria Apa Cruz"} {
		require.True(t, finds("Mª Apª Cruz", name), name.Expose())
		require.True(t, finds("Maria Aparecida Cruz", name), name.Expose())
	}
	require.False(t, finds("Maria Aparecida Cruz", "Ma Helena Cruz"))
	require.Len(t, v.TermKeys(tenant, "Helena Cruz"), 1)
}
