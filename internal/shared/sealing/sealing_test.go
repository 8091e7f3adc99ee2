package sealing_test

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
	"github.com/tink-crypto/tink-go/v2/hybrid"
	"github.com/tink-crypto/tink-go/v2/keyset"
	"github.com/tink-crypto/tink-go/v2/signature"
	"github.com/tink-crypto/tink-go/v2/tink"

	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

func TestAnAuthorIsBelievedOnlyUnderTheConnectorsKey(t *testing.T) {
	t.Parallel()
	private, err := keyset.NewHandle(hybrid.DHKEM_X25519_HKDF_SHA256_HKDF_SHA256_AES_256_GCM_Key_Template())
	require.NoError(t, err)
	public, err := private.Public()
	require.NoError(t, err)
	sealer, err := hybrid.NewHybridEncrypt(public)
	require.NoError(t, err)
	unsealer, err := hybrid.NewHybridDecrypt(private)
	require.NoError(t, err)
	connectors, verifier := newSigningKey(t)
	stranger, _ := newSigningKey(t)

	tenant, subject := uuid.New(), uuid.New()
	author := sealing.Author{ID: uuid.New(), Name: "Secretaria"}
	fields := []pii.Field{{Kind: pii.Name, Value: "Ana Lima"}}
	openSignedBy := func(signer tink.Signer) sealing.Contents {
		sealed, err := sealing.SealEntered(sealer, signer, tenant, subject, author, fields)
		require.NoError(t, err)
		contents, err := sealing.Opener{Key: unsealer, Connectors: verifier}.OpenAll(sealed, tenant, subject)
		require.NoError(t, err)
		return contents
	}

	require.Equal(t, sealing.Contents{Fields: fields, Mode: sealing.Declared, Author: author}, openSignedBy(connectors))
	require.Equal(t, sealing.Contents{Fields: fields, Mode: sealing.Declared}, openSignedBy(stranger))
}

func newSigningKey(t *testing.T) (tink.Signer, tink.Verifier) {
	t.Helper()
	private, err := keyset.NewHandle(signature.ED25519KeyTemplate())
	require.NoError(t, err)
	public, err := private.Public()
	require.NoError(t, err)
	signer, err := signature.NewSigner(private)
	require.NoError(t, err)
	verifier, err := signature.NewVerifier(public)
	require.NoError(t, err)
	return signer, verifier
}
