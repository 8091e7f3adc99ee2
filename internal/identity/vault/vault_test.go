package vault_test

import (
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

func TestATermWithAnAbbreviationIsAlsoReadAsTheFirstReleaseStoredIt(t *testing.T) {
	t.Parallel()
	v, tenant := open(t), ids.New()

	readings := v.TermKeys(tenant, "Mª Helena Cruz")
	require.Len(t, readings, 2)
	require.Subset(t, v.SearchKeys(tenant, "Maria Helena Cruz"), readings[0])
	require.Subset(t, v.SearchKeys(tenant, "Ma Helena Cruz"), readings[1])
	require.Len(t, v.TermKeys(tenant, "Maria Helena Cruz"), 1)
}
