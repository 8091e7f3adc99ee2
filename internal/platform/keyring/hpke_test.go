package keyring

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tink-crypto/tink-go/v2/hybrid"
	"github.com/tink-crypto/tink-go/v2/keyset"
	"github.com/tink-crypto/tink-go/v2/tink"
)

func TestSealingIsInterchangeableWithTinks(t *testing.T) {
	t.Parallel()
	secret, err := keyset.NewHandle(sealingKeys.template)
	require.NoError(t, err)
	public, err := secret.Public()
	require.NoError(t, err)

	for name, test := range map[string]struct {
		newSealer func(*keyset.Handle) (tink.HybridEncrypt, error)
		newOpener func(*keyset.Handle) (tink.HybridDecrypt, error)
	}{
		"sealed by Tink": {hybrid.NewHybridEncrypt, newPrivateKeys},
		"opened by Tink": {newPublicKey, hybrid.NewHybridDecrypt},
	} {
		sealer, err := test.newSealer(public)
		require.NoError(t, err, name)
		opener, err := test.newOpener(secret)
		require.NoError(t, err, name)

		sealed, err := sealer.Encrypt([]byte("Ana Lima"), []byte("her form"))
		require.NoError(t, err, name)
		opened, err := opener.Decrypt(sealed, []byte("her form"))
		require.NoError(t, err, name)
		require.Equal(t, "Ana Lima", string(opened), name)

		_, err = opener.Decrypt(sealed, []byte("another form"))
		require.Error(t, err, name)
		for length := range sealed {
			_, err = opener.Decrypt(sealed[:length], []byte("her form"))
			require.Error(t, err, "%s, and cut to %d bytes", name, length)
		}
	}
}
