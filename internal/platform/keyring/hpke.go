package keyring

import (
	"bytes"
	"crypto/ecdh"
	"crypto/hpke"
	"errors"
	"fmt"
	"slices"

	tinkhpke "github.com/tink-crypto/tink-go/v2/hybrid/hpke"
	"github.com/tink-crypto/tink-go/v2/insecuresecretdataaccess"
	"github.com/tink-crypto/tink-go/v2/keyset"
	"github.com/tink-crypto/tink-go/v2/tink"
)

// Sealing has Tink's keys and Tink's format: the key's prefix, and then HPKE with X25519, HKDF-SHA256 and AES-256-GCM.
// The standard library does the work. Tink multiplies on the curve five times for each form, where three will do.

var (
	errNotSealingKey = errors.New("it is not a key for HPKE")
	errNotOpened     = errors.New("no key opens it")
)

// publicKey implements [tink.HybridEncrypt] with a set's current key.
type publicKey struct {
	prefix []byte
	key    hpke.PublicKey
}

func newPublicKey(handle *keyset.Handle) (tink.HybridEncrypt, error) {
	current, err := handle.Primary()
	if err != nil {
		return nil, fmt.Errorf("find the current key: %w", err)
	}
	stored, isHPKE := current.Key().(*tinkhpke.PublicKey)
	if !isHPKE {
		return nil, errNotSealingKey
	}
	key, err := hpke.DHKEM(ecdh.X25519()).NewPublicKey(stored.PublicKeyBytes())
	if err != nil {
		return nil, errMalformed
	}
	return publicKey{prefix: stored.OutputPrefix(), key: key}, nil
}

func (k publicKey) Encrypt(plaintext, bound []byte) ([]byte, error) {
	sealed, err := hpke.Seal(k.key, hpke.HKDFSHA256(), hpke.AES256GCM(), bound, plaintext)
	if err != nil {
		return nil, fmt.Errorf("seal: %w", err)
	}
	return slices.Concat(k.prefix, sealed), nil
}

type privateKey struct {
	prefix []byte
	key    hpke.PrivateKey
}

// privateKeys implements [tink.HybridDecrypt] with all of a set's enabled keys.
type privateKeys []privateKey

func newPrivateKeys(handle *keyset.Handle) (tink.HybridDecrypt, error) {
	var keys privateKeys
	for i := range handle.Len() {
		entry, err := handle.Entry(i)
		if err != nil {
			return nil, errMalformed
		}
		if entry.KeyStatus() != keyset.Enabled {
			continue
		}
		stored, isHPKE := entry.Key().(*tinkhpke.PrivateKey)
		if !isHPKE {
			return nil, errNotSealingKey
		}
		secret := stored.PrivateKeyBytes().Data(insecuresecretdataaccess.Token{})
		key, err := hpke.DHKEM(ecdh.X25519()).NewPrivateKey(secret)
		if err != nil {
			return nil, errMalformed
		}
		keys = append(keys, privateKey{prefix: stored.OutputPrefix(), key: key})
	}
	return keys, nil
}

func (keys privateKeys) Decrypt(sealed, bound []byte) ([]byte, error) {
	for _, k := range keys {
		if ciphertext, isOwn := bytes.CutPrefix(sealed, k.prefix); isOwn {
			return hpke.Open(k.key, hpke.HKDFSHA256(), hpke.AES256GCM(), bound, ciphertext)
		}
	}
	return nil, errNotOpened
}
